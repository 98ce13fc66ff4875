"""Showing a quote among the passages around it."""

from quoth.citations import reference
from quoth.cli.render import show_reference
from quoth.cli.terminal import show
from quoth.documents.passage import Passage
from quoth.errors import NotFoundError
from quoth.index.protocol import SearchIndex
from quoth.records import Citation
from quoth.server.locating import Locator

AROUND = 2  # passages on each side


def show_in_context(citation: Citation, index: SearchIndex) -> None:
    """The quote's passage, marked, between its neighbours. If it has none today, the quote as it was."""
    show_reference(reference(citation))
    found = _passage_of(citation, index) if citation.kind == "corpus" else None
    if found is None:
        show(citation.quote, margin="    ")
        if citation.kind == "corpus":
            show(("The document no longer has this text.", "yellow"))
        return
    heading = None
    for passage in index.stretch(citation.source, found["position"] - AROUND, found["position"] + AROUND):
        show()
        if passage["heading"] and passage["heading"] != heading:
            show((heading := passage["heading"], "underline"), margin="  ")
        if passage["position"] == found["position"]:
            show(*_reading(passage, citation.quote), margin="> ")
        else:
            show(*((text, "dim") for text, _ in _reading(passage, "")), margin="  ")


def _passage_of(citation: Citation, index: SearchIndex) -> Passage | None:
    """The passage in which the quote starts, if it still stands."""
    index.refresh()
    try:
        passages = index.passages(citation.source)
    except NotFoundError:
        return None
    if not passages:
        return None
    locator = Locator(index.text(citation.source), passages)
    place, quote = locator.locate(citation)
    return locator.passage_at(place.offset) if quote else None


def _reading(passage: Passage, quote: str) -> list[tuple[str, str]]:
    """The passage without markup, with the quoted sentences in bold."""
    pieces, end = [], None
    for sentence in passage["sentences"]:
        written = passage["text"][sentence["start"] : sentence["end"]].strip()
        if end is not None:
            own_line = passage["kind"] != "prose" and "\n" in passage["text"][end : sentence["start"]]
            pieces.append(("\n" if own_line else " ", ""))
        pieces.append((sentence["plain"], "bold" if written in quote else ""))
        end = sentence["end"]
    return pieces
