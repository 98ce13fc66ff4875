"""What threads, memory and the index ask of SQLite and PostgreSQL alike."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from quoth.errors import QuothError
from quoth.locks import LONGEST_WAIT

SqlRow = tuple[Any, ...]
# Migration n, counted from 1, is the statements that lead from format n - 1 to n. Released ones never change.
Migrations = Sequence[Sequence[str]]


class Database(Protocol):
    """SQLite or PostgreSQL. It opens on first use, and any thread may use it."""

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[SqlRow]:
        """Run one statement with `?` placeholders, in the calling thread's transaction if it has one."""
        ...

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run one statement for each row of parameters."""
        ...

    def transaction(self, under: str | None = None) -> AbstractContextManager[Any]:
        """All or nothing; an inner one joins the outer. `under` names a lock whose loss must fail the writes."""
        ...

    def lock(self, name: str, timeout: float = LONGEST_WAIT) -> AbstractContextManager[None]:
        """Hold a lock across threads and processes, or raise `LockTimeoutError`. It ends after its process does."""
        ...

    def reclaim(self, tables: Sequence[str]) -> bool:
        """Free what was deleted from those of these tables that exist. False if a reader keeps it on disk for now."""
        ...

    def close(self) -> None:
        """Close the connections. The next use opens them again."""
        ...


def pending_statements(migrations: Migrations, found: int, what: str) -> list[str]:
    """The statements that bring format `found` up to date. A newer format is refused."""
    if found > len(migrations):
        raise QuothError(
            f"{what} has format {found}, but this quoth reads up to format {len(migrations)}. "
            "Upgrade quoth; nothing was changed."
        )
    return [statement for migration in migrations[found:] for statement in migration]
