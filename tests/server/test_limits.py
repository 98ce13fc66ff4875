"""Who gets in, and how much they may ask."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from quoth.cli.main import main
from quoth.extras import how_to_install
from quoth.settings import Settings
from tests.server.serving import REFUND, TOKENS, bearer, client_of, served

pytest.importorskip("fastapi", reason="the 'serve' extra is not installed")


def test_host_and_origin_must_be_the_servers_own(serve):
    client = serve(api_tokens=TOKENS, allowed_hosts="Docs.example:8443")
    own = f"127.0.0.1:{client.base_url.port}"
    expected = [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "docs.example"}, 200),
        ({"Origin": f"http://{own}"}, 200),
        ({"Origin": "https://docs.example"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ]
    got = [(sent, client.get("/threads", headers=sent | bearer("ann")).status_code) for sent, _ in expected]
    assert got == expected
    assert client.get("/health", headers={"Host": "other.example"}).json()["status"] == "ok"


def test_every_route_but_health_needs_a_token(serve):
    client = serve(api_tokens=TOKENS)
    paths = client.get("/openapi.json").json()["paths"]
    names = {"thread_id": "t", "turn": 1, "grid_id": "g"}
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer größe".encode()}):
        statuses = {
            (method, path): client.request(method, path.format(**names), headers=headers).status_code
            for path, methods in paths.items()
            for method in methods
        }
        assert statuses.pop(("get", "/health")) == 200
        assert set(statuses.values()) == {401}


def test_a_large_body_is_refused_with_or_without_its_length(serve):
    client = serve(max_body_bytes=1024)
    assert client.post("/ask", content=iter([b" " * 600] * 3)).json()["code"] == "too_large"
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60) as connection:
        connection.sendall(b"POST /ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")  # with none of the body sent


def test_a_stalled_client_does_not_keep_the_server_up_but_a_running_turn_is_answered(make_graph, slow, monkeypatch):
    monkeypatch.setattr("quoth.server.listening._GRACE_SECONDS", 0.3)
    with socket.socket() as stalled, ThreadPoolExecutor(1) as pool:
        with served(make_graph(**slow.settings)) as client:
            stalled.connect(("127.0.0.1", client.base_url.port))
            stalled.sendall(b'POST /ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"question"')
            other = client_of(client.base_url)
            running = pool.submit(other.post, "/ask", json={"question": slow.question})
            assert slow.entered.wait(60)
            threading.Timer(1, slow.released.set).start()  # well after the server was told to stop
        assert stalled.recv(100) == b""
        assert "Rembrandt" in running.result().json()["answer"]
        other.close()


def test_each_owner_has_a_rate_of_their_own(serve):
    client = serve(api_tokens=TOKENS, requests_per_minute=1)
    replies = [client.get("/threads", headers=bearer(owner)) for owner in ("ann", "ann", "bob")]
    assert [reply.status_code for reply in replies] == [200, 429, 200]
    assert 1 <= int(replies[1].headers["Retry-After"]) <= 60


def test_the_allowance_comes_back_and_does_not_pile_up():
    from quoth.server.access import Access
    from quoth.server.problems import Rejected

    now = 0
    access = Access(Settings(requests_per_minute=2), clock=lambda: now)
    for now, allowed in [(0, 2), (30, 1), (9_000, 2)]:  # noqa: B007
        assert [access.admit(None) for _ in range(allowed)] == ["local"] * allowed
        with pytest.raises(Rejected, match="Wait 30 s"):
            access.admit(None)


def test_a_full_queue_turns_work_away_while_the_rest_is_served(serve, slow):
    client = serve(max_queue=1, **slow.settings)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(client.post, "/ask", json={"question": slow.question})
        assert slow.entered.wait(60)
        turned_away, health = client.post("/ask", json={"question": REFUND}), client.get("/health")
        slow.released.set()
    assert (turned_away.status_code, turned_away.json()["code"], health.status_code) == (503, "busy", 200)
    assert running.result().status_code == client.post("/ask", json={"question": REFUND}).status_code == 200


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--host", "0.0.0.0"], "QUOTH_API_TOKENS"),
        (["--port", "70000"], "up to 65535"),
        (["--set", "allowed_hosts=docs.example"], "needs tokens"),
        (["--set", "api_tokens=ann:hunter2"], "16 or more"),
        (["--set", f"api_tokens=ann:{TOKENS['ann']},bob:{TOKENS['ann']}"], "same token"),
        (["--corpus", "absent"], "absent"),
    ],
)
def test_serve_does_not_start_on_a_bad_set_up(capsys, monkeypatch, flags, advice):
    monkeypatch.setattr("signal.signal", lambda *args: None)
    assert main(["serve", "--port", "0", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert advice in line
    assert "hunter2" not in line


def test_serve_names_a_port_that_is_taken(capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *args: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "is in use" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["serve", "mcp"])
def test_a_missing_extra_gives_the_command_that_installs_it(capsys, monkeypatch, command):
    monkeypatch.setattr(f"quoth.cli.{command}.find_spec", lambda name: None)
    assert main([command]) == 2
    assert how_to_install(command) in capsys.readouterr().err
