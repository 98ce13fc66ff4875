"""Starting quickly. Most of one `quoth ask` goes on importing libraries, and these spare part of that work.

Each affects the whole process, so only the command line may call them.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def skip_httpx_command_line() -> None:
    """httpx imports its own command line, and with it click, pygments and rich, unless that import fails."""
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]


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
