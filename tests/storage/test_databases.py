"""The two databases keep the same promises."""

import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from quoth.errors import QuothError, UnavailableError
from quoth.locks import LockTimeoutError, file_lock
from quoth.storage.sqlite import SqliteDatabase

FIRST = [["CREATE TABLE notes (text TEXT)"]]
SECOND = [*FIRST, ["ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"]]


def postgres(url, migrations=FIRST, timeout=5.0):
    from quoth.storage.postgres import PostgresDatabase

    return PostgresDatabase(url, "notes", migrations, timeout)


@pytest.fixture(params=["sqlite", "postgres", "pgbouncer"])
def connect(request, tmp_path):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    if request.param == "pgbouncer":
        url = request.getfixturevalue("pgbouncer").url("transaction")

    def connect(migrations=FIRST):
        database = postgres(url, migrations) if url else SqliteDatabase(tmp_path / "notes.sqlite", migrations)
        request.addfinalizer(database.close)
        return database

    return connect


def test_an_older_format_is_migrated_and_a_newer_one_refused(connect):
    connect().execute("INSERT INTO notes VALUES (?)", ["100% kept?"])
    assert connect(SECOND).execute("SELECT * FROM notes") == [("100% kept?", 3)]
    with pytest.raises(QuothError, match=r"has format 2, but this quoth reads up to format 1\. Upgrade"):
        connect().execute("DELETE FROM notes")
    assert connect(SECOND).execute("SELECT COUNT(*) FROM notes") == [(1,)]


def test_a_failed_migration_changes_nothing(connect):
    connect().execute("INSERT INTO notes VALUES ('kept')")
    with pytest.raises(Exception, match="syntax"):
        connect([*FIRST, ["DELETE FROM notes", "NOT SQL"]]).execute("SELECT 1")
    assert connect().execute("SELECT * FROM notes") == [("kept",)]


def test_an_inner_transaction_is_undone_with_the_outer(connect):
    database = connect()
    with pytest.raises(KeyboardInterrupt), database.transaction():
        with database.transaction():
            database.execute("INSERT INTO notes VALUES ('lost')")
        raise KeyboardInterrupt
    assert database.execute("SELECT * FROM notes") == []


def test_a_lock_holds_between_threads_and_between_connections(connect):
    databases = [connect(), connect()]

    def count(number):
        database = databases[number % 2]
        with database.lock("counter"):
            [(seen,)] = database.execute("SELECT COUNT(*) FROM notes")
            threading.Event().wait(0.002)
            database.execute("INSERT INTO notes VALUES (?)", [str(seen)])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(count, range(24)))
    assert sorted(int(text) for (text,) in databases[0].execute("SELECT * FROM notes")) == list(range(24))


@pytest.mark.parametrize("same_connection", [True, False])
def test_a_wait_for_a_lock_is_announced_and_ends(connect, same_connection, monkeypatch, caplog):
    monkeypatch.setattr("quoth.locks.ANNOUNCED_AFTER", 0.0)
    caplog.set_level(logging.INFO, "quoth.locks")
    holder = connect()
    waiter = holder if same_connection else connect()
    timed_out = pytest.raises(LockTimeoutError, match=r"still using this thread after 0\.5 s")
    with holder.lock("a"), waiter.lock("b", timeout=0), timed_out, waiter.lock("a", timeout=0.5):
        pass
    # Only PostgreSQL cannot tell that the other connection is this process's too.
    in_process = same_connection or isinstance(holder, SqliteDatabase)
    level, other = ("INFO", "call in this process") if in_process else ("WARNING", "run of quoth")
    said = [(each.levelname, each.getMessage()) for each in caplog.records if "0.5 s" in each.getMessage()]
    assert said == [(level, f"Waiting up to 0.5 s for another {other} that is using this thread.")]
    with waiter.lock("a", timeout=0):
        pass


def test_a_wait_for_a_file_that_is_locked_from_outside_is_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("quoth.locks.ANNOUNCED_AFTER", 0.0)
    with FileLock(tmp_path / "lock"), pytest.raises(LockTimeoutError), file_lock(tmp_path / "lock", "the index", 0.2):
        pass
    assert caplog.messages == ["Waiting up to 0.2 s for another run of quoth that is using the index."]


def test_an_unwritable_home_names_the_fix(tmp_path):
    (tmp_path / "file").touch()
    database = SqliteDatabase(tmp_path / "file" / "notes.sqlite", FIRST)
    with pytest.raises(QuothError, match=r"Cannot write .* --home"):
        database.execute("SELECT 1")
    with pytest.raises(QuothError, match=r"Cannot write .* --home"), database.lock("any"):
        pass


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    path = tmp_path / "notes.sqlite"
    path.write_text("not a database " * 100)
    with pytest.raises(QuothError, match=r"notes\.sqlite is damaged"):
        SqliteDatabase(path, FIRST).execute("SELECT 1")
    assert path.read_text() == "not a database " * 100


def test_postgres_is_unavailable_while_down_and_comes_back(postgres_server, postgres_url):
    used, unused = postgres(postgres_url, timeout=1.0), postgres(postgres_url.replace("@", ":hunter2@"))
    used.execute("INSERT INTO notes VALUES ('kept')")
    with postgres_server.stopped():
        for database in (used, unused):
            with pytest.raises(UnavailableError, match=r"PostgreSQL at 127\.0\.0\.1") as raised:
                database.execute("SELECT 1")
            assert "hunter2" not in str(raised.value) and "\n" not in str(raised.value)
    for database in (used, unused):
        assert database.execute("SELECT * FROM notes") == [("kept",)]
        database.close()


def test_a_silent_postgres_is_given_up_on(postgres_server, postgres_url):
    database = postgres(postgres_url, timeout=1.0)
    with pytest.raises(UnavailableError, match="no reply in 1 s"), database.transaction():
        [(backend,)] = database.execute("SELECT pg_backend_pid()")
        os.kill(backend, signal.SIGSTOP)
        try:
            database.execute("SELECT 1")
        finally:
            os.kill(backend, signal.SIGCONT)
    assert database.execute("SELECT 1") == [(1,)]
    database.close()


def test_writes_under_a_lost_lock_fail(postgres_server, postgres_url):
    database = postgres(postgres_url)
    with database.lock("thread"):
        with postgres_server.stopped():
            pass
        with pytest.raises(UnavailableError), database.transaction(under="thread"):
            database.execute("INSERT INTO notes VALUES ('unguarded')")
    assert database.execute("SELECT * FROM notes") == []
    database.close()


def test_a_malformed_url_is_not_repeated():
    pytest.importorskip("psycopg")
    with pytest.raises(QuothError, match="postgres_url is not valid") as raised:
        postgres("hunter2")
    assert "hunter2" not in str(raised.value)
