"""A list whose items are made when they are first read, since most questions read few of a long table's cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TypeVar, overload

T = TypeVar("T")


class LazyList(Sequence[T]):
    """`make` gives the item at a position, and is called once for each that is read."""

    def __init__(self, length: int, make: Callable[[int], T]) -> None:
        self._positions, self._item = range(length), cache(make)

    def pick(self, positions: Iterable[int]) -> Iterator[T]:
        """The items at these positions, which count from the start."""
        return map(self._item, positions)

    @overload
    def __getitem__(self, at: int) -> T: ...
    @overload
    def __getitem__(self, at: slice) -> list[T]: ...
    def __getitem__(self, at: int | slice) -> T | list[T]:
        return list(self.pick(self._positions[at])) if isinstance(at, slice) else self._item(self._positions[at])

    def __iter__(self) -> Iterator[T]:
        return self.pick(self._positions)

    def __len__(self) -> int:
        return len(self._positions)
