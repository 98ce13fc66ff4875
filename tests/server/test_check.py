"""Checking a text over HTTP."""

from tests.server.documents import word_file
from tests.server.serving import TOKENS, bearer, events_of

TEXT = "Refunds are possible for thirty days after delivery.\r\nGift cards can be refunded."


def test_a_check_is_given_whole_and_is_its_owners_thread(serve):
    client = serve(api_tokens=TOKENS)
    assert client.post("/check", json={"text": TEXT}).status_code == 401
    record = client.post("/check", json={"text": TEXT, "report": True}, headers=bearer("ann")).json()
    assert [each["verdict"] for each in record["claims"]] == ["supported", "contradicted"]
    assert [TEXT[each["start"] : each["end"]] for each in record["claims"]] == TEXT.split("\r\n")
    assert "✗ Contradicted" in record["report"]
    replay = f"/threads/{record['thread_id']}/replay"
    assert [client.get(replay, headers=bearer(owner)).status_code for owner in ("ann", "bob")] == [200, 404]


def test_a_stream_gives_each_claim_as_it_comes(serve):
    with serve().stream("POST", "/check", json={"text": TEXT, "stream": True}) as response:
        *claims, (name, result) = events_of(response)
    assert [(name, data["done"], data["total"]) for name, data in claims] == [("claim", 1, 2), ("claim", 2, 2)]
    assert (name, result["claims"]) == ("result", [data["claim"] for _, data in claims])


def test_what_cannot_be_checked_gets_an_errors_status(serve):
    client = serve(check_chars=1_000)
    for body in ({"text": " "}, {"text": "Yes. " * 300, "stream": True}, {"text": TEXT, "options": {"fils": []}}):
        reply = client.post("/check", json=body)
        assert (reply.status_code, reply.json()["code"]) == (422, "invalid_request")


def test_a_file_is_read_for_checking(serve):
    client = serve()
    assert "# " in client.post("/check/text?name=a.docx", content=word_file()).json()["text"]
    assert client.post("/check/text?name=a.txt", content="Café.".encode("utf-16")).json() == {"text": "Café."}
    assert "damaged" in client.post("/check/text?name=a.docx", content=b"no").json()["message"]
