"""From a PDF's lines to its headings, paragraphs, lists and tables."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from quoth.documents.blocks import Kind
from quoth.documents.pdf_layout import Line, size_of, step_between, text_of
from quoth.documents.pdf_tables import table_at
from quoth.documents.sentences import split_sentences, visible
from quoth.documents.text import BULLET

_HEADING_SIZE = 1.15  # times the body's
_HEADING_CHARACTERS = 150
_FINISHED = re.compile(r"""[.!?:。！？।]["'”’)\]]*$""")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-\xad‐]\n([^\W\d_]+)")
_KEEPS_HYPHEN = frozenset({"self", "well", "non", "half", "cross", "third", "long", "short", "full", "high", "low"})


@dataclass
class Part:
    """A heading, paragraph, list item or table on a page."""

    kind: Kind
    text: str = ""
    level: int = 0
    small: bool = False  # set in small type, like a footnote
    rows: list[list[str]] = field(default_factory=list)


class Typesetting:
    """What the whole document shows of how it was set: its body size, its line spacing and its words."""

    def __init__(self, pages: list[list[Line]]) -> None:
        sizes = Counter[float]()
        for line in (line for page in pages for line in page):
            sizes[round(size_of(line), 1)] += len(text_of(line))
        self._body = max(sizes, key=sizes.__getitem__, default=10.0)
        self._heading_sizes = sorted({round(size) for size in sizes}, reverse=True)
        pairs = [pair for page in pages for pair in pairwise(page)]
        steps = Counter(round(step_between(*pair), 1) for pair in pairs if text_of(pair[1])[0].islower())
        self._spacing = next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.6), 1.3)
        text = _BROKEN_WORD.sub(" ", "\n".join(text_of(line) for page in pages for line in page))
        self._words = set(_WORD.findall(text.lower()))

    def parts(self, lines: list[Line]) -> list[Part]:
        """One page."""
        parts: list[Part] = []
        at = 0
        while at < len(lines):
            rows, end = table_at(lines, at)
            if rows:
                parts.append(Part("row", rows=rows))
            else:
                end = at + 1
                while end < len(lines) and self._continues(lines, end, at) and not table_at(lines, end)[0]:
                    end += 1
                parts.append(self._paragraph(lines[at:end]))
            at = end
        return parts

    def carry_over(self, page: list[Part], following: list[Part]) -> None:
        """Finish a sentence that runs over the page on the page where it starts."""
        page = [part for part in page if not part.small]
        if not page or not following or page[-1].kind not in ("prose", "list") or following[0].kind != "prose":
            return
        last, first = page[-1], following[0]
        if visible(first.text)[:1].islower() and not _FINISHED.search(last.text):
            end = split_sentences(first.text)[0]["end"]
            *earlier, unfinished = last.text.split("\n")
            last.text = "\n".join([*earlier, self._joined(f"{unfinished}\n{first.text[:end]}")])
            first.text = first.text[end:]

    def _continues(self, lines: list[Line], at: int, first: int) -> bool:
        above, line = lines[at - 1], lines[at]
        size, step, finished = size_of(line), step_between(above, line), _FINISHED.search(text_of(above))
        if abs(size - size_of(above)) > 0.12 * size or BULLET.match(text_of(line)):
            return False
        if _is_bold(above) and not _is_bold(line) and not text_of(line)[0].islower():
            return False
        if step < 0:  # the top of the next column
            return not finished
        shift = (line[0].left - above[0].left) / size
        in_item = BULLET.match(text_of(lines[first]))
        starts_anew = finished and (shift < -0.5 or (at == first + 1 and shift < 0.3) if in_item else shift > 0.8)
        return step < 1.22 * self._spacing and not (starts_anew and not text_of(line)[0].islower())

    def _paragraph(self, lines: list[Line]) -> Part:
        size = size_of(lines[0])
        width = max(line[-1].right - line[0].left for line in lines)
        runs = [text_of(lines[0])]
        for above, line in pairwise(lines):
            text = text_of(line)
            room = width - (above[-1].right - above[0].left)
            stops_short = room > (len(text.split()[0]) + 6) * size * 0.6 or width < 14 * size
            if stops_short and not text[0].islower() and not runs[-1].endswith(("-", ",")):
                runs.append(text)
            else:
                runs[-1] += "\n" + text
        text = "\n".join(map(self._joined, runs))
        stands_out = size >= _HEADING_SIZE * self._body or (size >= self._body - 0.1 and all(map(_is_bold, lines)))
        if stands_out and len(text) <= _HEADING_CHARACTERS and not text.endswith((".", ":", ",")):
            larger = sum(other > round(size) for other in self._heading_sizes)
            return Part("heading", text.replace("\n", " "), level=1 + larger)
        if bullet := BULLET.match(text):
            return Part("list", text if bullet[1][0].isalnum() else text[bullet.end() :])
        return Part("prose", text, small=size < 0.9 * self._body)

    def _joined(self, wrapped: str) -> str:
        return visible(_BROKEN_WORD.sub(self._mended, wrapped).replace("-\n", "-"))

    def _mended(self, broken: re.Match[str]) -> str:
        """A hyphen at a line's end stays if the document's own words suggest that it belongs to the word."""
        head, tail = broken[1].lower(), broken[2].lower()
        both_words = min(len(head), len(tail)) > 3 and {head, tail} <= self._words
        compound = f"{head}-{tail}" in self._words or head in _KEEPS_HYPHEN or both_words
        new_capital = broken[2][0].isupper() and not broken[1].isupper()
        keep = new_capital or (compound and head + tail not in self._words and not re.match(r"(?:er|est|ly)$", tail))
        return f"{broken[1]}-{broken[2]}" if keep else broken[1] + broken[2]


def _is_bold(line: Line) -> bool:
    return all(fragment.bold for fragment in line)
