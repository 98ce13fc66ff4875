"""Ask a folder of documents a question; get the sentences that answer it, or a refusal that says why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from quoth.checking.records import Check
    from quoth.checking.run import check
    from quoth.errors import QuothError
    from quoth.evals.run import evaluate
    from quoth.graph.as_tool import as_tool
    from quoth.graph.build import build_graph
    from quoth.grids.records import Grid
    from quoth.grids.run import grid
    from quoth.records import Result
    from quoth.threads.threads import Threads

__all__ = ["Check", "Grid", "QuothError", "Result", "Threads", "as_tool", "build_graph", "check", "evaluate", "grid"]
__version__ = "0.1.0"

# Exported lazily: LangGraph takes a second to import, and `quoth --help` needs none of it.
_MODULES = {
    "Check": "quoth.checking.records",
    "Grid": "quoth.grids.records",
    "QuothError": "quoth.errors",
    "Result": "quoth.records",
    "Threads": "quoth.threads.threads",
    "as_tool": "quoth.graph.as_tool",
    "build_graph": "quoth.graph.build",
    "check": "quoth.checking.run",
    "evaluate": "quoth.evals.run",
    "grid": "quoth.grids.run",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'quoth' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
