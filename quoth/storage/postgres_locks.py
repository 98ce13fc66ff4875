"""Locks as leased rows. An advisory lock belongs to a session, which a pooler lends to others between transactions."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from quoth.errors import QuothError, UnavailableError
from quoth.locks import LockWait, thread_lock
from quoth.storage.database import Migrations
from quoth.storage.postgres_connection import TimedConnection

LEASE = 30.0  # seconds that a lock outlives a holder whose death the server cannot see
_RENEWALS = 4  # in each lease, so that a few may fail

# Unlogged, so that a lock waits for no disk, and none survives a crash or a failover.
LOCK_MIGRATIONS: Migrations = [
    [
        """CREATE UNLOGGED TABLE quoth_locks (
            key BIGINT PRIMARY KEY, holder TEXT NOT NULL, backend INTEGER, expires TIMESTAMPTZ NOT NULL)"""
    ]
]
_OURS = "key = %(key)s AND holder = %(holder)s"
_CONNECTED = "(backend IS NULL OR backend IN (SELECT pid FROM pg_stat_activity))"
_EXPIRY = "now() + make_interval(secs => %(lease)s)"
# A pooler makes up the process id that it greets a client with. Only a true one ends when the holder does.
_BACKEND = "CASE WHEN pg_backend_pid() = %(greeted)s THEN pg_backend_pid() END"
_TAKE = f"INSERT INTO quoth_locks VALUES (%(key)s, %(holder)s, {_BACKEND}, {_EXPIRY}) ON CONFLICT DO NOTHING"
# A row of our own is one that an outage kept us from releasing. One that is skipped has a write going on under it.
_CLEAR = f"""DELETE FROM quoth_locks WHERE key IN (
    SELECT key FROM quoth_locks WHERE key = %(key)s AND (holder = %(holder)s OR expires < now() OR NOT {_CONNECTED})
    FOR UPDATE SKIP LOCKED)"""
_RENEW = f"UPDATE quoth_locks SET expires = {_EXPIRY} WHERE {_OURS}"
_PIN = f"SELECT FROM quoth_locks WHERE {_OURS} AND {_CONNECTED} FOR KEY SHARE"
# The dead leave rows that nobody may ask for again.
_RELEASE = f"DELETE FROM quoth_locks WHERE {_OURS} OR expires < now() - interval '1 day'"


class Leases:
    """The locks that one process holds on one part of the database. Holding one keeps no transaction open."""

    def __init__(self, part: str, what: str, borrow: Callable[[], AbstractContextManager[TimedConnection]]) -> None:
        """`borrow` must lend the same connection for as long as it lasts. `what` is locked, in words for the user."""
        self._part, self._what, self._borrow = part, what, borrow
        self._holder = secrets.token_hex(16)
        self._released: dict[str, threading.Event] = {}  # for each lock that is held

    def __contains__(self, name: str | None) -> bool:
        return name in self._released

    @contextmanager
    def hold(self, name: str, timeout: float) -> Iterator[None]:
        """Wait for the lock, and keep renewing it until the block ends."""
        wait = LockWait(self._what, timeout)
        with thread_lock((self, name), wait):
            wait.until(lambda: self._take(name))
            released = self._released[name] = threading.Event()
            try:
                threading.Thread(target=self._renew, args=(name, released), name="quoth-lease", daemon=True).start()
                yield
            finally:
                self._release(name)
                del self._released[name]

    def pin(self, name: str, connection: TimedConnection) -> None:
        """Keep the lock ours until the connection's transaction ends. Raises `UnavailableError` if it is lost."""
        if not self._run(_PIN, name, connection):
            raise UnavailableError(
                f"This run lost its lock on {self._what}, because it was cut off from PostgreSQL or stood still for "
                f"over {LEASE:g} s. Its last step was not stored. Try again."
            )

    def release_all(self) -> None:
        """Let go early, before the connections close. Writes under these locks then fail."""
        for name in [*self._released]:
            self._release(name)

    def _take(self, name: str) -> bool:
        with self._borrow() as connection:
            if self._run(_TAKE, name, connection):
                return True
            return self._run(_CLEAR, name, connection) and self._run(_TAKE, name, connection)

    def _renew(self, name: str, released: threading.Event) -> None:
        while not released.wait(LEASE / _RENEWALS):
            with suppress(QuothError), self._borrow() as connection:
                self._run(_RENEW, name, connection)

    def _release(self, name: str) -> None:
        if (released := self._released.get(name)) and not released.is_set():
            released.set()
            with suppress(QuothError), self._borrow() as connection:  # failing that, the lease runs out
                self._run(_RELEASE, name, connection)

    def _run(self, sql: str, name: str, connection: TimedConnection) -> bool:
        """Whether the statement met a row."""
        ours = {"key": lock_key(f"{self._part}/{name}"), "holder": self._holder}
        return connection.execute(sql, {**ours, "lease": LEASE, "greeted": connection.info.backend_pid}).rowcount > 0


def lock_key(name: str) -> int:
    """A number for a lock, from which its name cannot be read."""
    return int.from_bytes(hashlib.sha256(f"quoth/{name}".encode()).digest()[:8], signed=True)
