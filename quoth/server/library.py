"""Reading the corpus's documents, for HTTP and MCP alike. Only the index turns a name into a file."""

from quoth.errors import NotFoundError
from quoth.index.protocol import SearchIndex
from quoth.records import Citation
from quoth.server.locating import Locator
from quoth.server.parts import DocumentPart, PartedDocument


class Library:
    """Opens documents by name. Each call first brings the index up to date, as a question does."""

    def __init__(self, index: SearchIndex) -> None:
        self._index = index

    def open(self, source: str) -> PartedDocument:
        """A document as it is now. It may have no passages."""
        self._index.refresh()
        try:
            passages = self._index.passages(source)
        except NotFoundError:
            raise NotFoundError(f"No document is called {source!r}. It may have been moved or deleted.") from None
        return PartedDocument(source, self._index.text(source), passages)

    def read(self, source: str, part: int = 1) -> DocumentPart:
        """One part of a document, by its number."""
        return self._with_text(source).part(part)

    def locate(self, citation: Citation) -> DocumentPart:
        """The part that holds a citation's quote; if the document no longer has it, the part where it stood."""
        document = self._with_text(citation.source)
        place, quote = Locator(document.text, document.passages).locate(citation)
        return document.part(document.number_at(place.offset), quote)

    def _with_text(self, source: str) -> PartedDocument:
        document = self.open(source)
        if not document.passages:
            raise NotFoundError(f"{source!r} has no text to show. Choose another document.")
        return document
