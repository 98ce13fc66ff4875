"""What `langgraph.json` points at."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

from quoth.graph.build import build_graph
from quoth.graph.compiled import QuothGraph


@cache  # LangGraph's server calls the factory for every request, and the encoders should load once
def make_graph() -> QuothGraph:
    """The graph with no checkpointer, since the server brings its own. It would fill any parameter with a config."""
    # `langgraph dev` fails any file access on its event loop, and building reads the settings files.
    with ThreadPoolExecutor(1) as worker:
        return worker.submit(build_graph, checkpointer=None).result()
