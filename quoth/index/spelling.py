"""Correcting typos in a question, from the corpus's own words.

A word that the corpus lacks is often the very reason to refuse, so only the likeliest slips are mended.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from string import ascii_lowercase

from quoth.documents.passage import searchable_text
from quoth.index.snapshot import Snapshot
from quoth.index.stopwords import ENGLISH, STOP_WORDS
from quoth.index.terms import content_terms, terms, words

_WORD = re.compile(r"(?<![\w.@/-])[^\W\d_]{4,24}(?![\w@/-]|\.\w|['’]t)")
_MOST_WORDS = 4  # with more unknown words than this, the question is about something else
_PASSAGES_READ = 20
_VOWELS = "aeiouy"
_KEY_PAIRS = {pair for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm") for pair in pairwise(row)}
_CONFUSED = _KEY_PAIRS | {("c", "s"), ("c", "k"), ("s", "z")}


def corrected(query: str, snapshot: Snapshot) -> str:
    """The query with each mistyped word replaced, and all else as it was typed."""
    query_nfc = unicodedata.normalize("NFC", query)
    unknown = {typed for typed in _WORD.findall(query_nfc) if _is_unknown(typed, snapshot)}
    if not 0 < len(unknown) <= _MOST_WORDS:
        return query
    context = {term for term in content_terms(query) if snapshot.keywords.count(term)}
    meant = {typed: word for typed in unknown if (word := _intended_word(words(typed)[0], context, snapshot))}
    if not meant:
        return query
    return _WORD.sub(lambda typed: _cased(meant[typed[0]], typed[0]) if typed[0] in meant else typed[0], query_nfc)


def _is_unknown(typed: str, snapshot: Snapshot) -> bool:
    spelled = words(typed)
    if not spelled or not spelled[0].isascii() or spelled[0] in STOP_WORDS:
        return False
    return not snapshot.keywords.count(terms(typed)[0])


def _intended_word(typed: str, context: set[str], snapshot: Snapshot) -> str | None:
    if grammar := sorted(ENGLISH.intersection(_swaps_and_repeats(typed))):
        return grammar[0]
    stems = {slip: terms(slip)[0] for slip in _originals(typed)}
    known = snapshot.catalog.database.known(sorted(set(stems.values())))
    support: dict[str, tuple[int, int]] = {}
    for stem in known:
        spellings = {slip for slip, its_stem in stems.items() if its_stem == stem}
        # Many strings share a stem. The word must stand in a passage as spelled, beside the question's other words.
        # Less is asked of a slip that seldom makes another word: only that some word there begins with it.
        safe = spellings.intersection(_swaps_and_repeats(typed))
        for passage in snapshot.fetch(snapshot.keywords.best([*context, stem], _PASSAGES_READ, needing=stem)):
            text = searchable_text(passage)
            shared = len(context.intersection(terms(text)))
            found = spellings.intersection(words(text)) if 2 * shared >= min(len(context), 4) else set()
            for word in found | {word for word in safe if any(each.startswith(word) for each in words(text))}:
                most_shared, seen = support.get(word, (0, 0))
                support[word] = max(most_shared, shared), seen + 1
    return max(sorted(support), key=support.__getitem__, default=None)


def _swaps_and_repeats(typed: str) -> Iterator[str]:
    """Two letters the wrong way round, or one typed twice: slips that seldom make another real word."""
    for at in range(len(typed) - 1):
        first, second = typed[at], typed[at + 1]
        if first + second not in ("ee", "oo"):  # "meet" is no slip for "met"
            yield typed[:at] + (first if first == second else second + first) + typed[at + 2 :]


def _originals(typed: str) -> Iterator[str]:
    """What may have been meant. The shorter a word, the likelier that its neighbours are just other words."""
    yield from _swaps_and_repeats(typed)
    for at in range(1, len(typed) + 1):
        before, after = typed[:at], typed[at:]
        if len(typed) >= 5:
            yield from (before + letter + after for letter in ascii_lowercase)
        if len(typed) >= 6 and after:
            yield before + after[1:]
            yield from (before + letter + after[1:] for letter in ascii_lowercase if _alike(letter, after[0]))


def _alike(one: str, other: str) -> bool:
    return (one in _VOWELS and other in _VOWELS) or (one, other) in _CONFUSED or (other, one) in _CONFUSED


def _cased(word: str, like: str) -> str:
    return word.upper() if like.isupper() else word.capitalize() if like[0].isupper() else word
