"""LangChain's `Document`s, read into ours. Several that share a source are pieces of one document."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from quoth.documents.files.kinds import format_of
from quoth.documents.limits import Unreadable
from quoth.documents.passage import Document, Passage
from quoth.documents.read import parse_document
from quoth.errors import QuothError
from quoth.storable import storable

UNNAMED = "document"
_BETWEEN_PIECES = "\n\n"


class GivenPiece(NamedTuple):
    """What quoth takes from one of LangChain's documents."""

    source: str
    text: str
    title: str
    page: int | None
    may_be_whole: bool  # nothing in its metadata says that it was cut from a longer text


def given_pieces(documents: Any, what: str) -> list[GivenPiece]:
    """A piece for each LangChain document. Raises `QuothError`, which names `what`, for anything else."""
    items = list(documents) if isinstance(documents, Iterable) else [None]
    if not all(isinstance(getattr(item, "page_content", None), str) for item in items):
        raise QuothError(f'{what} must be a list of LangChain documents: [Document(text, metadata={{"source": ...}})].')
    return [_piece(item, number) for number, item in enumerate(items, 1)]


def read_piece(piece: GivenPiece, *, whole: bool) -> Document:
    """One piece's passages. Only a `whole` document's lines mean anything to a reader. Raises `Unreadable`."""
    read = _parsed(piece)
    for passage in read.passages:
        passage["source"], passage["page"] = piece.source, piece.page
        passage["title"] = piece.title or passage["title"]
        if not whole:
            passage["line"] = None
            if "header" in passage:
                passage["header"]["line"] = None
    return Document(piece.source, read.text, read.passages, read.notes)


def joined(pieces: Sequence[Document]) -> Document:
    """The pieces of one source as a single document, in the order given."""
    passages: list[Passage] = []
    offset = 0
    for piece in pieces:
        first_block = passages[-1]["block"] + 1 if passages else 0
        passages += moved(piece.passages, len(passages), first_block, offset)
        offset += len(piece.text) + len(_BETWEEN_PIECES)
    text = _BETWEEN_PIECES.join(piece.text for piece in pieces)
    return Document(pieces[0].source, text, passages, [note for piece in pieces for note in piece.notes])


def moved(passages: Sequence[Passage], position: int, block: int, offset: int) -> list[Passage]:
    """Copies of the passages, with their positions, blocks and offsets counted on from these."""
    return [
        {
            **each,
            "position": each["position"] + position,
            "block": each["block"] + block,
            "offset": each["offset"] + offset,
        }
        for each in passages
    ]


def digest(pieces: Iterable[GivenPiece]) -> str:
    """A key that changes whenever the pieces do."""
    return hashlib.sha256(repr(list(pieces)).encode()).hexdigest()[:32]


def _piece(document: Any, number: int) -> GivenPiece:
    metadata = document.metadata
    source = metadata.get("source") or getattr(document, "id", None) or f"{UNNAMED} {number}"
    page = metadata.get("page_number", metadata.get("page"))
    if isinstance(page, int) and "page_number" not in metadata and "total_pages" in metadata:
        page += 1  # LangChain's PDF loaders count from 0
    cut = page is not None or "row" in metadata or metadata.get("start_index")
    return GivenPiece(
        source=storable(str(source)),
        text=document.page_content,
        title=storable(title)[:200] if isinstance(title := metadata.get("title"), str) else "",
        page=page if isinstance(page, int) and page > 0 else None,
        may_be_whole=not cut and not format_of(str(source)).binary,
    )


def _parsed(piece: GivenPiece) -> Document:
    """In the format that its name suggests, or as plain text if a loader has already taken that format apart."""
    name = PurePosixPath(piece.source.replace("\\", "/").rstrip("/") or UNNAMED)
    data = piece.text.encode("utf-8-sig", "replace")  # the mark leaves no doubt about the encoding
    if piece.may_be_whole or format_of(name.name).name == "Markdown":
        with suppress(Unreadable):
            return parse_document(data, name.name)
    return parse_document(data, f"{name.stem}.txt")
