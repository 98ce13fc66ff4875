"""A document's sections: finding one by its name, and quoting its outline."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from quoth.documents.citing import cite_whole
from quoth.documents.passage import Passage, Sentence, is_property
from quoth.index.protocol import Library
from quoth.index.terms import content_terms
from quoth.selecting.finding import Quote, Selection

LONGEST_SECTION = 300  # passages looked at, on each side of the one that was found
_HEADING_REACH = 500  # characters before a passage in which its heading is looked for


class Section(NamedTuple):
    """The part of a document under some headings, known by one of its passages."""

    passage: Passage
    path: tuple[str, ...]  # empty for the whole document

    def passages(self, library: Library, reach: int = LONGEST_SECTION) -> list[Passage]:
        """In order, with those of its subsections."""
        at = self.passage["position"]
        near = library.stretch(self.passage["source"], at - reach if self.path else 0, at + reach)
        before = takewhile(self._holds, reversed([each for each in near if each["position"] < at]))
        return [*reversed([*before]), *takewhile(self._holds, (each for each in near if each["position"] >= at))]

    def _holds(self, passage: Passage) -> bool:
        return path_of(passage)[: len(self.path)] == self.path


def path_of(passage: Passage) -> tuple[str, ...]:
    """The headings that a passage stands under, without a spreadsheet's row number."""
    return tuple(re.sub(r"(?:^|, )row \d+$", "", name) for name in (passage["heading"] or "").split(" > ") if name)


def section_named(subject: str, near: Iterable[Passage]) -> tuple[Section | None, float]:
    """The section around one of the passages whose name is most like the subject, and how like, from 0 to 1."""
    wanted, named = set(content_terms(subject.lower())), []
    for passage in near:
        stem = re.sub(r"[-_]", " ", PurePosixPath(passage["source"]).stem)
        path, above = path_of(passage), set(content_terms(f"{passage['source'].replace('/', ' ')} {stem}".lower()))
        for depth, name in [(0, stem), (0, passage["title"]), *enumerate(path, 1)]:
            own = {term for term in content_terms(name.lower()) if term in wanted or not term[0].isdigit()}
            likeness = len(own & wanted) / max(len(own | (wanted - above)), 1)
            above |= own
            named.append((likeness, -depth, Section(passage, path[:depth])))
    likeness, _, section = max(named, key=lambda each: each[:2], default=(0.0, 0, None))
    return section, likeness


def outline(passages: Sequence[Passage], room: int, library: Library) -> Selection:
    """Each heading with its opening sentence, and then as many of the next sentences as fit `room` words."""
    passages = [passage for passage in passages if not is_property(passage)] or passages
    parts = [list(group) for _, group in groupby(passages, path_of)]
    text = library.text(passages[0]["source"]) if passages and passages[0]["line"] else ""
    parts = [[_under_heading(part[0], text), *part[1:]] for part in parts]
    # Breadth first: every part has its first sentence before any has a second. Code comes last.
    turns = [
        (passage["kind"] == "code" and step > 1, max(step - (part[0]["position"] < 0), 0), number, place, at)
        for number, part in enumerate(parts)
        for step, (place, passage, at) in enumerate(
            (place, passage, at) for place, passage in enumerate(part) for at in range(len(passage["sentences"]))
        )
    ]
    headed = [(number, 0, 0) for number, part in enumerate(parts) if part[0]["position"] < 0]
    chosen: dict[tuple[int, int], list[int]] = {}
    for number, place, at in dict.fromkeys([*headed[: room // 8], *(turn[2:] for turn in sorted(turns))]):
        size = Quote(parts[number][place], [at]).words
        if size > room and chosen:
            break
        room -= size
        chosen.setdefault((number, place), []).append(at)
    quotes = [
        Quote(parts[number][place], sorted(sentences), label=_label(parts[number][place]) if not place else "")
        for (number, place), sentences in sorted(chosen.items())
    ]
    unquoted = [part[0] for number, part in enumerate(parts) if (number, 0) not in chosen]
    if unquoted:
        return Selection(quotes, f"More sections follow: {len(unquoted)}, from {cite_whole(unquoted[0]).place}.")
    left = len(turns) - sum(map(len, chosen.values()))
    return Selection(
        quotes, f"This is an outline: {left} more sentences are in {passages[0]['source']}." if left else ""
    )


def _label(passage: Passage) -> str:
    """The heading, where it could not be quoted along with the passage."""
    return "" if passage["position"] < 0 else "".join(path_of(passage)[-1:])


def _under_heading(passage: Passage, text: str) -> Passage:
    """The passage widened to take in its heading's line as a first sentence, with a position below zero."""
    name, offset = "".join(path_of(passage)[-1:]), passage["offset"]
    found = text.rfind(name, max(offset - _HEADING_REACH, 0), offset) if name and passage["kind"] != "row" else -1
    end = text.find("\n", found, offset)
    if found < 0 or end < 0 or not passage["line"] or not text.startswith(passage["text"], offset):
        return passage
    start = text.rfind("\n", 0, found) + 1
    shift = offset - start
    heading: Sentence = {"start": 0, "end": end - start, "plain": f"{name.rstrip(':')}:"}
    moved: list[Sentence] = [
        {**each, "start": each["start"] + shift, "end": each["end"] + shift} for each in passage["sentences"]
    ]
    return {
        **passage,
        "position": -1 - passage["position"],
        "text": text[start:offset] + passage["text"],
        "offset": start,
        "line": passage["line"] - text.count("\n", start, offset),
        "sentences": [heading, *moved],
    }
