"""Locks between threads and processes. Every wait has a deadline, and a long one is announced."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

from quoth.errors import UnavailableError
from quoth.forking import refuse_if_forked

LONGEST_WAIT = 3_600.0  # seconds; a queue of slow chat-model turns fits, and so does embedding a large folder
ANNOUNCED_AFTER = 3.0
_POLL = 0.01

log = logging.getLogger(__name__)


class LockTimeoutError(UnavailableError):
    """Someone else held a lock for longer than the caller would wait."""


class LockWait:
    """One caller's wait for one lock: first behind its own process's threads, then behind other processes."""

    def __init__(self, what: str, timeout: float) -> None:
        """`what` is the thing that the lock guards, in words for the user, such as "the index"."""
        refuse_if_forked()
        self._what, self._timeout = what, timeout
        self._started = time.monotonic()
        self._announced: set[str] = set()

    def until(self, acquired: Callable[[], bool]) -> None:
        """Try again and again. Polling, unlike a blocking call, lets Ctrl-C through."""
        while not acquired():
            self.check()
            time.sleep(_POLL)

    def check(self, *, in_process: bool = False) -> None:
        """Raise `LockTimeoutError` if the time is up. Say once what is being waited for.

        A wait `in_process`, as of a server's requests for each other, is ordinary, and so no warning.
        """
        waited = time.monotonic() - self._started
        if waited >= self._timeout:
            raise LockTimeoutError(
                f"Another run of quoth is still using {self._what} after {self._timeout:g} s. "
                "Let it finish or stop it, then try again."
            )
        level, other = (logging.INFO, "call in this process") if in_process else (logging.WARNING, "run of quoth")
        if waited >= ANNOUNCED_AFTER and other not in self._announced:
            self._announced.add(other)
            log.log(level, "Waiting up to %g s for another %s that is using %s.", self._timeout, other, self._what)

    def next_check(self) -> float:
        """The seconds until `check` has something to do."""
        due = self._timeout if self._announced else min(self._timeout, ANNOUNCED_AFTER)
        return max(due - (time.monotonic() - self._started), 0)


_queues: WeakValueDictionary[object, threading.Semaphore] = WeakValueDictionary()
_queues_guard = threading.Lock()


@contextmanager
def thread_lock(name: object, wait: LockWait) -> Iterator[None]:
    """Queue with this process's other threads, so that only one of them polls. Any thread may release the lock."""
    with _queues_guard:
        queue = _queues.setdefault(name, threading.Semaphore())
    while not queue.acquire(timeout=wait.next_check()):
        wait.check(in_process=True)
    try:
        yield
    finally:
        queue.release()


@contextmanager
def file_lock(path: Path, what: str, timeout: float = LONGEST_WAIT) -> Iterator[None]:
    """Hold a lock that keeps out other threads and processes, and dies with its process. It is not re-entrant.

    Raises `LockTimeoutError` after `timeout` seconds, and `OSError` if the file cannot be made.
    """
    from filelock import FileLock, Timeout

    def acquired() -> bool:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
        return True

    wait = LockWait(what, timeout)
    with thread_lock(path, wait):
        lock = FileLock(path, thread_local=False)
        wait.until(acquired)
        try:
            yield
        finally:
            with suppress(OSError):  # filelock notices if it wins a file that has been removed, and tries again
                path.unlink()
            lock.release()
