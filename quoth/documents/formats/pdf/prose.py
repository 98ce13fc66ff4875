"""From a PDF's lines to its headings, paragraphs, lists and tables."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from quoth.documents.formats.pdf.fragments import RIGHT_TO_LEFT
from quoth.documents.formats.pdf.hyphens import Vocabulary
from quoth.documents.formats.pdf.layout import markers_joined
from quoth.documents.formats.pdf.page import Line, Table, Word, lines_of, size_of, step_between, text_of, words_of
from quoth.documents.formats.pdf.tables import table_at
from quoth.documents.structure.blocks import Kind
from quoth.documents.structure.numbering import list_markers

_HEADING_SIZE = 1.15  # times the body's
_HEADING_CHARACTERS = 150
_LABEL_CHARACTERS = 50
_CELL_WORDS = 70
_LEAD_WORDS = 6  # more before a colon are a sentence, not a heading
FINISHED = re.compile(r"""[.!?:。！？।]["'”’)\]⁰¹²³⁴-⁹]{0,6}$""")
_FIGURE = re.compile(r"[-+−~<>]?(?:[A-Z]{0,3}[$€£¥₹] ?)?\d[\d.,/ ]*+(?:%|[xkKmMB+€]|[a-z]{2,10})?\+?")
_HEADING_TAG = re.compile(r"H\d?|Title")
_YEAR = re.compile(r"(?:19|20)\d\d")
CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|chart|diagram|plate) ?\d", re.IGNORECASE)
CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? [A-Z]|\([ivx]{2,4}\) |[☐☒☑\ue000-\uf8ff] ")
_REFERS_ON = re.compile(r" (?:sub-?)?(?:paragraph|section|clause|article)s?$")  # so "(a)" next is no marker
_AMOUNT = re.compile(r"[$€£¥₹] ?\d")


@dataclass
class Part:
    """A heading, paragraph, list item or table on a page."""

    kind: Kind
    text: str = ""
    lines: list[Line] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    level: int = 0
    table: Table | None = None
    is_aside: bool = False  # the labels of a chart


