"""Building a document's text for formats that are not text themselves."""

from quoth.documents import limits
from quoth.documents.blocks import Block, Draft, Kind, check_count, entry
from quoth.documents.grid import find_tables
from quoth.documents.sentences import BREAK, HIDDEN, visible


class Extract:
    """Collects text in reading order. What is added stands at the current `page` and `place`."""

    def __init__(self) -> None:
        self.page: int | None = None
        self.place: str | None = None
        self.blocks: list[Block] = []
        self.notes: list[str] = []
        self._parts: list[str] = []
        self._length = 0

    def add(self, kind: Kind, text: str, level: int = 0) -> None:
        """A heading, paragraph, list item or piece of code. A line end in prose ends a sentence."""
        text = text.replace(HIDDEN, "")
        if not text.strip():
            return
        if kind != "code":
            text = "\n".join(filter(None, map(visible, text.split("\n"))))
        block = self._block(kind, text)
        block.level = level
        if kind == "list":
            follows_item = self.blocks and self.blocks[-1].kind == "list" and self.blocks[-1].place == self.place
            block.group = self.blocks[-1].group if follows_item else block.start
        self.blocks.append(block)

    def close_sections(self) -> None:
        """What comes next stands under none of the headings so far."""
        self.blocks.append(Block("heading", self._length, "", level=0))

    def mark_entry(self, signature: str, depth: int) -> None:
        """What comes next describes this entry of a reference; with no signature, the entry is over."""
        self.blocks.append(entry(self._length, visible(signature), depth))

    def row(self, cells: list[str]) -> Block:
        """A row's text is written now. The row itself is added by `add_rows`, once its header is known."""
        cells = [visible(cell) for cell in cells]
        block = self._block("row", " | ".join(cells).strip() if any(cells) else "")
        block.cells = cells
        return block

    def add_rows(self, rows: list[Block]) -> None:
        """Rows whose header, if they have one, must be found."""
        self.blocks += find_tables(rows)

    def add_table(self, rows: list[list[str]]) -> None:
        self.add_rows([self.row(cells) for cells in rows])

    def add_draft(self, part: Draft) -> None:
        """What another reader made of a part of the file."""
        offset = self.write(part.text)
        headers = {block.header.start: block.header for block in part.blocks if block.header}
        for block in [*part.blocks, *headers.values()]:
            block.start += offset
            block.group = None if block.group is None else block.group + offset
            block.place = self.place
        self.blocks += part.blocks

    def write(self, text: str) -> int:
        """Append to the document's text, and give the offset."""
        offset = self._length
        self._parts.append(text + "\n\n")
        self._length += len(text) + 2
        check_count(len(self._parts))
        if self._length > limits.TEXT_BYTES:
            raise limits.too_large(f"more than {limits.TEXT_BYTES // limits.MEGABYTE} MB of text")
        return offset

    def draft(self, title: str | None = None) -> Draft:
        return Draft("".join(self._parts), self.blocks, has_lines=False, title=title, notes=self.notes)

    def _block(self, kind: Kind, text: str) -> Block:
        view = text if kind == "code" else text.replace("\n", BREAK)
        return Block(kind, self.write(text), view, page=self.page, place=self.place)
