"""Refusing to run in a forked copy of a process that has used quoth.

A fork copies connections and locks, but none of the threads of Chroma and ONNX Runtime. The copy would hang, or write
through a connection that its parent is using.
"""

import os

from quoth.errors import QuothError

_first_user: int | None = None


def is_forked() -> bool:
    """Whether this process is a copy of one that had called `refuse_if_forked`."""
    return _first_user not in (None, os.getpid())


def refuse_if_forked() -> None:
    """Call this before using a connection, a lock or a model. Raises `QuothError` in a forked copy."""
    global _first_user
    if is_forked():
        raise QuothError(
            "This process was forked from one that had already used quoth, whose models and stores do not survive a "
            'fork. Start workers with multiprocessing.get_context("spawn"), or fork before the first use.'
        )
    _first_user = os.getpid()
