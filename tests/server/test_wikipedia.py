"""The `wikipedia` tool, only ever against the stand-in."""

import socket

import pytest
from langchain_core.tools import ToolException

from quoth import Result, Threads
from quoth.settings import Settings
from quoth.tools.wikipedia import wikipedia_tool
from tests.planners.chat.scripts import call, choose, scripted
from tests.server.serving import REFUND
from tests.server.stand_in_wiki import stand_in_wiki

PAINTER = "Who painted the Night Watch?"


@pytest.fixture
def wiki():
    with stand_in_wiki() as server:
        yield server


def ask(graph, question):
    return Result.model_validate(graph.invoke({"question": question}, {"configurable": {"thread_id": "t"}}))


def test_it_is_cited_by_revision_marked_as_outside_and_replayed_offline(make_graph):
    with stand_in_wiki() as wiki:
        graph = make_graph(**wiki.settings)
        result = ask(graph, PAINTER)
    (citation,) = result.citations
    assert (citation.kind, citation.source, citation.heading) == ("tool", "wikipedia", "The Night Watch")
    assert (citation.url, "Rembrandt" in citation.quote) == (f"{wiki.base}/index.php?oldid=33", True)
    assert [warning.code for warning in result.warnings] == ["outside_source"]
    seen = Threads(graph).replay("t")[-1].passages
    assert any(passage.url == citation.url and citation.quote in passage.quote for passage in seen)


def test_a_chat_model_can_call_it_and_choose_from_its_text(make_graph, wiki):
    model = scripted(call("wikipedia", query="painted Night Watch"), choose("Rembrandt"))
    result = ask(make_graph(model=model, consult="always", **wiki.settings), PAINTER)
    assert (result.decided_by, result.model_calls) == ("chat-model", 2)
    assert result.citations[0].url == f"{wiki.base}/index.php?oldid=33"


def test_nothing_is_sent_unless_it_is_on_and_the_corpus_has_no_answer(make_graph, wiki):
    assert ask(make_graph(**wiki.settings | {"wikipedia": False}), PAINTER).status == "refused"
    assert ask(make_graph(**wiki.settings), REFUND).citations[0].kind == "corpus"
    assert wiki.requests == []


def test_no_article_is_a_plain_refusal_and_a_fault_is_named(make_graph, wiki):
    graph = make_graph(**wiki.settings)
    assert ask(graph, "Who composed the Goldberg Variations?").reason == "no_evidence"
    wiki.faults.append((200, {}, {"error": {"code": "readapidenied", "info": "You need read permission."}}))
    failed = ask(graph, PAINTER)
    assert (failed.reason, "readapidenied" in failed.answer) == ("tool_failed", True)


def test_a_fact_at_the_end_of_a_long_article_is_kept(wiki):
    text = wikipedia_tool(Settings(**wiki.settings, tool_output_chars=200)).invoke("When was the Night Watch trimmed?")
    assert text == "Rembrandt painted the Night Watch in 1642.\n\nThe Night Watch was trimmed in 1715."


@pytest.mark.parametrize(
    ("query", "said"), [("scan pixels", "Its scan has 10¹¹ pixels."), ("weight", "Weight: 337 kg")]
)
def test_powers_and_tables_survive(wiki, query, said):
    assert wikipedia_tool(Settings(**wiki.settings)).invoke(query).split("\n\n")[1:] == [said]


def test_it_names_itself_and_sends_words_without_operators(wiki):
    tool = wikipedia_tool(Settings(**wiki.settings, wikipedia_contact="me@example.org"))
    for query in ('Is insource:/x/ -"Night*" OR Rembrandt\'s?', "gallery " * 100, "?"):
        assert tool.invoke(query) is not None
    (first, headers), (long, _), *_ = wiki.requests
    assert first["gsrsearch"] == "insource x night rembrandt"
    assert len(long["gsrsearch"]) <= 300
    assert headers["User-Agent"].startswith("quoth/")
    assert "(me@example.org)" in headers["User-Agent"]


@pytest.mark.parametrize("fault", [(429, b"Slow down"), (503, b""), (200, {"error": {"code": "ratelimited"}})])
def test_it_tries_again_when_told_to_wait_but_not_for_ever(wiki, fault):
    tool, told = wikipedia_tool(Settings(**wiki.settings)), (fault[0], {"Retry-After": "0"}, fault[1])
    wiki.faults += [told] * 5
    with pytest.raises(ToolException, match=r"limiting requests.*wikipedia_contact"):
        tool.invoke(PAINTER)
    assert len(wiki.requests) == 3
    assert "Rembrandt" in tool.invoke(PAINTER)


def test_a_long_wait_is_kept_across_calls(wiki):
    tool = wikipedia_tool(Settings(**wiki.settings))
    wiki.faults.append((429, {"Retry-After": "900"}, b""))
    for _ in range(2):
        with pytest.raises(ToolException, match="Try again in"):
            tool.invoke(PAINTER)
    assert len(wiki.requests) == 1


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        ((403, {}, b"Set a user agent"), "QUOTH_WIKIPEDIA_CONTACT"),
        ((500, {}, b""), "later"),
        ((200, {}, b"<html>"), "wikipedia_url"),
        ((302, {"Location": "/elsewhere"}, b""), "wikipedia_url"),
        ((200, {}, b" " * 4_000_001), "too long"),
    ],
    ids=["403", "500", "html", "redirect", "huge"],
)
def test_any_other_fault_is_one_request_and_a_line_of_advice(wiki, fault, advice):
    wiki.faults.append(fault)
    with pytest.raises(ToolException, match=advice):
        wikipedia_tool(Settings(**wiki.settings)).invoke(PAINTER)
    assert len(wiki.requests) == 1


def test_a_silent_server_meets_the_deadline():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = Settings(wikipedia_url=f"http://127.0.0.1:{silent.getsockname()[1]}/api.php", tool_timeout=0.2)
        with pytest.raises(ToolException, match="did not answer"):
            wikipedia_tool(settings).invoke(PAINTER)
