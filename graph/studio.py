"""What `langgraph.json` points at."""

from functools import cache

from quoth.graph.build import build_graph
from quoth.graph.compiled import QuothGraph


@cache  # LangGraph's server calls the factory for every request, and the encoders should load once
def make_graph() -> QuothGraph:
    """The graph with no checkpointer, since the server brings its own. It would fill any parameter with a config."""
    return build_graph(checkpointer=None)
