"""Named locks. Callers in one process queue here, so only one of them at a time waits on other processes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from quoth.errors import UnavailableError

LONGEST_WAIT = 3_600.0  # seconds; a queue of slow chat-model turns fits, a holder that hangs does not
_POLL = 0.01


class LocalLocks:
    """One lock for each name, kept only while someone holds or wants it. Any thread may release one."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        """Wait for the lock of this name."""
        with self._guard:
            lock = self._locks.setdefault(name, threading.Semaphore())
        if not lock.acquire(timeout=LONGEST_WAIT):
            raise _gave_up()
        try:
            yield
        finally:
            lock.release()


def wait_until(acquired: Callable[[], bool]) -> None:
    """Try for another process's lock until it is free. Polling, unlike a blocking call, lets Ctrl-C through."""
    deadline = time.monotonic() + LONGEST_WAIT
    while not acquired():
        if time.monotonic() > deadline:
            raise _gave_up()
        time.sleep(_POLL)


def _gave_up() -> UnavailableError:
    return UnavailableError("Another run has held a lock for an hour. Stop that run, then try again.")
