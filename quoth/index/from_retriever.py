"""A LangChain retriever in the place of the index."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from quoth.documents.limits import Unreadable
from quoth.documents.passage import Passage
from quoth.errors import NotFoundError
from quoth.index.given_documents import GivenPiece, digest, given_pieces, moved, read_piece
from quoth.index.report import IndexReport
from quoth.index.text_vectors import TextVectors
from quoth.models.protocols import Embedder

if TYPE_CHECKING:
    from langchain_core.runnables import Runnable

_FIRST_PIECE_BONUS = 0.2  # the retriever may know what a cosine cannot, such as an exact code
_PIECES_KEPT = 1_000
_VECTORS_KEPT = 5_000
# Nothing says where a piece stood in its document. So each has positions of its own, far from any other's, and
# the same in every process.
_PIECE_SHIFT = 20


class RetrieverIndex:
    """A `SearchIndex` that knows only what the retriever returns, so it cannot list, spell-check or weigh words.

    Every search asks the retriever. Pieces are kept for a while only so that a turn can read on in them.
    """

    def __init__(self, retriever: "Runnable[str, Any]", embedder: Embedder) -> None:
        self._retriever = retriever
        self._vectors = TextVectors(embedder, _VECTORS_KEPT)
        self._lock = threading.Lock()
        self._pieces: OrderedDict[tuple[str, int], list[Passage]] = OrderedDict()  # by source and number
        self._latest: dict[str, list[int]] = {}  # the numbers of a source's pieces, when it was last retrieved

    def refresh(self) -> IndexReport:
        return IndexReport()

    def by_keywords(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        """None, so that one search asks the retriever once."""
        return []

    def by_meaning(self, query: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        """The retrieved passages, by their cosine and by their piece's place in the retriever's order."""
        found = [(rank, each) for rank, passages in enumerate(self._retrieve(query, sources), 1) for each in passages]
        cosines = self.similarities(query, [passage for _, passage in found])
        order = sorted(range(len(found)), key=lambda at: -cosines[at] - _FIRST_PIECE_BONUS / found[at][0])
        return [found[at][1] for at in order[:limit]]

    def containing(self, text: str, limit: int, sources: Sequence[str] = ()) -> list[Passage]:
        """Those of the passages retrieved for the text that hold it, whatever its case and spacing."""
        found = (passage for passages in self._retrieve(text, sources) for passage in passages)
        return [each for each in found if _folded(text) in _folded(f"{each['heading'] or ''}\n{each['text']}")][:limit]

    def version(self, source: str) -> str:
        return " ".join(map(str, self._latest.get(source, [])))

    def sources(self) -> list[str]:
        return []

    def text(self, source: str) -> str:
        return "\n\n".join(passage["text"] for passage in self.passages(source))

    def passages(self, source: str) -> list[Passage]:
        """What was last retrieved of the source. Anything older may have been deleted since."""
        if (numbers := self._latest.get(source)) is None:
            raise NotFoundError(f"The retriever has returned no document called {source!r}. Search for it first.")
        return [passage for number in numbers for passage in self._pieces.get((source, number), [])]

    def block(self, source: str, block: int) -> list[Passage]:
        return [each for each in self._pieces.get((source, block >> _PIECE_SHIFT), []) if each["block"] == block]

    def stretch(self, source: str, first: int, last: int) -> list[Passage]:
        numbers = sorted({first >> _PIECE_SHIFT, last >> _PIECE_SHIFT})
        near = (passage for number in numbers for passage in self._pieces.get((source, number), []))
        return [passage for passage in near if first <= passage["position"] <= last]

    def similarities(self, query: str, passages: Sequence[Passage]) -> list[float]:
        return self._vectors.similarities(query, passages)

    def rarity(self, terms: Iterable[str]) -> dict[str, float]:
        return dict.fromkeys(terms, 1.0)

    def knows(self, term: str) -> bool:
        """Any word may be in the documents. A bare number is taken for an operand, and not for a name."""
        return not term.isdigit()

    def corrected(self, query: str) -> str:
        return query

    def close(self) -> None:
        with self._lock:
            self._pieces.clear()
            self._latest.clear()

    def _retrieve(self, query: str, sources: Sequence[str]) -> list[list[Passage]]:
        pieces = given_pieces(self._retriever.invoke(query), "What the retriever returns")
        found = dict(map(self._numbered, (piece for piece in pieces if not sources or piece.source in sources)))
        with self._lock:
            for key, passages in found.items():
                self._pieces[key] = passages
                self._pieces.move_to_end(key)
                self._latest[key[0]] = [number for source, number in found if source == key[0]]
            while len(self._pieces) > max(_PIECES_KEPT, len(found)):
                source, number = self._pieces.popitem(last=False)[0]
                if number in self._latest.get(source, []):
                    del self._latest[source]
        return list(found.values())

    def _numbered(self, piece: GivenPiece) -> tuple[tuple[str, int], list[Passage]]:
        number = int(digest([piece])[:8], 16)
        if (passages := self._pieces.get((piece.source, number))) is None:
            try:
                first = number << _PIECE_SHIFT
                passages = moved(read_piece(piece, whole=False).passages, first, first, 0)
            except Unreadable:
                passages = []
        return (piece.source, number), passages


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
