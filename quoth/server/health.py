"""Whether this replica could answer a question now."""

import asyncio
import logging
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from quoth import __version__
from quoth.errors import QuothError
from quoth.graph.compiled import QuothGraph
from quoth.server.problems import Rejected

log = logging.getLogger(__name__)


class Health(BaseModel):
    """Every store answered."""

    status: Literal["ok"] = "ok"
    version: str = __version__


class HealthCheck:
    """Probes the stores. It needs no token, so callers share one probe and are not told where the stores are."""

    def __init__(self, graph: QuothGraph) -> None:
        self._graph = graph
        self._probe: asyncio.Future[str | None] | None = None

    async def check(self) -> Health:
        """Raises `Rejected` if a store is down."""
        if self._probe is None or self._probe.done():
            self._probe = asyncio.ensure_future(asyncio.to_thread(self._failing_store))
        if store := await asyncio.shield(self._probe):
            message = f"The {store} is not available. The server's log has the cause."
            raise Rejected("unavailable", message, {"Retry-After": "5"})
        return Health()

    def _failing_store(self) -> str | None:
        app = self._graph.app
        probes: dict[str, Callable[[], object]] = {
            "thread store": lambda: app.storage.database.execute("SELECT 1"),
            "index": lambda: app.index.by_meaning("health", 1),
        }
        for store, probe in probes.items():
            try:
                probe()
            except QuothError as error:
                log.warning("%s", error)
                return store
        return None
