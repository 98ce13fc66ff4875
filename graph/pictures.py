"""The graph as a picture: SVG and PNG, from one layout."""

import io
import math
from typing import NamedTuple

from langgraph.graph import END, START

Point = tuple[float, float]

# Only the placing is by hand: the centre of each box.
PLACES = {
    START: (180, 22),
    "retrieve": (180, 88),
    "plan": (180, 176),
    "act": (340, 176),
    "observe": (340, 264),
    "answer": (60, 352),
    "refuse": (230, 352),
    END: (145, 430),
}
BENDS = {("retrieve", "refuse"): (300, 170)}  # a point that an edge curves towards, to pass a box
WIDTH, HEIGHT = 48, 17  # half a box
SIZE = (400, 452)
INK, BOX, LINE, TAKEN_FILL, TAKEN_LINE = "#0f172a", "#64748b", "#94a3b8", "#fde68a", "#b45309"
STYLE = f"""
.node rect{{fill:#fff;stroke:{BOX};stroke-width:1.5}}.node text{{font:14px sans-serif;fill:{INK};text-anchor:middle}}
.edge{{fill:none;stroke:{LINE};stroke-width:1.5}}.edge.conditional{{stroke-dasharray:5 4}}#arrow{{fill:{LINE}}}
.node.taken rect{{fill:{TAKEN_FILL};stroke:{TAKEN_LINE}}}.edge.taken{{stroke:{TAKEN_LINE};stroke-width:2.5}}
"""
_DRAWN_SCALE, _SAVED_SCALE = 4.5, 1.5  # Pillow draws no smooth lines, so a PNG is drawn large and then shrunk


class Edge(NamedTuple):
    """An edge of the graph, and whether the marked turn took it."""

    source: str
    target: str
    conditional: bool
    taken: bool


def label(node: str) -> str:
    """A node's name as it is shown."""
    return node.strip("_")


def as_svg(edges: list[Edge], route: list[str]) -> str:
    """The picture as SVG, with classes for the web page to style."""
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIZE[0]} {SIZE[1]}" role="img" aria-label="The graph">',
        f"<style>{STYLE}</style>",
        '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="9" markerHeight="9" '
        'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0 8 4 0 8z"/></marker>',
    ]
    for edge in edges:
        start, bend, end = (f"{x:.0f} {y:.0f}" for x, y in _curve(edge))
        kind = "edge" + " conditional" * edge.conditional + " taken" * edge.taken
        parts.append(
            f'<path class="{kind}" data-edge="{edge.source} {edge.target}" marker-end="url(#arrow)" '
            f'd="M{start} Q{bend} {end}"/>'
        )
    for node, (x, y) in PLACES.items():
        parts.append(
            f'<g class="node{" taken" * (node in route)}" data-node="{node}">'
            f'<rect x="{x - WIDTH}" y="{y - HEIGHT}" width="{2 * WIDTH}" height="{2 * HEIGHT}" rx="{_radius(node)}"/>'
            f'<text x="{x}" y="{y + 5}">{label(node)}</text></g>'
        )
    return "\n".join([*parts, "</svg>"])


def as_png(edges: list[Edge], route: list[str]) -> bytes:
    """The picture as PNG, in the font that comes with Pillow."""
    from PIL import Image, ImageDraw, ImageFont

    def scaled(*points: Point) -> list[Point]:
        return [(x * _DRAWN_SCALE, y * _DRAWN_SCALE) for x, y in points]

    image = Image.new("RGB", (round(SIZE[0] * _DRAWN_SCALE), round(SIZE[1] * _DRAWN_SCALE)), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14 * _DRAWN_SCALE)
    for edge in edges:
        colour, width = (TAKEN_LINE, 2.5) if edge.taken else (LINE, 1.5)
        points = _along(*_curve(edge))
        for at in range(0, len(points) - 6, 9 if edge.conditional else 1):
            pen.line(scaled(*points[at : at + 6]), colour, round(width * _DRAWN_SCALE))
        pen.polygon(scaled(*_arrowhead(points[-10], points[-1])), colour)
    for node, (x, y) in PLACES.items():
        fill, outline = (TAKEN_FILL, TAKEN_LINE) if node in route else ("white", BOX)
        corners = scaled((x - WIDTH, y - HEIGHT), (x + WIDTH, y + HEIGHT))
        pen.rounded_rectangle(corners, _radius(node) * _DRAWN_SCALE, fill, outline, round(1.5 * _DRAWN_SCALE))
        pen.text(scaled((x, y + 5))[0], label(node), INK, font, anchor="ms")
    image.reduce(round(_DRAWN_SCALE / _SAVED_SCALE)).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def _radius(node: str) -> int:
    return HEIGHT if node in (START, END) else 6


def _curve(edge: Edge) -> tuple[Point, Point, Point]:
    """An edge as a quadratic curve: where it starts, the point that it bends towards, and where it ends."""
    source, target = PLACES[edge.source], PLACES[edge.target]
    bend = BENDS.get((edge.source, edge.target), ((source[0] + target[0]) // 2, (source[1] + target[1]) // 2))
    return _border(source, bend), bend, _border(target, bend)


def _border(centre: Point, towards: Point) -> Point:
    """Where a line from the centre of a box leaves it."""
    dx, dy = towards[0] - centre[0], towards[1] - centre[1]
    scale = 1 / max(abs(dx) / (WIDTH + 2), abs(dy) / (HEIGHT + 2))
    return centre[0] + dx * scale, centre[1] + dy * scale


def _along(start: Point, bend: Point, end: Point) -> list[Point]:
    """Points on the curve, about one unit apart."""
    count = round(math.dist(start, bend) + math.dist(bend, end))

    def at(share: float, axis: int) -> float:
        return (1 - share) ** 2 * start[axis] + 2 * share * (1 - share) * bend[axis] + share**2 * end[axis]

    return [(at(step / count, 0), at(step / count, 1)) for step in range(count + 1)]


def _arrowhead(base: Point, tip: Point) -> list[Point]:
    dx, dy = (tip[1] - base[1]) / 2, (base[0] - tip[0]) / 2
    return [tip, (base[0] + dx, base[1] + dy), (base[0] - dx, base[1] - dy)]
