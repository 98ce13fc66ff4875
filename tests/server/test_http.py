"""The routes, as a client uses them."""

from urllib.parse import quote

import pytest

from quoth import Result
from quoth.graph.compiled import compile_app
from tests.server.documents import pdf_of
from tests.server.serving import REFUND, TOKENS, bearer, events_of, served


def test_ask_gives_the_record_that_the_graph_does(serve, make_graph):
    sent = serve().post("/ask", json={"question": REFUND}).json()
    direct = Result.model_validate(make_graph().invoke({"question": REFUND}, {"configurable": {"thread_id": "t"}}))
    varying = {"seconds", "thread_id", "trace"}
    assert Result(**sent).model_dump(exclude=varying) == direct.model_dump(exclude=varying)
    assert list(sent) == list(Result.model_fields)
    assert "30 days" in sent["answer"]


@pytest.mark.parametrize("body", [{"question": " "}, {"question": "x" * 3000}, {"options": {"lenght": "brief"}}])
def test_a_bad_question_is_a_refusal_and_not_an_error(serve, body):
    response = serve().post("/ask", json={"question": REFUND, **body})
    assert (response.status_code, response.json()["reason"]) == (200, "invalid_input")


def test_nodes_are_streamed_while_the_turn_runs(serve, slow):
    with serve(**slow.settings).stream("POST", "/ask", json={"question": slow.question, "stream": True}) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        events = events_of(response)
        early = [next(events), next(events)]
        slow.released.set()
        *nodes, (last, record) = [*early, *events]
    assert (last, record["status"]) == ("result", "answered")
    assert nodes == [("node", event) for event in record["trace"]]


def test_a_turn_is_finished_and_kept_when_its_client_hangs_up(serve, slow):
    client = serve(**slow.settings)
    with client.stream("POST", "/ask", json={"question": slow.question, "thread_id": "t", "stream": True}):
        assert slow.entered.wait(60)
    slow.released.set()
    assert client.post("/ask", json={"question": "What is 2 + 2?", "thread_id": "t"}).json()["turn"] == 2
    assert "Rembrandt" in client.get("/threads/t").json()["transcript"][0]["result"]["answer"]


def test_only_its_owner_cancels_a_turn_and_the_next_takes_its_place(serve, slow):
    client, body = serve(api_tokens=TOKENS, **slow.settings), {"question": slow.question, "stream": True}
    for owner, ending in (("bob", "result"), ("ann", "error")):
        slow.entered.clear(), slow.released.clear()
        with client.stream("POST", "/ask", json=body | {"thread_id": owner}, headers=bearer("ann")) as response:
            assert slow.entered.wait(60)
            assert client.get(f"/threads/{owner}", headers=bearer("ann")).json()["running"]
            assert client.post(f"/threads/{owner}/cancel", headers=bearer(owner)).status_code == 204
            slow.released.set()
            *_, (name, last) = events_of(response)
        assert name == ending
    thread = client.get("/threads/ann", headers=bearer("ann")).json()
    assert (last["code"], thread["running"], thread["open_question"]) == ("cancelled", False, slow.question)
    again = client.post("/ask", json={"question": "What is 2 + 2?", "thread_id": "ann"}, headers=bearer("ann"))
    assert again.json()["turn"] == 1


def test_only_a_page_of_an_indexed_pdf_is_drawn(serve, tmp_path):
    (tmp_path / "beside.pdf").write_bytes(pdf_of("Not for readers."))
    client = serve({"a.md": "Kettles boil.", "b.pdf": pdf_of("One.", "Two."), "c.pdf": pdf_of("No.")}, exclude="c.pdf")
    drawn = client.get("/source/page", params={"source": "b.pdf", "page": 2})
    assert (drawn.headers["content-type"], drawn.content[:4]) == ("image/png", b"\x89PNG")
    for name, page in [("b.pdf", 3), ("b.pdf", 10**30), ("a.md", 1), ("c.pdf", 1), ("../beside.pdf", 1)]:
        assert client.get("/source/page", params={"source": name, "page": page}).status_code == 404


def test_a_later_part_of_a_table_has_its_header_and_its_row_numbers(serve, monkeypatch):
    monkeypatch.setattr("quoth.server.parts.PART_CHARS", 40)
    client = serve({"a.csv": "Pot,Cups\n" + "".join(f"Pot {n},{n}\n" for n in range(2, 12))})
    header, first, *_ = client.get("/source", params={"source": "a.csv", "part": 2}).json()["blocks"]
    assert (header["header"], header["cells"], header["row"]) == (True, ["Pot", "Cups"], 1)
    assert first["row"] == int(first["cells"][1]) > 2


