"""One connection to PostgreSQL: a deadline on every reply, and a check that the session is ours alone."""

import math
import time
from collections.abc import Callable, Generator
from typing import Any

import psycopg

from quoth.storage.database import SqlRow


class TimedConnection(psycopg.Connection[SqlRow]):
    """Gives up on a server that has gone silent, which no libpq setting does while its host is still up."""

    patience = math.inf  # seconds

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        """Every exchange with the server passes through here."""
        return super().wait(self._timed(gen), *args, **kwargs)

    def _timed(self, exchange: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        try:
            wanted = next(exchange)
            while True:
                deadline = time.monotonic() + self.patience
                while not (ready := (yield wanted)):
                    if time.monotonic() > deadline:
                        self.pgconn.finish()
                        raise psycopg.OperationalError(f"no reply in {self.patience:g} s")
                wanted = exchange.send(ready)
        except StopIteration as finished:
            return finished.value


def is_shared(connection: TimedConnection, connect: Callable[[], TimedConnection]) -> bool:
    """Whether a pooler lends this connection's session to other clients between transactions."""

    def backend(client: TimedConnection) -> SqlRow | None:
        return client.execute("SELECT pg_backend_pid()", prepare=False).fetchone()

    if backend(connection) == (connection.info.backend_pid,):
        return False  # a pooler makes up the process id that it greets a client with
    # In session mode two clients keep one backend each. Otherwise they meet on one, or are moved between several.
    with connect() as other:
        seen = {(client is other, backend(client)) for client in (connection, connection, other, other) * 5}
    return len(seen) != 2 or len({pid for _, pid in seen}) != 2
