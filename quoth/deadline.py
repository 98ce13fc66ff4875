"""Waiting for a call for so long and no longer."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")


class Overdue(Exception):
    """The time ran out. Not a `TimeoutError`, which the call may raise for reasons of its own."""


def within(seconds: float, call: Callable[[], T]) -> T:
    """What the call returns or raises, or `Overdue`."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    # A thread cannot be killed, so a hung one is left behind; as a daemon it does not hold up the exit.
    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    if not wait([outcome], min(seconds, threading.TIMEOUT_MAX)).done:
        raise Overdue
    return outcome.result()