class Typesetting:
    """What the whole document shows of how it was set: its body size, its line spacing and its words."""

    def __init__(self, pages: list[list[Line]]) -> None:
        sizes = Counter[float]()
        every = [line for page in pages for whole in page for line in _with_cells(whole)]
        for line in every:
            sizes[round(size_of(line), 1)] += len(text_of(line))
        self._body = max(sizes, key=sizes.__getitem__, default=10.0)
        self._heading_sizes = sorted({round(size) for size in sizes}, reverse=True)
        pairs = [pair for page in pages for pair in pairwise(page)]
        steps = Counter(round(step_between(*pair), 1) for pair in pairs if _starts_small(pair[1]))
        self._spacing = next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.6), 1.3)
        self.vocabulary = Vocabulary("\n".join(map(text_of, every)))

    def parts(self, lines: list[Line]) -> list[Part]:
        """The headings, paragraphs, list items and tables that one page's lines make."""
        markers = list_markers([text_of(line) for line in lines])
        for at, above in enumerate(lines[:-1], 1):
            marker = markers[at]
            if marker and _REFERS_ON.search(text_of(above)) and text_of(lines[at])[marker.end() :][:1].islower():
                markers[at] = None
        items = {at for at, marker in enumerate(markers) if marker}
        parts: list[Part] = []
        at = 0
        while at < len(lines):
            table, end = table_at(lines, at)
            if table:
                parts += self._table(table)
            else:
                end = at + 1
                while end < len(lines) and end not in items and self._continues(lines, end, at, at in items):
                    end += 1
                parts.append(self._paragraph(lines[at:end], markers[at]))
            at = end
        self._find_headings(parts, lines)
        return self._figures_labelled(parts)

    def _continues(self, lines: list[Line], at: int, first: int, in_item: bool) -> bool:
        above, line = lines[at - 1], lines[at]
        size, step, finished = size_of(line), step_between(above, line), FINISHED.search(text_of(above))
        runs_on = not finished and _starts_small(line) and len(above) == 1 and len(text_of(above)) > _LABEL_CHARACTERS
        if line[0].turn != above[0].turn or line[0].table or (not runs_on and table_at(lines, at)[0]):
            return False
        if (tag := line[0].tag) and above[-1].tag:
            if tag == above[-1].tag and not tag.place:
                return True
            # Some programs tag each line as a paragraph, so the text must bear the break out.
            if finished or tag.role == "LI" or any(map(_HEADING_TAG.fullmatch, (tag.role, above[-1].tag.role))):
                return False
        if not _are_set_alike(above, line):
            return False
        if _stands_out(above) and not _stands_out(line) and not _starts_small(line):
            return False
        if CLAUSE.match(text_of(line)) and (finished or _stands_out(line) or not text_of(line)[0].isdigit()):
            return False
        if step < 0:  # the top of the next column, unless it is a note in the margin or a caption
            return not finished and len(text_of(above)) > 20 and (at > first + 1 or _starts_small(line))
        if line[0].left > above[-1].right or line[-1].right < above[0].left:
            return False
        shift = 0 if RIGHT_TO_LEFT.search(text_of(line)) else (line[0].left - above[0].left) / size
        starts_anew = finished and (shift < -0.5 or (at == first + 1 and shift < 0.3) if in_item else shift > 0.8)
        return step < 1.22 * self._spacing and not (starts_anew and not text_of(line)[0].islower())

    def _paragraph(self, lines: list[Line], marker: re.Match[str] | None) -> Part:
        size = size_of(lines[0])
        width = max(line[-1].right - line[0].left for line in lines)
        runs = [[text_of(lines[0])]]
        for above, line in pairwise(lines):
            text = text_of(line)
            room = width - (above[-1].right - above[0].left)
            stops_short = room > (len(text.split()[0]) + 6) * size * 0.6 or width < 14 * size or len(above) > 1
            if stops_short and not text[0].islower() and not runs[-1][-1].endswith(("-", ",")):
                runs.append([text])
            else:
                runs[-1].append(text)
        text = "\n".join(self.vocabulary.joined("\n".join(run)) for run in runs)
        if marker and not (marker[2] or marker[3]):
            text = text[marker.end() :]
        is_tagged_item = lines[0][0].tag and lines[0][0].tag.role == "LI"
        listed = marker or is_tagged_item or (CLAUSE.match(text) and not text[0].isdigit())
        return Part("list" if listed else "prose", text, lines, words_of(lines))

    def _table(self, table: Table) -> list[Part]:
        """A table, unless it only sets paragraphs beside their titles, or large figures over or under their labels."""
        rows = [row.cells for row in table.rows]
        if len(rows[0]) == 2 and any(len(text_of(cell).split()) > _CELL_WORDS for row in rows for cell in row):
            return [part for row in rows for cell in row for part in self._paragraphs(lines_of(markers_joined(cell)))]
        large = [all(cell and self._is_large_figure(cell) for cell in row) for row in rows]
        if len(rows) != 2 or large[0] == large[1]:
            return [Part("row", table=table)]
        tiles = [[cell for cell in tile if cell] for tile in zip(*rows, strict=True)]
        return [Part("prose", " ".join(map(text_of, tile)), tile, words_of(tile)) for tile in tiles]

    def _paragraphs(self, lines: list[Line]) -> list[Part]:
        """The paragraphs of a cell. Gaps within its lines make no table."""
        return self.parts(
            [
                [line[0]._replace(text=text_of(line), right=line[-1].right, words=tuple(words_of([line])))]
                for line in lines
            ]
        )

    def _is_large_figure(self, line: Line) -> bool:
        text = text_of(line)
        return (
            size_of(line) >= _HEADING_SIZE * self._body and bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)
        )

    def _find_headings(self, parts: list[Part], lines: list[Line]) -> None:
        """A heading stands out, and stands where text starts or in the middle, which a label in a figure does not."""
        if not lines:
            return
        left, right = min(line[0].left for line in lines), max(line[-1].right for line in lines)
        margins = {left} | {line[0].left for line in lines if len(text_of(line)) > 30 or len(line) > 1}
        for part in (part for part in parts if part.lines and len(part.text) <= _HEADING_CHARACTERS):
            first, size = part.lines[0], size_of(part.lines[0])
            if first[0].tag and _HEADING_TAG.fullmatch(first[0].tag.role) and not _FIGURE.fullmatch(part.text):
                part.kind, part.text, part.level = "heading", part.text.replace("\n", " "), self._level(size)
                continue
            stands_out = size >= _HEADING_SIZE * self._body or (
                size >= 0.95 * self._body and all(map(_stands_out, part.lines))
            )
            is_label = _FIGURE.fullmatch(part.text) and not _YEAR.fullmatch(part.text)
            if (
                not stands_out
                or len(first) > 1 + first[0].text[0].isdigit()
                or is_label
                or CAPTION.match(part.text)
                or _AMOUNT.search(part.text)
            ):
                continue
            introduces = part.text.endswith(":")
            is_sentence = introduces and part.text.count(" ") > _LEAD_WORDS
            centred = abs(first[0].left + first[-1].right - left - right) < 0.2 * (right - left)
            in_place = centred or part is parts[0] or bool(RIGHT_TO_LEFT.search(part.text))
            in_place = in_place or any(abs(first[0].left - margin) < 2 * size for margin in margins)
            if in_place and not first[0].turn and not part.text.endswith((".", ",")) and not is_sentence:
                part.kind, part.text = "heading", part.text.replace("\n", " ")
                part.level = self._level(size) + 1 if introduces else self._level(size)

    def _level(self, size: float) -> int:
        return 1 + sum(other > round(size) for other in self._heading_sizes)

    def _figures_labelled(self, parts: list[Part]) -> list[Part]:
        """Join each large figure to the short lines just above and below it, which say what it counts."""
        figures = {at for at, part in enumerate(parts) if len(part.lines) == 1 and self._is_large_figure(part.lines[0])}
        labels: dict[int, list[int]] = {}
        for at, label in enumerate(parts):
            if label.lines and 0 < len(label.text) <= _LABEL_CHARACTERS and not _FIGURE.fullmatch(label.text):
                gaps = {each: _gap(parts[min(at, each)], parts[max(at, each)]) for each in figures & {at - 1, at + 1}}
                near = [each for each, gap in gaps.items() if -1 < gap / size_of(parts[each].lines[0]) < 1.5]
                if near:
                    labels.setdefault(min(near, key=gaps.__getitem__), []).append(at)
        for at, own in labels.items():
            # A heading in larger type than the label that the figure has already is no part of it.
            smallest = min(size_of(parts[each].lines[0]) for each in own)
            own = [each for each in own if size_of(parts[each].lines[0]) < 1.3 * smallest]
            first, *others = (parts[each] for each in sorted([at, *own]))
            first.kind, first.text = "prose", " ".join(part.text for part in (first, *others)).replace("\n", " ")
            for part in others:
                first.words, part.text = first.words + part.words, ""
        return [part for part in parts if part.text or part.table]


def _with_cells(line: Line) -> list[Line]:
    """The line, or the lines in the cells of the table that it stands for."""
    table = line[0].table
    return [[each] for row in table.rows for cell in row.cells for each in cell] if table else [line]


def _gap(upper: Part, lower: Part) -> float:
    return lower.lines[0][0].baseline - 0.75 * size_of(lower.lines[0]) - upper.lines[-1][0].baseline


def _are_set_alike(above: Line, line: Line) -> bool:
    """Whether two lines have one size, on the whole or where they meet, as around a phrase in small capitals."""
    sizes = [(size_of(above), size_of(line))]
    if above[-1].words and line[0].words and len(text_of(above)) > 20:
        sizes.append((above[-1].words[-1].size, line[0].words[0].size))
    return any(abs(upper - lower) <= 0.12 * lower for upper, lower in sizes)


def _stands_out(line: Line) -> bool:
    """Whether the line is bold, or underlined without being a link."""
    return all(each.bold or (each.underlined and not re.search(r"\w[.@/]\w", each.text)) for each in line)


def _starts_small(line: Line) -> bool:
    return line[0].text[0].islower()
