"""Drawing the compiled graph, offline. The nodes and edges are read from it, so a drawing cannot go stale."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple

from langgraph.graph import END, START
from langgraph.graph.state import CompiledStateGraph

Format = Literal["mermaid", "ascii", "svg"]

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
STYLE = """
.node rect{fill:#fff;stroke:#64748b;stroke-width:1.5}.node text{font:14px sans-serif;fill:#0f172a;text-anchor:middle}
.edge{fill:none;stroke:#94a3b8;stroke-width:1.5}.edge.conditional{stroke-dasharray:5 4}#arrow{fill:#94a3b8}
.node.taken rect{fill:#fde68a;stroke:#b45309}.edge.taken{stroke:#b45309;stroke-width:2.5}
"""


class Edge(NamedTuple):
    source: str
    target: str
    conditional: bool
    taken: bool


def draw(graph: CompiledStateGraph[Any, Any, Any, Any], form: Format = "mermaid", path: Sequence[str] = ()) -> str:
    """The graph as text. `path`, the nodes that a turn went through, is marked."""
    drawable = graph.get_graph()
    route = [START, *path, END] if path else []
    edges = [Edge(e.source, e.target, e.conditional, (e.source, e.target) in pairwise(route)) for e in drawable.edges]
    edges.sort(key=lambda edge: (list(PLACES).index(edge.source), list(PLACES).index(edge.target)))
    if form == "ascii":
        return _ascii(edges, route)
    return _svg(list(drawable.nodes), edges, route) if form == "svg" else _mermaid(edges, route)


def _label(node: str) -> str:
    return node.strip("_")


def _mermaid(edges: list[Edge], route: list[str]) -> str:
    def name(node: str) -> str:
        return f"{node}([{_label(node)}])" if node in (START, END) else node

    lines = ["flowchart LR"]
    for edge in edges:
        arrow = "==>" if edge.taken else "-.->" if edge.conditional else "-->"
        lines.append(f"    {name(edge.source)} {arrow} {name(edge.target)}")
    if route:
        lines.append("    classDef taken fill:#fde68a,stroke:#b45309,color:#000")
        lines.append(f"    class {','.join(dict.fromkeys(route))} taken")
    return "\n".join(lines)


def _ascii(edges: list[Edge], route: list[str]) -> str:
    # One row for each edge. LangChain's own ASCII drawing has no arrowheads, which a loop needs.
    lines = []
    for source, leaving in groupby(edges, key=lambda edge: edge.source):
        box = f"[{_label(source)}]"
        for edge in leaving:
            arrow = "====>" if edge.taken else "- - >" if edge.conditional else "---->"
            lines.append(f"{box:>10} +{arrow} [{_label(edge.target)}]")
            box = ""
        lines.append("")
    return "\n".join([*lines, "path: " + " > ".join(route[1:-1])] if route else lines[:-1])


def _svg(nodes: list[str], edges: list[Edge], route: list[str]) -> str:
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 452" role="img" aria-label="The graph">',
        f"<style>{STYLE}</style>",
        '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="9" markerHeight="9" '
        'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0 8 4 0 8z"/></marker>',
    ]
    for edge in edges:
        source, target = PLACES[edge.source], PLACES[edge.target]
        bend = BENDS.get((edge.source, edge.target), ((source[0] + target[0]) // 2, (source[1] + target[1]) // 2))
        kind = "edge" + " conditional" * edge.conditional + " taken" * edge.taken
        parts.append(
            f'<path class="{kind}" data-edge="{edge.source} {edge.target}" marker-end="url(#arrow)" '
            f'd="M{_border(source, bend)} Q{bend[0]} {bend[1]} {_border(target, bend)}"/>'
        )
    for node in nodes:
        x, y = PLACES[node]
        radius = HEIGHT if node in (START, END) else 6
        parts.append(
            f'<g class="node{" taken" * (node in route)}" data-node="{node}">'
            f'<rect x="{x - WIDTH}" y="{y - HEIGHT}" width="{2 * WIDTH}" height="{2 * HEIGHT}" rx="{radius}"/>'
            f'<text x="{x}" y="{y + 5}">{_label(node)}</text></g>'
        )
    return "\n".join([*parts, "</svg>"])


def _border(centre: tuple[int, int], towards: tuple[int, int]) -> str:
    """Where a line from the centre of a box leaves it."""
    dx, dy = towards[0] - centre[0], towards[1] - centre[1]
    scale = 1 / max(abs(dx) / (WIDTH + 2), abs(dy) / (HEIGHT + 2))
    return f"{centre[0] + dx * scale:.0f} {centre[1] + dy * scale:.0f}"
