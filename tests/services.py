"""Real PostgreSQL and Chroma servers on loopback, started once for the tests that ask for them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A server process that a test may stop and start again, on the same port and with the same data."""

    stop_signal = 15

    def __init__(self, command, folder, user=None):
        self.command, self.folder, self.user = [str(part) for part in command], folder, user
        self.process = None

    def start(self):
        if self.process:
            return
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, cwd=self.folder, user=self.user)
        deadline = time.monotonic() + 90
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                pytest.fail(f"{self.command[0]} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.05)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)
            self.process = None

    @contextmanager
    def stopped(self):
        """An outage for the length of the block."""
        self.stop()
        try:
            yield
        finally:
            self.start()


class Postgres(Server):
    stop_signal = 2  # "fast" shutdown, which does not wait for clients

    def __init__(self, binaries, folder):
        user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if user:
            shutil.chown(folder, user)
        data, port = folder / "data", free_port()
        initdb = [binaries / "initdb", "-D", data, "-U", "quoth", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"]
        subprocess.run(initdb, check=True, capture_output=True, cwd=folder, user=user)
        command = [binaries / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-F", "-N", 200]
        super().__init__(command, folder, user)
        self.url = f"postgresql://quoth@127.0.0.1:{port}/postgres"

    def answers(self):
        import psycopg

        try:
            psycopg.connect(self.url, connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True


class PgBouncer(Server):
    """Has the database at `url` under the names in `POOLS`."""

    # Behind "transaction" each transaction gets the session that was idle longest, so a client keeps changing.
    POOLS = (
        ("session", "session", 20),
        ("transaction", "transaction", 3),
        ("single", "transaction", 1),
        ("statement", "statement", 1),
    )

    def __init__(self, program, folder, url):
        user = "nobody" if os.geteuid() == 0 else None
        target, self.port = httpx.URL(url), free_port()
        address = f"host={target.host} port={target.port or 5432} dbname={target.path[1:]} user={target.username}"
        address += f" password={target.password}" if target.password else ""
        databases = "".join(
            f"{name} = {address} pool_mode={mode} pool_size={size}\n" for name, mode, size in self.POOLS
        )
        options = f"listen_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = any\n"
        options += "server_round_robin = 1\n"
        (folder / "pgbouncer.ini").write_text(f"[databases]\n{databases}[pgbouncer]\n{options}")
        if user:
            shutil.chown(folder, user)
        super().__init__([program, folder / "pgbouncer.ini"], folder, user)
        self.stop_signal = 9

    def url(self, pool):
        return f"postgresql://quoth@127.0.0.1:{self.port}/{pool}"

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Chroma(Server):
    def __init__(self, program, folder):
        port = free_port()
        super().__init__([program, "run", "--path", folder / "data", "--host", "127.0.0.1", "--port", port], folder)
        self.url = f"http://127.0.0.1:{port}"

    def answers(self):
        try:
            return httpx.get(f"{self.url}/api/v2/heartbeat", trust_env=False).is_success
        except httpx.TransportError:
            return False


@pytest.fixture(scope="session")
def postgres_server():
    """The server that the tests started. Use `with postgres_server.stopped():` for an outage."""
    pytest.importorskip("psycopg", reason="the 'postgres' extra is not installed")
    if os.environ.get("TEST_POSTGRES_URL"):
        pytest.skip("the server at TEST_POSTGRES_URL is not ours to stop")
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("PostgreSQL is not installed, and TEST_POSTGRES_URL is not set")
    with tempfile.TemporaryDirectory(prefix="quoth-postgres-") as folder:  # pytest's own are closed to other users
        server = Postgres(Path(found).resolve().parent, Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture
def postgres_url(request):
    """A new, empty database."""
    psycopg = pytest.importorskip("psycopg", reason="the 'postgres' extra is not installed")
    server_url = os.environ.get("TEST_POSTGRES_URL") or request.getfixturevalue("postgres_server").url
    name = f"quoth_test_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    yield str(httpx.URL(server_url).copy_with(path=f"/{name}"))
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def pgbouncer(postgres_url):
    """PgBouncer in front of a new, empty database."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        pytest.skip("PgBouncer is not installed")
    with tempfile.TemporaryDirectory(prefix="quoth-pgbouncer-") as folder:
        server = PgBouncer(program, Path(folder), postgres_url)
        server.start()
        yield server
        server.stop()


@pytest.fixture(scope="session")
def chroma_server(tmp_path_factory):
    """`chroma run`. Use `with chroma_server.stopped():` for an outage."""
    program = shutil.which("chroma", path=Path(sys.executable).parent) or shutil.which("chroma")
    if not program:
        pytest.skip("the chroma command is not installed")
    server = Chroma(program, tmp_path_factory.mktemp("chroma"))
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def chroma_url(chroma_server):
    """The server's address. Tests share it, so each names its own corpus."""
    return chroma_server.url


@pytest.fixture(params=["sqlite", "postgres"])
def backend(request, tmp_path):
    """The settings for each back end in turn, so that one test covers both."""
    shared = {"postgres_url": request.getfixturevalue("postgres_url")} if request.param == "postgres" else {}
    return {"home": tmp_path / "home", **shared}
