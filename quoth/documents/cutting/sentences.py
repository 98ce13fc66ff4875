"""Finding sentences in a view.

A view is a stretch of a document with its markup blanked out by `HIDDEN`, character for character. An offset in the
view is therefore an offset in the document, and what is left visible is the plain text.
"""

import re
import unicodedata
from collections.abc import Iterator

from quoth.documents.passage import Sentence
from quoth.months import MONTHS, SHORT_MONTHS

HIDDEN = "\0"
BREAK = "\x1e"  # stands for a line end that also ends a sentence; Python counts it as white space
LONGEST_SENTENCE = 1_000  # characters; a longer one is cut at a clause or a space

_CJK = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
_CJK_CHARACTER = re.compile(f"[{_CJK}]")
_CJK_WRAP = re.compile(f"(?<=[{_CJK}])\n(?=[{_CJK}])")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNSEEN = re.compile("[\x01-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff]")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)")
_CLOSERS = r"""[\0"'”’»)\]」』）]"""
_STOP = re.compile(
    rf"[.!?…。！？।॥؟۔{BREAK}]"
    rf"(?:(?<=[。！？।॥؟۔])[。！？]*+{_CLOSERS}*+|(?<={BREAK})|[.!?]{{0,3}}+{_CLOSERS}*+(?:\[\d{{1,3}}\]|[\0⁰¹²³⁴-⁹])*+(?=\s))"
)
_NEXT_WORD = re.compile(r"""[\s\0"'“‘«(\[¿¡]{0,200}+(\w[\w\0]{0,20}\.?|.)""")
_BULKY_MARKUP = HIDDEN * 2_000  # such as an embedded picture, which no quote should carry
_NEVER_LAST = re.compile(
    r"Mrs?|Ms|Dr|Dra|Prof|Sra?|Mme|Mlle|St|Ste|Mt|Ft|Gen|Col|Lt|Sgt|Capt|Maj|Adm|Gov|Sen|Rep|Rev|Hon|Pres|Messrs|Fr|Hr"
    r"|(?i:e\.g|i\.e|vs?|cf|viz|approx|incl|excl|z\.b|d\.h|bzw|ggf|vgl|inkl|ca|p\.ej)"
)
_BEFORE_NUMBER = re.compile(
    r"(?i:nos?|nr|figs?|vols?|pp?|ch|sec|art|abs|eq|ref|tel|ext|est|op|min|max|[cbd]|rs|para"
    rf"|sept|{'|'.join(month for month in SHORT_MONTHS if month not in MONTHS)})"
)
_SOMETIMES_LAST = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|Inc|Ltd|Co|Corp|Bros|Jr|Dept|Ave|Blvd|etc|al")
_OPENER = re.compile(
    r"The|This|That|These|Those|There|It|Its|He|She|They|We|You|I|A|An|In|On|At|For|If|When|But|However|As|After"
    r"|His|Her|Their|Our|Your|To|By|Each|All|Use|See|Although|Since|While|During"
)
_AFTER_ORDINAL = re.compile(r"Januar|Februar|März|April|Mai|Ju[nl]i|August|(Septem|Okto|Novem|Dezem)ber|Jahrhunderts?")


def visible(view: str) -> str:
    """What a view says, on one line."""
    text = hide_terminal_codes(view).replace(HIDDEN, "")
    if not text.isascii():
        text = _LIGATURE.sub(lambda joined: unicodedata.normalize("NFKC", joined[0]), _CJK_WRAP.sub("", text))
    text = " ".join(text.split())
    return text if text.isprintable() else _UNSEEN.sub("", text)


def shortened(text: str, most: int) -> str:
    """The text, cut at a space if it is longer than `most` characters."""
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def hidden(match: re.Match[str]) -> str:
    """The view of a match that is not shown."""
    return HIDDEN * len(match[0])


def hide_terminal_codes(view: str) -> str:
    """The view without the colour codes that a log or a terminal's output carries."""
    return _TERMINAL_CODE.sub(hidden, view) if "\x1b" in view else view


def count_words(plain: str) -> int:
    """Length in words. Scripts without spaces, and long strings such as addresses, count by their characters."""
    words = plain.count(" ") + 1
    if not plain.isascii():
        words += len(_CJK_CHARACTER.findall(plain)) * 3 // 5
    return max(words, len(plain) // 8)


def split_sentences(view: str, offset: int = 0, marker_length: int = 0) -> list[Sentence]:
    """The sentences of a view that starts at `offset`. No stop in its marker, such as "iv.", ends one."""
    sentences: list[Sentence] = []
    start = 0
    for end in [*(stop.end() for stop in _STOP.finditer(view, marker_length) if _ends_sentence(view, stop)), len(view)]:
        for first, last in bounded(view, start, end):
            piece = view[first:last].lstrip()
            if plain := visible(piece):
                begin = offset + last - len(piece)
                sentences.append({"start": begin, "end": begin + len(piece.rstrip()), "plain": plain})
        start = end
    return sentences


def bounded(view: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span, in pieces that show at most `LONGEST_SENTENCE` characters."""
    while end - start > LONGEST_SENTENCE:
        window = view[start : min(end, start + 4 * LONGEST_SENTENCE)]
        if (bulk := window.find(_BULKY_MARKUP)) >= 0 and bulk <= LONGEST_SENTENCE:
            yield start, start + bulk
            start += len(window) - len(window[bulk:].lstrip(HIDDEN))
        elif start + len(window) == end and len(window) - window.count(HIDDEN) <= LONGEST_SENTENCE:
            break
        else:
            cut = start + _best_cut(window[:LONGEST_SENTENCE])
            yield start, cut
            start = cut
    yield start, end


def _best_cut(text: str) -> int:
    for mark in (". ", "; ", "；", "\n", ", ", "，", " ", ","):
        if (found := text.rfind(mark, len(text) // 2)) >= 0:
            return found + len(mark)
    return len(text)


def _ends_sentence(view: str, stop: re.Match[str]) -> bool:
    mark = stop[0][0]
    if mark not in ".!?…":
        return True
    following = _NEXT_WORD.match(view, stop.end())
    after = following[1].replace(HIDDEN, "") if following else ""
    words = view[max(0, stop.start() - 24) : stop.start()].replace(HIDDEN, "").split()
    word = words[-1].lstrip("([\"'“‘") if words else ""
    if after[:1].islower():
        # Notes typed in lower case have sentences too, but a short word before the stop may be an abbreviation.
        long_word = stop[0] == "." and len(word) > 4 and word.isalpha() and word.islower()
        return long_word and not _NEVER_LAST.fullmatch(word)
    if mark != ".":
        return True
    if _NEVER_LAST.fullmatch(word) or after == "." or (after[:1].isdigit() and _BEFORE_NUMBER.fullmatch(word)):
        return False
    if word.isdigit() and len(word) <= 2:
        numbers_an_item = len(words) == 1 and stop.start() < 24
        return not (numbers_an_item or _AFTER_ORDINAL.fullmatch(after.rstrip(".")))
    if (len(word) == 1 and word.isalpha()) or _SOMETIMES_LAST.fullmatch(word):
        return bool(_OPENER.fullmatch(after))
    return True
