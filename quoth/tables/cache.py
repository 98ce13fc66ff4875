"""A bounded cache for what has been parsed."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

CACHED_CELLS = 1_000_000

T = TypeVar("T")


class Cache(Generic[T]):
    """Keeps what was used last, up to `CACHED_CELLS` in all, and always the newest."""

    def __init__(self, size: Callable[[T], int]) -> None:
        self._size, self._held, self._lock = size, 0, threading.Lock()
        self._kept: OrderedDict[object, T] = OrderedDict()

    def get(self, key: object, make: Callable[[], T | None]) -> T | None:
        """What is kept under a key, made now if need be. None is not kept."""
        with self._lock:
            if key not in self._kept:
                if (made := make()) is None:
                    return None
                self._kept[key] = made
                self._held += self._size(made)
            self._kept.move_to_end(key)
            while self._held > CACHED_CELLS and len(self._kept) > 1:
                self._held -= self._size(self._kept.popitem(last=False)[1])
            return self._kept[key]
