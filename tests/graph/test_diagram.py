"""The graph draws itself with no web service."""

import io
import socket

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from PIL import Image, ImageColor

from quoth import QuothError
from quoth.graph.diagram import draw
from quoth.graph.pictures import TAKEN_FILL


def colours(png):
    return {colour for _, colour in Image.open(io.BytesIO(png), formats=["PNG"]).getcolors(1 << 20)}


def test_a_notebook_shows_a_png_with_no_connection(make_graph, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It opened a connection."))
    graph = make_graph()
    shown = graph._repr_mimebundle_(include=None, exclude=None)
    assert shown["image/png"] == draw(graph, "png") and "[retrieve]" in shown["text/plain"]
    marked = colours(draw(graph, "png", ["retrieve", "refuse"])) - colours(shown["image/png"])
    assert ImageColor.getrgb(TAKEN_FILL) in marked


def test_an_unknown_form_or_graph_is_an_error(make_graph):
    with pytest.raises(QuothError, match="Choose from: mermaid, ascii, svg, png"):
        draw(make_graph(), "jpeg")
    with pytest.raises(QuothError, match="only quoth's own graph"):
        draw(StateGraph(MessagesState).add_node("quoth", make_graph()).add_edge(START, "quoth").compile())
