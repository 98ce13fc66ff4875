"""Building a document's text for formats that are not text themselves."""

import re
from collections import Counter
from collections.abc import Sequence

from quoth.documents import limits
from quoth.documents.cutting.sentences import BREAK, HIDDEN, shortened, visible
from quoth.documents.passage import About
from quoth.documents.structure.blocks import Block, Draft, Emphasis, Kind, LinkedWords, check_count, entry
from quoth.documents.structure.grid import find_tables
from quoth.documents.structure.inline import UNREAD, Run, Text, locate, shown, unread, written
from quoth.documents.structure.links import links_of_runs

_PRIVATE_BULLET = re.compile(r"^\s*+[\ue000-\uf8ff](?=\s|$)")
_UNKNOWN_CHARACTERS = re.compile("[\ue000-\uf8ff\ufffd]+")
_CLAUSE = re.compile(r"(\d{1,3}(?:\.\d{1,3})+)\.?\s([A-Z][a-z ]|[“\"])?")
_CLAUSE_WORDS = 8  # fewer, with no full stop, are more likely an entry in a list of topics
_ANCHOR_CHARACTERS = 60
_MOST_NAMED = 10
_FIXES = {"formula": "Open the file in a spreadsheet program and save it again."}


class Extract:
    """Collects text in reading order. What is added stands at the current `page` and `place`, with `about`."""

    def __init__(self) -> None:
        self.page: int | None = None
        self.place: str | None = None
        self.about: About = {}
        self.blocks: list[Block] = []
        self.notes: list[str] = []
        self.links: list[LinkedWords] = []
        self._left_out: dict[str, dict[str, None]] = {}
        self._comments: list[tuple[int | None, str, About, str]] = []
        self._has_clauses = False
        self._in_clause = False
        self._parts: list[str] = []
        self._length = 0

    def add(self, kind: Kind, text: Text, level: int = 0, number: str = "") -> Block | None:
        """A heading, paragraph, list item or piece of code, after its automatic number. A line end ends a sentence."""
        runs = self._shown(text)
        said = "".join(run.text for run in runs).replace(HIDDEN, "")
        if kind != "code":
            said = "\n".join(filter(None, map(_readable, said.split("\n"))))
        if not said.strip():
            return None
        number = _readable(number)
        said = f"{number} {said}" if number else said
        if kind in ("prose", "list") and self._starts_clause(said, automatic=bool(number)):
            kind = "prose"
        elif kind != "list" or number[:1].isdecimal():
            self._end_clause()
        block = self._block(kind, said)
        block.level, block.marker_length = level, len(number)
        block.emphasis = _emphasis(runs, said)
        self.links += links_of_runs(runs, said, block.start)
        if kind == "list":
            follows_item = self.blocks and self.blocks[-1].kind == "list" and self.blocks[-1].place == self.place
            block.group = self.blocks[-1].group if follows_item else block.start
        self.blocks.append(block)
        return block

    def close_sections(self) -> None:
        """What comes next stands under none of the headings so far."""
        self.blocks.append(Block("heading", self._length, "", level=0))

    def mark_entry(self, signature: str, depth: int) -> None:
        """What comes next describes this entry of a reference; with no signature, the entry is over."""
        self.blocks.append(entry(self._length, visible(signature), depth))

    def row(self, cells: Sequence[Text]) -> Block:
        """A row's text is written now. The row itself is added by `add_rows`, once its header is known."""
        runs = [self._shown(cell) if cell else [] for cell in cells]
        texts = [_readable("".join(run.text for run in cell)) if cell else "" for cell in runs]
        block = self._block("row", " | ".join(texts).strip() if any(texts) else "")
        block.cells = texts
        start = block.start if texts and texts[0] else block.start - 1  # the space after an empty cell is stripped
        for cell, text in zip(runs, texts, strict=True):
            if text:
                self.links += links_of_runs(cell, text, start)
            start += len(text) + len(" | ")
        block.bold_cells = frozenset(
            column
            for column, cell in enumerate(runs)
            if texts[column] and all(run.style.bold for run in cell if run.text.strip())
        )
        return block

    def add_rows(self, rows: list[Block], *, has_header: bool = False) -> None:
        """Rows whose header must be found, unless the file marks the first as one."""
        self.blocks += find_tables(rows, has_header=has_header)

    def add_table(self, rows: Sequence[Sequence[Text]], *, has_header: bool = False) -> None:
        self.add_rows([self.row(cells) for cells in rows], has_header=has_header)

    def add_comment(self, text: Text, author: str | None = None, on: str = "") -> None:
        """A reviewer's comment. Comments follow the document, labelled, so that none is taken for its own words."""
        if said := written(text).strip():
            label = f"Comment by {shortened(visible(author), _ANCHOR_CHARACTERS)}" if author else "Comment"
            anchor = f" on “{shortened(visible(on), _ANCHOR_CHARACTERS)}”" if on.strip() else ""
            place = ", ".join(filter(None, [self.place, label + anchor]))
            self._comments.append((self.page, place, self.about, f"{label}: {said}"))
            check_count(len(self._comments))

    def leave_out(self, what: str, name: str = "") -> None:
        """Record for the index report that something is passed over, such as "hidden sheets" and one's name."""
        self._left_out.setdefault(what, {})[name] = None

    def add_draft(self, part: Draft) -> None:
        """What another reader made of a part of the file. Its pages become a part of its place."""
        offset = self.write(part.text)
        headers = {id(block.header): block.header for block in part.blocks if block.header}
        for block in [*part.blocks, *headers.values()]:
            block.start += offset
            block.group = None if block.group is None else block.group + offset
            places = [self.place, block.page and f"page {block.page}", block.place]
            block.place, block.page = ", ".join(place for place in places if place) or None, None
            block.about = part.about | self.about | block.about
            block.about.pop("page_label", None)
        self.blocks += part.blocks
        self.links += [link._replace(start=link.start + offset) for link in part.links]
        self.notes += [note for note in part.notes if not UNREAD.search(note)]  # those are counted again
        for what, names in part.left_out.items():
            for name in names:
                self.leave_out(what, name)

    def write(self, text: str) -> int:
        """Append to the document's text, and give the offset."""
        offset = self._length
        self._parts.append(text + "\n\n")
        self._length += len(text) + 2
        check_count(len(self._parts))
        limits.check_text(self._length)
        return offset

    def write_comments(self) -> None:
        """Add the comments gathered so far, under no heading."""
        self.close_sections()
        for page, place, about, comment in self._comments:
            self.page, self.place, self.about = page, place, about
            self.add("prose", comment)
        self._comments.clear()

    def draft(self, title: str | None = None) -> Draft:
        self.write_comments()
        text = "".join(self._parts)
        notes = [*dict.fromkeys(self.notes)]
        for what, times in Counter(UNREAD.findall(text)).most_common(_MOST_NAMED):
            where = "one place" if times == 1 else f"{times:,} places"
            fix = _FIXES.get(what, "Look those up in the file itself.")
            notes.append(f"{unread(what)} marks what could not be read, in {where}. {fix}")
        left_out = {what: list(names) for what, names in self._left_out.items()}
        return Draft(text, self.blocks, has_lines=False, title=title, notes=notes, left_out=left_out, links=self.links)

    def _shown(self, text: Text) -> list[Run]:
        for run in () if isinstance(text, str) else text:
            if (run.style.hidden or run.style.struck) and run.text.strip():
                self.leave_out("hidden text" if run.style.hidden else "struck-out text")
        return shown(text)

    def _starts_clause(self, text: str, automatic: bool) -> bool:
        """Give a paragraph numbered like 2.2 a section of its own, so that it is found and cited by that number."""
        found = _CLAUSE.match(text)
        if not found or not (text[-1] in ".:;" or (automatic and text.count(" ") >= _CLAUSE_WORDS)):
            return False
        # "2.5 Million people came." is no clause, unless others stand before it.
        if not automatic and not (found[2] and (self._has_clauses or found[1].endswith(".1"))):
            return False
        self._has_clauses = self._in_clause = True
        self.mark_entry(f"Clause {found[1]}", 0)
        return True

    def _end_clause(self) -> None:
        if self._in_clause:
            self._in_clause = False
            self.mark_entry("", 0)

    def _block(self, kind: Kind, text: str) -> Block:
        view = text if kind == "code" else text.replace("\n", BREAK)
        return Block(kind, self.write(text), view, page=self.page, place=self.place, about=self.about)


def _readable(line: str) -> str:
    """The line with a mark for each character that only its own font knows, unless that is a bullet or an icon."""
    line = visible(line)
    return line if line.isascii() else _UNKNOWN_CHARACTERS.sub(unread("symbol"), _PRIVATE_BULLET.sub("", line)).strip()


def _emphasis(runs: list[Run], text: str) -> list[Emphasis]:
    styles = ["b" * run.style.bold + "i" * run.style.italic + "c" * run.style.code for run in runs]
    if not any(styles):
        return []
    spans = locate((visible(run.text) for run in runs), text.replace("\n", " "))
    return [Emphasis(start, end, style) for (start, end), style in zip(spans, styles, strict=True) if style]
