"""Grids over HTTP."""

from tests.conftest import ROOT
from tests.server.serving import TOKENS, bearer, events_of

LEASES, RENT, DEPOSIT = ROOT / "examples" / "leases", "How much is the rent?", "How much is the deposit?"


def test_a_grid_is_streamed_changed_marked_exported_and_deleted(serve, backend):
    client = serve(corpus=LEASES, **backend)
    with client.stream("POST", "/grids", json={"questions": [f"Deposit: {DEPOSIT}"], "stream": True}) as response:
        (first, empty), *cells, (last, result) = events_of(response)
    assert (first, [row["cells"] for row in empty["rows"]], last) == ("grid", [[None]] * 3, "result")
    assert [(name, data["done"], data["total"]) for name, data in cells] == [("cell", n, 3) for n in (1, 2, 3)]
    assert {data["source"]: [data["cell"]] for _, data in cells} == {r["source"]: r["cells"] for r in result["rows"]}

    client, path = serve(corpus=LEASES, **backend), f"/grids/{result['grid_id']}"
    assert client.get(path).json()["rows"] == result["rows"]
    columns = [{"label": "Held: £", "question": DEPOSIT}, RENT]
    body = {"questions": columns, "options": {"files": ["mill-cottage.md"]}, "traces": False}
    changed = client.put(path, json=body).json()
    assert (changed["asked"], changed["labels"], changed["rows"][0]["cells"][0]["trace"]) == (1, ["Held: £", RENT], [])

    mark = {"source": "mill-cottage.md", "question": RENT, "mark": {"verdict": "wrong", "correction": "=1+1"}}
    assert client.put(f"{path}/marks", json=mark).json()["standing"] == "corrected"
    assert ",'=1+1," in client.get(f"{path}/export?format=csv").text
    assert client.put(f"{path}/marks", json=mark | {"mark": None}).json()["short"].startswith("£1,400")
    assert client.get("/threads").json() == []
    assert (client.delete(path).status_code, client.get("/grids").json()) == (204, [])


def test_a_grid_is_its_owners_alone(serve):
    client, body = serve(corpus=LEASES, api_tokens=TOKENS), {"questions": [RENT]}
    assert client.post("/grids", json=body).status_code == 401
    path = f"/grids/{client.post('/grids', json=body, headers=bearer('ann')).json()['grid_id']}"
    mark = {"source": "mill-cottage.md", "question": RENT, "mark": {"verdict": "right"}}
    calls = [
        ("GET", "", None),
        ("PUT", "", body),
        ("PUT", "/marks", mark),
        ("GET", "/export", None),
        ("DELETE", "", None),
    ]
    assert client.get("/grids", headers=bearer("bob")).json() == []
    for owner, statuses in (("bob", {404}), ("ann", {200, 204})):
        replies = [client.request(how, path + rest, json=json, headers=bearer(owner)) for how, rest, json in calls]
        assert {reply.status_code for reply in replies} == statuses


def test_a_grid_that_cannot_start_gets_an_errors_status(serve):
    client = serve(corpus=LEASES, grid_cells=3)
    for questions in ([], [" "], [RENT, DEPOSIT]):
        reply = client.post("/grids", json={"questions": questions, "stream": True})
        assert (reply.status_code, reply.json()["code"]) == (422, "invalid_request")
