"""From a PDF's lines to its headings, paragraphs, lists and tables."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from quoth.documents.cutting.sentences import split_sentences
from quoth.documents.formats.pdf.fragments import RIGHT_TO_LEFT
from quoth.documents.formats.pdf.hyphens import Vocabulary
from quoth.documents.formats.pdf.page import Line, Word, size_of, step_between, text_of, words_of
from quoth.documents.formats.pdf.tables import RowOfCells, table_at
from quoth.documents.structure.blocks import Kind
from quoth.documents.structure.inline import locate
from quoth.documents.structure.numbering import list_markers

_HEADING_SIZE = 1.15  # times the body's
_HEADING_CHARACTERS = 150
_LABEL_CHARACTERS = 50
_LEAD_WORDS = 6  # more before a colon are a sentence, not a heading
_FINISHED = re.compile(r"""[.!?:。！？।]["'”’)\]⁰¹²³⁴-⁹]{0,6}$""")
_FIGURE = re.compile(r"[-+−~<>]?[$€£¥]?\d[\d.,/ ]*+(?:%|[xkKmMB+]|bn|million|billion|thousand|€)?\+?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|chart|diagram|plate) ?\d", re.IGNORECASE)
_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? [A-Z]|\([ivx]{2,4}\) |[☐☒☑\ue000-\uf8ff] ")
_AMOUNT = re.compile(r"[$€£¥] ?\d")


@dataclass
class Part:
    """A heading, paragraph, list item or table on a page."""

    kind: Kind
    text: str = ""
    lines: list[Line] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    level: int = 0
    rows: list[RowOfCells] = field(default_factory=list)


