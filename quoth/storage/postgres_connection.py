"""One connection to PostgreSQL, with a deadline on every reply."""

import math
import time
from collections.abc import Generator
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
