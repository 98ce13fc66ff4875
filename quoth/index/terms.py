"""Text to search terms: the one tokeniser for documents and questions."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import Stemmer

from quoth.index.stopwords import STOP_WORDS

TERMS_VERSION = 1
"""Raise this when `terms` gives other results, so that every file is indexed again."""

PUNCTUATION_IN_TERMS = "._-+#"
_LONGEST_TERM = 80

# Scripts with no spaces between words, or with particles joined on: Thai, Lao, Burmese, Khmer, kana, Han, Hangul.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f"
)
# `\w` leaves out the vowel signs of Indic scripts, and would cut their words to pieces.
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0971-\u0dff])+"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|({_LETTERS}(?:(?:[.-]|_+){_LETTERS})*(?:(?<=[A-Za-z])(?:\+\+|#)(?![^\W\d]))?)")
_JOINER = re.compile(r"[._-]+")
_INNER_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")  # fooBar, HTTPServer
_ACRONYM_PLURAL = re.compile(r"([A-Z]{2,})s")
_QUANTITY = re.compile(r"(\d+)(?:st|nd|rd|th|s|([a-z]{1,4}))")  # 3rd, 1990s, 10gb
_INITIALS = re.compile(r"[^\W\d](?:\.[^\W\d])+")  # U.S.A
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:(?:,\d\d)*(?:,\d{3})+|(?:'\d{3})+)(?!\d)")
_CLITIC = re.compile(r"\b(?:can|won|shan)'t\b|(?<=\w)(?:n't|'(?:s|re|ve|ll|d|m))\b", re.IGNORECASE)
# Latin and Greek accents, the optional vowel points of Hebrew and Arabic, and characters that do not show.
_MARKS = re.compile(
    "(?<=[A-Za-z\u0370-\u03ff])[\u0300-\u036f]+|[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0640\u00ad\u200c\u200d\u2060]"
)
_PLAIN_FORMS = str.maketrans(
    dict(zip("’‘ʼ‐øØłŁđĐı", "'''-oOlLdDi", strict=True)) | {"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"}
)

_per_thread = threading.local()


def terms(text: str) -> list[str]:
    """The terms of a text, in order. An identifier gives itself and then its parts."""
    return list(chain.from_iterable(map(_terms_of, text.split())))


def content_terms(text: str) -> list[str]:
    """The terms of a text, without stop words and question words."""
    return list(chain.from_iterable(map(_content_terms_of, text.split())))


def words(text: str) -> list[str]:
    """The terms of a text as they are spelled, before stemming."""
    return [word for chunk in text.split() for word in _words(chunk)]


def _terms_of(chunk: str) -> tuple[str, ...]:
    # A long chunk, such as a Chinese sentence or an address, will not come again.
    return _remembered(chunk) if len(chunk) <= 40 else tuple(map(_stem, _words(chunk)))


@lru_cache(maxsize=1 << 17)
def _remembered(chunk: str) -> tuple[str, ...]:
    return tuple(map(_stem, _words(chunk)))


@lru_cache(maxsize=1 << 13)
def _content_terms_of(chunk: str) -> tuple[str, ...]:
    return tuple(_stem(word) for word in _words(chunk) if word not in STOP_WORDS)


def _words(chunk: str) -> Iterator[str]:
    for run, token in _TOKEN.findall(_normalised(chunk)):
        if run:
            yield from run
            yield from (run[at : at + 2] for at in range(len(run) - 1))
        elif token.isalpha() and (token.islower() or token.istitle()):
            yield token.casefold()[:_LONGEST_TERM]
        else:
            yield from dict.fromkeys(form.casefold()[:_LONGEST_TERM] for form in _forms(token))


def _normalised(chunk: str) -> str:
    if not chunk.isascii():
        # Left to NFKC, a trade mark sign would become two more letters of the name before it.
        decomposed = unicodedata.normalize("NFKD", chunk.replace("™", " ").replace("´", "'"))
        chunk = unicodedata.normalize("NFC", _MARKS.sub("", decomposed)).translate(_PLAIN_FORMS)
    if "," in chunk or "'" in chunk:
        chunk = _THOUSANDS.sub(lambda number: number[0].replace(",", "").replace("'", ""), _CLITIC.sub("", chunk))
    return chunk


def _forms(token: str) -> Iterator[str]:
    """The token whole, then each smaller name by which someone might ask for it."""
    if _INITIALS.fullmatch(token):
        yield token.replace(".", "")
        return
    yield token
    for part in _JOINER.split(token):
        yield part
        if plural := _ACRONYM_PLURAL.fullmatch(part):
            yield plural[1]
        elif quantity := _QUANTITY.fullmatch(part.lower()):
            yield from filter(None, quantity.groups())
        else:
            yield from _INNER_BOUNDARY.split(part)


def _stem(word: str) -> str:
    if not (word.isascii() and word.isalpha()):
        return word
    if not hasattr(_per_thread, "stemmer"):
        _per_thread.stemmer = Stemmer.Stemmer("english", 0)
    return str(_per_thread.stemmer.stemWord(word))
