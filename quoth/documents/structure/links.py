"""The addresses behind a document's links. They are kept beside the text, so that no ordinary quote shows them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from quoth.documents.cutting.sentences import visible
from quoth.documents.passage import Link, Sentence
from quoth.documents.structure.blocks import LinkedWords
from quoth.documents.structure.inline import Run, locate

_LONGEST_ADDRESS = 2_000
_LEADS_NOWHERE_ELSE = re.compile(r"#|javascript:|data:|cid:", re.IGNORECASE)
_SCHEME = re.compile(r"^(?:https?://|mailto:|tel:)", re.IGNORECASE)
_FIELD = re.compile(
    r'\s*+=?HYPERLINK[\s(]++(?:"([^"]*+)"(?!\s*&)|([^\s"\\(),;]*[:.][^\s"]++))(?:.*?\\l\s++"([^"]*+)")?'
)


def links_of_runs(runs: Sequence[Run], text: str, offset: int) -> Iterator[LinkedWords]:
    """The links among some runs, which were written as `text` at `offset`."""
    if not any(run.style.link for run in runs):
        return
    by_address = groupby(runs, lambda run: run.style.link)
    pieces = [(visible("".join(run.text for run in group)), address) for address, group in by_address]
    spans = locate((words for words, _ in pieces), text.replace("\n", " "))
    for (start, _), (words, address) in zip(spans, pieces, strict=True):
        if words and address:
            yield LinkedWords(offset + start, words, address)


def field_address(instruction: str) -> str:
    """Where a HYPERLINK field of Word, or that formula of a spreadsheet, leads. Empty for any other."""
    found = _FIELD.match(instruction[:_LONGEST_ADDRESS])
    address = (found[1] or found[2] or "") if found else ""
    return f"{address}#{found[3]}" if found and address and found[3] else address


def links_of_sentence(sentence: Sentence, links: Sequence[LinkedWords]) -> list[Link]:
    """Those that start in a sentence and whose address adds something. Its offsets count from the document's start."""
    first, last = (bisect_left(links, (offset,)) for offset in (sentence["start"], sentence["end"]))
    plain, found = sentence["plain"], []
    for start, words, target in links[first:last]:
        address = visible(target[: _LONGEST_ADDRESS + 1])
        is_shown = _SCHEME.sub("", address).rstrip("/") in words
        if len(target) <= _LONGEST_ADDRESS and not is_shown and not _LEADS_NOWHERE_ELSE.match(address):
            end = _end_of(words, plain, start - sentence["start"])
            found.append(Link(end=end, address=address.removeprefix("mailto:")))
    return found


def _end_of(words: str, plain: str, about: int) -> int:
    """Where the words end in a sentence as it reads. Markup and column names shift them, and they may stand twice."""
    starts = [at for at in (plain.find(words, about), plain.rfind(words, 0, about + len(words))) if at >= 0]
    return min(starts, key=lambda at: abs(at - about)) + len(words) if starts else len(plain)
