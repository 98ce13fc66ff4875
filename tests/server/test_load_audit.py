"""The load test's audit must be able to fail."""

from benchmarks.load import LoadRun, SentRequest, audit
from tests.server.serving import TOKENS, bearer


def test_it_counts_a_turn_that_was_lost_cut_off_or_stored_under_another_owner(serve):
    client = serve(api_tokens=TOKENS)

    def ask(owner, question):
        return client.post("/ask", json={"question": question, "thread_id": "t"}, headers=bearer(owner)).json()

    attempts = [SentRequest(owner, "t", "What is 1 + 1?", ask(owner, "What is 1 + 1?")) for owner in TOKENS]
    run = LoadRun([], TOKENS, None, 0, attempts)
    assert not any(audit(run, client).values())

    attempts.append(SentRequest("ann", "t", "What is 2 + 2?", ask("bob", "What is 2 + 2?")))
    attempts.append(SentRequest("bob", "t", "What is 3 + 3?"))
    ask("bob", "What is 3 + 3?")
    assert audit(run, client) == {"lost": 1, "not_the_owners": 1, "stored_but_cut_off": 1, "threads_with_gaps": 0}