class Typesetting:
    """What the whole document shows of how it was set: its body size, its line spacing and its words."""

    def __init__(self, pages: list[list[Line]]) -> None:
        sizes = Counter[float]()
        for line in (line for page in pages for line in page):
            sizes[round(size_of(line), 1)] += len(text_of(line))
        self._body = max(sizes, key=sizes.__getitem__, default=10.0)
        self._heading_sizes = sorted({round(size) for size in sizes}, reverse=True)
        pairs = [pair for page in pages for pair in pairwise(page)]
        steps = Counter(round(step_between(*pair), 1) for pair in pairs if _starts_small(pair[1]))
        self._spacing = next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.6), 1.3)
        self.vocabulary = Vocabulary("\n".join(text_of(line) for page in pages for line in page))

    def parts(self, lines: list[Line]) -> list[Part]:
        """The headings, paragraphs, list items and tables that one page's lines make."""
        markers = list_markers([text_of(line) for line in lines])
        items = {at for at, marker in enumerate(markers) if marker}
        parts: list[Part] = []
        at = 0
        while at < len(lines):
            rows, end = table_at(lines, at)
            if rows:
                parts += self._table(rows)
            else:
                end = at + 1
                while end < len(lines) and end not in items and self._continues(lines, end, at, at in items):
                    end += 1
                parts.append(self._paragraph(lines[at:end], markers[at]))
            at = end
        self._find_headings(parts, lines)
        return self._figures_labelled(parts)

    def carry_over(self, page: list[Part], following: list[Part]) -> None:
        """Finish a sentence that runs over the page on the page where it starts."""
        page = [part for part in page if part.rows or size_of(part.lines[0]) >= 0.9 * self._body]  # not footnotes
        if not page or not following or page[-1].kind not in ("prose", "list") or following[0].kind != "prose":
            return
        last, first = page[-1], following[0]
        if (
            _FINISHED.search(last.text)
            or not first.text
            or not (first.text[0].islower() or self._is_cut_off(last, first))
        ):
            return
        end = next((sentence["end"] for sentence in split_sentences(first.text)), 0)
        *earlier, unfinished = last.text.split("\n")
        last.text = "\n".join([*earlier, self.vocabulary.joined(f"{unfinished}\n{first.text[:end]}")])
        moved = sum(start < end for start, _ in locate((word.text.rstrip("-") for word in first.words), first.text))
        last.words, first.words, first.text = last.words + first.words[:moved], first.words[moved:], first.text[end:]

    def _is_cut_off(self, last: Part, first: Part) -> bool:
        """Whether a paragraph stops only because the page does, before a name or a figure."""
        line, size = last.lines[-1], size_of(last.lines[-1])
        if abs(size - size_of(first.lines[0])) > 0.05 * size or len(line) > 1 or _CLAUSE.match(first.text):
            return False
        if re.search(
            r"(?:[-,]|\b(?:the|an?|of|to|in|on|at|by|for|with|from|and|or|is|are|was|were|than))$", last.text[-9:]
        ):
            return True
        widest = max(each[-1].right for each in last.lines + first.lines)
        full = widest - line[-1].right < (len(first.text.split()[0]) + 2) * size * 0.6
        return full and len(text_of(line)) > _LABEL_CHARACTERS and bool(re.search(r"[.!?](?:\s|$)", first.text))

    def _continues(self, lines: list[Line], at: int, first: int, in_item: bool) -> bool:
        above, line = lines[at - 1], lines[at]
        size, step, finished = size_of(line), step_between(above, line), _FINISHED.search(text_of(above))
        if abs(size - size_of(above)) > 0.12 * size or line[0].turn != above[0].turn or table_at(lines, at)[0]:
            return False
        if _stands_out(above) and not _stands_out(line) and not _starts_small(line):
            return False
        if _CLAUSE.match(text_of(line)) and (finished or _stands_out(line) or not text_of(line)[0].isdigit()):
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
        listed = marker or (_CLAUSE.match(text) and not text[0].isdigit())
        return Part("list" if listed else "prose", text, lines, words_of(lines))

    def _table(self, rows: list[RowOfCells]) -> list[Part]:
        """A table, unless it is a row of large figures with a label over or under each."""
        large = [all(cell and self._is_large_figure(cell) for cell in row) for row in rows]
        if len(rows) != 2 or large[0] == large[1]:
            return [Part("row", rows=rows)]
        tiles = [[cell for cell in tile if cell] for tile in zip(*rows, strict=True)]
        return [Part("prose", " ".join(map(text_of, tile)), tile, words_of(tile)) for tile in tiles]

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
            stands_out = size >= _HEADING_SIZE * self._body or (
                size >= 0.95 * self._body and all(map(_stands_out, part.lines))
            )
            is_label = _FIGURE.fullmatch(part.text) and not _YEAR.fullmatch(part.text)
            if (
                not stands_out
                or len(first) > 1 + first[0].text[0].isdigit()
                or is_label
                or _CAPTION.match(part.text)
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
                part.level = 1 + introduces + sum(other > round(size) for other in self._heading_sizes)

    def _figures_labelled(self, parts: list[Part]) -> list[Part]:
        """Join each large figure to the short line nearest above or below it, which says what it counts."""
        for at, figure in enumerate(parts):
            if len(figure.lines) != 1 or not self._is_large_figure(figure.lines[0]):
                continue
            [line] = figure.lines
            gaps = {}
            for other in (at - 1, at + 1):
                label = parts[other] if 0 <= other < len(parts) else figure
                if label.lines and 0 < len(label.text) <= _LABEL_CHARACTERS and not _FIGURE.match(label.text):
                    upper, lower = (label.lines[-1], line) if other < at else (line, label.lines[0])
                    gaps[other] = lower[0].baseline - 0.75 * size_of(lower) - upper[0].baseline
            near = [other for other, gap in gaps.items() if -size_of(line) < gap < 1.5 * size_of(line)]
            if near:
                first, second = (parts[index] for index in sorted([at, min(near, key=gaps.__getitem__)]))
                first.kind, first.text = "prose", f"{first.text} {second.text}".replace("\n", " ")
                first.words, second.text = first.words + second.words, ""
        return [part for part in parts if part.text or part.rows]


def _stands_out(line: Line) -> bool:
    """Whether the line is bold, or underlined without being a link."""
    return all(each.bold or (each.underlined and not re.search(r"\w[.@/]\w", each.text)) for each in line)


def _starts_small(line: Line) -> bool:
    return line[0].text[0].islower()
