"""Locks on PostgreSQL when their holder is slow, silent or dead, and sessions that a pooler shares out."""

import os
import signal
import threading
from contextlib import ExitStack, closing

import pytest

from quoth.errors import UnavailableError
from quoth.locks import LockTimeoutError
from tests.storage.test_databases import FIRST, postgres
from tests.threads import worker


@pytest.fixture
def clients(pgbouncer):
    """Two clients that share one session."""
    with closing(postgres(pgbouncer.url("single"))) as one, closing(postgres(pgbouncer.url("single"))) as other:
        yield one, other


def is_free(database, name="a"):
    try:
        with database.lock(name, timeout=0):
            return True
    except LockTimeoutError:
        return False


def let_leases_run_out(database):
    database.execute("UPDATE quoth_locks SET expires = now() - interval '1 second'")


def write(database, text):
    with database.transaction(under="a"):
        database.execute("INSERT INTO notes VALUES (?)", [text])


def test_more_locks_can_be_held_than_the_pooler_has_sessions(clients):
    one, other = clients
    with ExitStack() as held:
        for name in "abcdefgh":
            held.enter_context(one.lock(name))
        write(one, "kept")
        assert not is_free(other) and other.execute("SELECT * FROM notes") == [("kept",)]
    assert is_free(other) and other.execute("SELECT * FROM quoth_locks") == []


@pytest.mark.parametrize("pool", ["session", "transaction"])
def test_a_lock_holds_between_a_direct_client_and_a_pooled_one(pgbouncer, postgres_url, pool):
    with closing(postgres(postgres_url)) as direct, closing(postgres(pgbouncer.url(pool))) as pooled:
        for holder, waiter in ((direct, pooled), (pooled, direct)):
            with holder.lock("a"):
                assert not is_free(waiter)


def test_a_lease_is_renewed_while_it_is_held(clients, monkeypatch):
    monkeypatch.setattr("quoth.storage.postgres_locks._RENEWALS", 3_000)
    one, other = clients
    with one.lock("a"):
        let_leases_run_out(other)
        while not other.execute("SELECT 1 FROM quoth_locks WHERE expires > now()"):
            threading.Event().wait(0.01)
        assert not is_free(other)


def test_a_holder_that_stood_still_goes_on_unless_its_lock_was_taken(clients):
    one, other = clients
    with ExitStack() as stalled:
        stalled.enter_context(one.lock("a"))
        let_leases_run_out(other)
        write(one, "unchallenged")
        with other.lock("a", timeout=0):
            with pytest.raises(UnavailableError, match=r"lost its lock on this thread.*Try again"):
                write(one, "too late")
            stalled.close()  # which must not release the new holder's lock
            write(other, "successor")
    assert one.execute("SELECT * FROM notes") == [("unchallenged",), ("successor",)]


def test_a_lock_is_not_taken_in_the_middle_of_a_write_under_it(postgres_url):
    with closing(postgres(postgres_url)) as one, closing(postgres(postgres_url)) as other, one.lock("a"):
        with one.transaction(under="a"):
            let_leases_run_out(other)
            assert not is_free(other)
        assert is_free(other)


def die_holding(url):
    with postgres(url).lock("a"):
        os.kill(os.getpid(), signal.SIGKILL)


def test_behind_a_pooler_a_dead_holders_lock_lasts_until_its_lease_ends(clients, pgbouncer):
    assert worker.exit_code(worker.start(die_holding, pgbouncer.url("single"))) == -signal.SIGKILL
    assert not is_free(clients[0])
    let_leases_run_out(clients[0])
    assert is_free(clients[0])


def test_a_lock_outlasts_a_restart_of_the_pooler_and_one_not_released_then_is_taken_again(pgbouncer):
    with closing(postgres(pgbouncer.url("single"), timeout=1.0)) as database:
        with database.lock("a"):
            with pgbouncer.stopped():
                pass
            write(database, "kept")
            pgbouncer.stop()
        pgbouncer.start()
        assert is_free(database)


def test_a_pooler_that_allows_no_transactions_is_named_as_the_cause(pgbouncer):
    with pytest.raises(UnavailableError, match=r"statement pooling mode.*postgres_url"):
        postgres(pgbouncer.url("statement")).execute("SELECT 1")


def test_closing_lets_go(clients):
    one, other = clients
    with one.lock("a"):
        one.close()
        assert is_free(other)


def test_nothing_is_left_in_a_shared_session(clients, pgbouncer):
    from quoth.storage.postgres import PostgresDatabase

    plain = clients[0]
    with closing(PostgresDatabase(pgbouncer.url("single"), "apart", FIRST, 5.0, own_schema=True)) as apart:
        with apart.lock("a"):
            for number in range(8):  # often enough for psycopg to prepare the statements, if it may
                write(apart, "apart")
                plain.execute_many("INSERT INTO notes VALUES (?)", [["plain"]] * number)
        assert apart.reclaim(["notes"])
        assert apart.execute("SELECT DISTINCT text FROM notes") == [("apart",)]
    assert plain.execute("SELECT DISTINCT text FROM notes") == [("plain",)]
    assert plain.execute("SELECT name FROM pg_prepared_statements") == []
    assert plain.execute("SELECT name FROM pg_settings WHERE source = 'session' AND name ~ 'search_path|tcp'") == []
    assert plain.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()") == []
