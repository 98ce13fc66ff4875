"""Taking an address, and serving on it until told to stop."""

import asyncio
import errno
import socket

import uvicorn
from fastapi import FastAPI

from quoth.errors import QuothError
from quoth.server.access import MAKE_A_TOKEN
from quoth.server.work import WorkQueue
from quoth.settings import Settings
from quoth.settings.files import is_loopback

_GRACE_SECONDS = 2  # for a client to send the rest of its request, or to take its reply


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    """A listening socket. Any address but loopback is refused unless there are tokens."""
    if not (is_loopback(host) or settings.api_tokens):
        raise QuothError(
            f"Serving on {host!r} would let other machines read the documents. "
            f"Set QUOTH_API_TOKENS=owner:token first. Make a token with: {MAKE_A_TOKEN}"
        )
    if not 0 <= port <= 65_535:
        raise QuothError(f"There is no port {port}. Give one up to 65535, or 0 for any that is free.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # a host name that cannot be encoded is a TypeError
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise QuothError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from None
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise QuothError(f"Cannot listen on {host} port {port} ({cause}). Check --host and --port.") from None
    # asyncio sets this only on sockets that it made. Without it each reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    """Run it with `server.run([listener])`. It keeps no access log, since a URL may hold a query."""
    config = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False, ws="none")
    return _DrainingServer(config, app.state.queue)


class _DrainingServer(uvicorn.Server):
    """When told to stop it waits for its turns, however long, but not for a client that has stalled."""

    def __init__(self, config: uvicorn.Config, queue: WorkQueue) -> None:
        super().__init__(config)
        self._queue = queue

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        hanging_up = asyncio.create_task(self._hang_up_when_idle())
        await super().shutdown(sockets)
        hanging_up.cancel()

    async def _hang_up_when_idle(self) -> None:
        await asyncio.sleep(_GRACE_SECONDS)
        while self._queue.unfinished:
            await asyncio.wait(self._queue.unfinished.copy())
            await asyncio.sleep(_GRACE_SECONDS)
        for connection in list(self.server_state.connections):
            connection.transport.abort()
