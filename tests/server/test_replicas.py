"""`quoth serve` on PostgreSQL and a Chroma server."""

import uuid

import pytest

from tests.server.serving import REFUND, client_of, events_of, replica


@pytest.fixture
def shared(postgres_url, chroma_url):
    return {"postgres_url": postgres_url, "chroma_url": chroma_url, "corpus_name": uuid.uuid4().hex}


def test_a_replica_without_the_files_goes_on_with_a_thread_and_shows_sources(serve, shared, sample_corpus, tmp_path):
    first = serve(corpus=sample_corpus, **shared).post("/ask", json={"question": REFUND}).json()
    home = tmp_path / "other-home"
    with replica(corpus=tmp_path / "absent", home=home, **shared) as (process, url), client_of(url) as client:
        second = client.post("/ask", json={"question": REFUND, "thread_id": first["thread_id"]}).json()
        part = client.post("/source", json=second["citations"][0]).json()
        assert client.get(f"/threads/{first['thread_id']}").json()["transcript"][0]["result"] == first
    assert (second["turn"], second["status"], second["warnings"]) == (2, "answered", [])
    assert part["text"] == (sample_corpus / "policies/refunds.md").read_text()
    assert "30 days" in part["text"][slice(*part["highlight"])]
    assert process.returncode == 0  # on SIGTERM
    assert not home.exists()


@pytest.mark.parametrize(("server", "named"), [("postgres_server", "PostgreSQL"), ("chroma_server", "Chroma")])
def test_a_store_that_is_down_is_a_503_until_it_is_back(serve, shared, request, server, named):
    client = serve({"a.md": "Refunds are possible for 30 days."}, store_timeout=2, **shared)
    body = {"question": "For how long are refunds possible?", "thread_id": "t"}
    assert client.post("/ask", json=body).json()["turn"] == 1
    with request.getfixturevalue(server).stopped():
        for reply in (client.post("/ask", json=body), client.post("/ask", json=body | {"stream": True})):
            assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")
            assert named in reply.json()["message"]
        health = client.get("/health")
        assert health.status_code == 503
        assert "127.0.0.1" not in health.text
    assert client.get("/health").status_code == 200
    after = client.post("/ask", json=body).json()
    assert (after["turn"], after["status"]) == (2, "answered")


def test_an_outage_in_the_middle_of_a_stream_ends_it_with_an_error(serve, slow, postgres_server, postgres_url):
    client = serve(postgres_url=postgres_url, store_timeout=2, **slow.settings)
    with client.stream("POST", "/ask", json={"question": slow.question, "stream": True}) as response:
        assert slow.entered.wait(60)
        with postgres_server.stopped():
            slow.released.set()
            *_, (name, problem) = events_of(response)
    assert (name, problem["code"]) == ("error", "unavailable")