@pytest.mark.parametrize("name", ["plain", "a/b c/replay", "größe 100%25?#"])
def test_a_thread_is_shown_replayed_forked_and_deleted(serve, name):
    client, path = serve(), f"/threads/{quote(name, safe='')}"
    records = [client.post("/ask", json={"question": q, "thread_id": name}).json() for q in ("What is 6 * 7?", REFUND)]
    assert [turn["result"] for turn in client.get(path).json()["transcript"]] == records
    steps = client.get(f"{path}/replay", params={"turn": 1}).json()
    assert [step["node"] for step in steps] == [event["node"] for event in records[0]["trace"]]
    assert client.get(f"{path}/replay", params={"turn": 3}).status_code == 404

    fork = client.post(f"{path}/fork", json={"turn": 1, "new_id": "copy"})
    assert (fork.status_code, fork.json()["turns"], fork.json()["forked_from"]) == (201, 1, name)
    assert client.post(f"{path}/fork", json={"new_id": "copy"}).status_code == 409
    assert client.delete(path).status_code == 204
    assert [thread["thread_id"] for thread in client.get("/threads").json()] == ["copy"]


def test_the_token_decides_the_owner(serve):
    client = serve(api_tokens=TOKENS)
    client.post("/ask", json={"question": "What is 6 * 7?", "thread_id": "t"}, headers=bearer("ann"))
    for method, path in [
        ("GET", ""),
        ("GET", "/replay"),
        ("GET", "/export"),
        ("DELETE", "/marks/1"),
        ("POST", "/fork"),
        ("DELETE", ""),
    ]:
        assert client.request(method, f"/threads/t{path}", headers=bearer("bob")).status_code == 404
    assert client.get("/threads", headers=bearer("bob")).json() == []
    assert client.post("/ask", json={"question": REFUND, "owner": "ann"}, headers=bearer("bob")).status_code == 422
    assert client.post("/ask", json={"question": REFUND, "thread_id": "t"}, headers=bearer("bob")).json()["turn"] == 1
    assert client.get("/threads/t", headers=bearer("ann")).json()["title"] == "What is 6 * 7?"


@pytest.mark.parametrize("stream", [False, True])
def test_threads_of_another_corpus_in_the_home_are_out_of_reach(serve, stream):
    serve().post("/ask", json={"question": REFUND, "thread_id": "t"})
    other = serve({"a.md": "Kettles boil."})
    assert other.get("/threads").json() == []
    assert other.get("/threads/t/replay").status_code == 404
    assert other.post("/ask", json={"question": REFUND, "thread_id": "t", "stream": stream}).status_code == 409


def test_search_ranks_passages_that_can_be_opened(serve):
    client = serve()
    passages = client.get("/search", params={"query": "refund window", "limit": 7}).json()["passages"]
    scores = [passage["score"] for passage in passages]
    assert (len(passages), passages[0]["source"], scores) == (7, "policies/refunds.md", sorted(scores, reverse=True))
    part = client.post("/source", json=passages[0]).json()
    assert part["text"][slice(*part["highlight"])] == passages[0]["quote"]


def test_search_keeps_to_the_files_in_the_settings(make_graph):
    app = make_graph().app
    app.settings = app.settings.model_copy(update={"files": ("guides",)})
    with served(compile_app(app)) as client:
        passages = client.get("/search", params={"query": "refund window"}).json()["passages"]
    assert {passage["source"].partition("/")[0] for passage in passages} == {"guides"}


def test_only_indexed_files_can_be_read(serve, tmp_path):
    (tmp_path / "beside.md").write_text("Not for readers.")
    client = serve({"a.md": "Kettles boil.", "secrets.json": '{"a": "Not for readers."}'})
    assert client.get("/source", params={"source": "a.md"}).json()["text"] == "Kettles boil."
    corpus = {"name": "docs", "owner": "local", "documents": 1, "sources": ["a.md"], "question_chars": 2_000}
    assert client.get("/corpus").json() == corpus
    for name in ("../beside.md", str(tmp_path / "beside.md"), "secrets.json", "", "a.md\0"):
        assert client.get("/source", params={"source": name}).status_code == 404
        assert client.post("/source", json={"source": name, "quote": "Not"}).status_code == 404
    assert client.get("/page/..%2Fapp.py").status_code == 404


@pytest.mark.parametrize(
    ("content", "kind", "status", "advice"),
    [
        (b'{"question": ', "application/json", 422, "Send a JSON object"),
        (b'{"question": "Hi?"}', "application/x-www-form-urlencoded", 422, "Content-Type"),
        ('{"question": "Größe?"}'.encode("cp1252"), "application/json", 400, "UTF-8"),
        (b"[" * 20_000, "application/json", 400, "Send a JSON object"),
        (b'{"question": 5}', "application/json", 422, "'question'"),
        (b'{"question": "Hi?", "thread_id": "\\u0000"}', "application/json", 422, "control characters"),
    ],
    ids=["cut", "form", "cp1252", "deep", "number", "id"],
)
def test_a_bad_body_is_told_how_to_mend_it(serve, content, kind, status, advice):
    response = serve().post("/ask", content=content, headers={"Content-Type": kind})
    assert response.status_code == status
    assert advice in response.json()["message"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_saved_on_windows_is_read(serve, encoding):
    content = '{"question":\r\n"What is 6 * 7?"}'.encode(encoding)
    assert "42" in serve().post("/ask", content=content, headers={"Content-Type": "application/json"}).json()["answer"]
