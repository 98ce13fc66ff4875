"""Starting quickly. Most of the time of one `quoth ask` goes on importing libraries, and these spare part of it."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def trim_imports() -> None:
    """Spare work that libraries do at import. It affects the whole process, so only the `quoth` program may call it."""
    # httpx imports its own command line, and with it click, pygments and rich, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]


def defer_models() -> None:
    """Have pydantic build each model when it is first used. Our libraries define hundreds that a question never uses.

    This too affects the whole process. Building is not thread-safe, so a server must not call it.
    """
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
