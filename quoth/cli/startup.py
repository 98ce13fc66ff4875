"""Starting quickly. Most of one `quoth ask` goes on importing libraries, and these spare part of that work.

Each affects the whole process, so only the command line may call them.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.abc import Loader

# LangGraph needs one small module of each, and their `__init__` imports all the clients of a hosted service.
MOSTLY_UNUSED = ("langsmith.types", "langgraph_sdk")


def skip_httpx_command_line() -> None:
    """httpx imports its own command line, and with it click, pygments and rich, unless that import fails."""
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]


def defer_packages(*names: str) -> None:
    """Run each package's `__init__` only when one of its names is wanted. Its modules can be imported without it."""
    for name in names:
        if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
            package = sys.modules[name] = module_from_spec(spec)
            vars(package)["__getattr__"] = partial(_after_running, package, spec.loader)
            parent, _, own = name.rpartition(".")
            if parent:
                setattr(sys.modules[parent], own, package)


def _after_running(package: ModuleType, loader: "Loader", name: str) -> object:
    if name.startswith("__") and name not in ("__all__", "__version__"):
        raise AttributeError(name)  # the import system and `inspect` look for such names in every module
    del vars(package)["__getattr__"]
    loader.exec_module(package)
    return getattr(package, name)


def defer_pydantic_models() -> None:
    """Build each model on first use, since most are never used. Not for a server: building is not thread-safe."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """Importing makes a great many objects that never die. Searching them for garbage only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
