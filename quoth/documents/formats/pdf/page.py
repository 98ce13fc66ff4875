"""What stands on one page. Lengths are in points, from the top left of the page as it is shown."""

from typing import Literal, NamedTuple

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Word(NamedTuple):
    """Characters on one baseline, with no space among them. Its place is given with the page turned to read it."""

    text: str
    turn: int  # degrees
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    box: Box  # on the page as it is shown
    joined: bool = False  # no space parts it from the word before
    tag: int = -1  # its position in the page's tags
    link: str = ""  # the address that it leads to


class Place(NamedTuple):
    """Where a table's cell starts, and how many rows and columns it covers."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Tag(NamedTuple):
    """A paragraph, heading or cell, as a tagged PDF declares it."""

    number: int  # in reading order
    role: str  # such as "P", "H2" or "TD"
    table: int = 0  # counts the page's tables from 1
    place: Place | None = None


class Fragment(NamedTuple):
    """Words that stand side by side: a line of a column, or of a table's cell."""

    turn: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    text: str
    order: float  # in which it was drawn
    words: tuple[Word, ...]  # each as it is written in `text`
    band: int = 0  # the height of the nearest ruled line above it
    floor: int = 0  # and of the nearest below
    underlined: bool = False
    tag: Tag | None = None
    table: "Table | None" = None  # the whole table that it stands for


class Page(NamedTuple):
    width: float
    height: float
    label: str
    words: list[Word]  # in the order drawn
    fields: list[Word]  # a form's values, and text typed over the page
    comments: list[tuple[str, str]]  # author and text
    rules: list[Box]  # level and upright lines
    pictures: list[Box]
    drawings: int
    left_out: list[str]
    tags: list[Tag]
    recognised: bool  # its words are an invisible layer over a scan


Line = list[Fragment]  # in reading order


class Row(NamedTuple):
    cells: list[Line]
    is_section: bool = False  # it is a title for the rows under it


class Table(NamedTuple):
    rows: list[Row]
    header: Literal["declared", "possible", "none"] = "possible"
    is_drawn: bool = True  # its cells are ruled or tagged, and not inferred from where words stand


def text_of(line: Line) -> str:
    return " ".join(fragment.text for fragment in line)


def size_of(line: Line) -> float:
    return max(line, key=lambda fragment: len(fragment.text)).size


def words_of(lines: list[Line]) -> list[Word]:
    return [word for line in lines for fragment in line for word in fragment.words]


def step_between(above: Line, line: Line) -> float:
    """How far a line stands below another, in font sizes."""
    return (line[0].baseline - above[0].baseline) / size_of(line)


def lines_of(fragments: list[Fragment]) -> list[Line]:
    """Top to bottom, straight across any columns."""
    lines: list[Line] = []
    for fragment in sorted(fragments, key=lambda each: (each.turn, each.baseline)):
        first = lines[-1][0] if lines else None
        is_level = first and first.turn == fragment.turn and fragment.baseline - first.baseline < 0.5 * fragment.size
        if first and is_level and not first.table and not fragment.table:
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return [sorted(line, key=lambda each: each.left) for line in lines]
