"""Copying text out of a passage. Every quote and every location in a record comes from here."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from quoth.documents.passage import Passage, Sentence
from quoth.records import Citation


class Excerpt(NamedTuple):
    """A citation, and how it reads in an answer. A table's header reads as nothing: its row names the columns."""

    citation: Citation
    plain: str


def excerpts(passage: Passage, sentences: Iterable[int]) -> list[Excerpt]:
    """One excerpt for each unbroken run of the sentences, after the table's header if the passage is a row."""
    found = []
    if header := passage.get("header"):
        citation = _citation(passage, header["text"], header["line"])
        citation.header, citation.heading = True, header.get("place", citation.heading)
        found.append(Excerpt(citation, ""))
    for _, run in groupby(enumerate(sorted(set(sentences))), key=lambda pair: pair[1] - pair[0]):
        chosen = [passage["sentences"][position] for _, position in run]
        start, end = chosen[0]["start"], chosen[-1]["end"]
        line = passage["line"] and passage["line"] + passage["text"].count("\n", 0, start)
        plain = chosen[0]["plain"]
        for before, sentence in pairwise(chosen):
            on_new_line = passage["kind"] != "prose" and "\n" in passage["text"][before["end"] : sentence["start"]]
            plain += ("\n" if on_new_line else " ") + sentence["plain"]
        if passage["kind"] == "code":
            plain = textwrap.dedent(plain)
        citation = _citation(passage, passage["text"][start:end], line)
        citation.heading = chosen[0].get("place", citation.heading)
        if passage["kind"] != "code" and not passage.get("tool"):
            citation.unique = not all(sentence.get("repeated") for sentence in chosen)
        found.append(Excerpt(citation, plain))
    return found


def with_addresses(passage: Passage) -> Passage:
    """The passage as it reads to someone who asks for a link: each address stands in brackets after its words."""
    if not any("links" in sentence for sentence in passage["sentences"]):
        return passage
    return {**passage, "sentences": [*map(_with_addresses, passage["sentences"])]}


def _with_addresses(sentence: Sentence) -> Sentence:
    shown = sentence.copy()
    for link in sorted(shown.pop("links", []), key=lambda link: -link["end"]):
        shown["plain"] = f"{shown['plain'][: link['end']]} ({link['address']}){shown['plain'][link['end'] :]}"
    return shown


def cite_whole(passage: Passage) -> Citation:
    """A passage as one citation."""
    return excerpts(passage, range(len(passage["sentences"])))[-1].citation


def _citation(passage: Passage, text: str, line: int | None) -> Citation:
    quote = text.strip()
    first = line and line + text[: len(text) - len(text.lstrip())].count("\n")
    return Citation(
        kind="tool" if passage.get("tool") else "corpus",
        source=passage["source"],
        quote=quote,
        lines=(first, first + quote.count("\n")) if first else None,
        page=passage["page"],
        page_label=passage.get("page_label"),
        heading=passage["heading"],
        url=passage.get("url"),
    )


def as_quoted(words: str, quoted: Sequence[Excerpt]) -> str | None:
    """Some words just as a quote spells them, with any line break; None unless they stand whole in one."""
    spelling = r"\s+".join(map(re.escape, words.split()))
    quotes = (each.citation.quote for each in quoted if words and not each.citation.header)
    found = (re.search(rf"(?<![^\W_]){spelling}(?![^\W_])", quote) for quote in quotes)
    return next((match[0] for match in found if match), None)
