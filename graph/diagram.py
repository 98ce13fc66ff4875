"""Drawing the compiled graph, offline. The nodes and edges are read from it, so a drawing cannot go stale."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any, Literal, get_args, overload

from langgraph.graph import END, START
from langgraph.graph.state import CompiledStateGraph

from quoth.errors import QuothError
from quoth.graph.pictures import PLACES, Edge, as_png, as_svg, label

TextForm = Literal["mermaid", "ascii", "svg"]
FORMS = (*get_args(TextForm), "png")
Drawable = CompiledStateGraph[Any, Any, Any, Any]


@overload
def draw(graph: Drawable, form: TextForm = "mermaid", path: Sequence[str] = ()) -> str: ...
@overload
def draw(graph: Drawable, form: Literal["png"], path: Sequence[str] = ()) -> bytes: ...
def draw(graph: Drawable, form: str = "mermaid", path: Sequence[str] = ()) -> str | bytes:
    """The graph as text, or as the bytes of a PNG. `path`, the nodes that a turn went through, is marked."""
    if form not in FORMS:
        raise QuothError(f"Cannot draw the graph as {form!r}. Choose from: {', '.join(FORMS)}.")
    drawable = graph.get_graph()
    if drawable.nodes.keys() != PLACES.keys():
        raise QuothError("This draws only quoth's own graph. For another, use its get_graph().draw_mermaid().")
    route = [START, *path, END] if path else []
    edges = [Edge(e.source, e.target, e.conditional, (e.source, e.target) in pairwise(route)) for e in drawable.edges]
    edges.sort(key=lambda edge: (list(PLACES).index(edge.source), list(PLACES).index(edge.target)))
    if form == "png":
        return as_png(edges, route)
    return {"mermaid": _mermaid, "ascii": _ascii, "svg": as_svg}[form](edges, route)


def _mermaid(edges: list[Edge], route: list[str]) -> str:
    def name(node: str) -> str:
        return f"{node}([{label(node)}])" if node in (START, END) else node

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
        box = f"[{label(source)}]"
        for edge in leaving:
            arrow = "====>" if edge.taken else "- - >" if edge.conditional else "---->"
            lines.append(f"{box:>10} +{arrow} [{label(edge.target)}]")
            box = ""
        lines.append("")
    return "\n".join([*lines, "path: " + " > ".join(route[1:-1])] if route else lines[:-1])
