"""The compiled graph on the real encoders, Chroma and SQLite."""

import asyncio
import secrets
import socket

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from quoth import QuothError, Result, build_graph

REFUND = "How long is the refund window?"


def thread():
    return {"configurable": {"thread_id": secrets.token_hex(4)}}


def ask(graph, *questions, **options):
    config = thread()
    return [Result.model_validate(graph.invoke({"question": q, "options": options}, config)) for q in questions][-1]


def test_an_answer_has_its_file_and_lines(sample_graph):
    result = ask(sample_graph, REFUND, length="brief")
    (citation,) = result.citations
    assert (citation.source, citation.lines, citation.heading) == (
        "policies/refunds.md",
        (5, 6),
        "Refunds > Time limits",
    )
    assert citation.quote == "Refunds are possible for **30 days**\nafter delivery."
    assert result.answer == "Refunds are possible for 30 days after delivery. [1]"


def test_all_four_ways_to_run_agree(sample_graph):
    async def asynchronously():
        chunks = [chunk async for chunk in sample_graph.astream({"question": REFUND}, thread(), stream_mode="values")]
        return [chunks[-1], await sample_graph.ainvoke({"question": REFUND}, thread())]

    streamed = list(sample_graph.stream({"question": REFUND}, thread(), stream_mode="values"))[-1]
    assert {out["answer"] for out in [streamed, *asyncio.run(asynchronously())]} == {ask(sample_graph, REFUND).answer}


def test_trace_events_are_streamed_as_they_happen(sample_graph):
    events = sample_graph.stream({"question": "What is 47 * 23?"}, thread(), stream_mode="custom")
    assert [event["node"] for event in events] == ["retrieve", "plan", "act", "observe", "plan", "answer"]


def test_nothing_of_one_turn_reaches_the_next(sample_graph):
    result = ask(sample_graph, REFUND, "What is 47 * 23?", "Who painted the Sistine Chapel?")
    assert (result.reason, result.citations, result.computed, result.turn) == ("no_evidence", [], [], 3)


def test_a_near_miss_is_refused_with_the_nearest_passages(sample_graph):
    result = ask(sample_graph, "Which bank handles the refunds?")
    assert (result.reason, result.nearest[0].source) == ("not_answered", "policies/refunds.md")


@pytest.mark.parametrize(
    "typed", ["how long is the refund window", "HOW LONG IS THE REFUND WINDOW", "How long is the refnud window?"]
)
def test_a_question_as_people_type_it(sample_graph, typed):
    assert ask(sample_graph, typed).citations == ask(sample_graph, REFUND).citations


@pytest.mark.parametrize(
    ("questions", "expected"),
    [
        (["What is fixed in 3.11.4?"], ["counted rain twice"]),
        (["Which client libraries work with C++?"], ["Python and C++"]),
        (["What does the warranty not cover?"], ["lightning strikes", "ageing of the battery"]),
        (["Which is the bestselling model?", "and its warranty?"], ["three years"]),
        (["Who repairs stations under warranty?", "Where are they based?"], ["Penrith"]),
        (["How much does the Garden cost?", "and the Field?"], ["389"]),
        (["Which model is the heaviest?"], ["Field"]),
        (["In which town is the company that carries out repairs based?"], ["Repairs under warranty", "Penrith"]),
        (["What is 7 * 8?", "multiply that by 3"], ["= 168"]),
        ([REFUND, "multiply that by 3"], ["30 * 3 = 90"]),
        (["How much does the Garden cost?", "multiply that by 3"], ["219 * 3 = 657"]),
        (["What's 15% of 340, and who is the CEO?"], ["= 51", "No answer was found for this part: who is the CEO?"]),
        (["In warranty.md, how long does a repair take?"], ["ten working days"]),
        (["summarise roost.md"], ["400 days", "2.4 GHz", "port 8417"]),
        (["what documents do you have?"], ["policies/refunds.md"]),
    ],
)
def test_kinds_of_question(sample_graph, questions, expected):
    answer = ask(sample_graph, *questions).answer
    assert [text for text in expected if text not in answer] == []


def test_a_sum_on_one_of_several_figures_is_refused(sample_graph):
    result = ask(sample_graph, "Which version added frost alerts?", "multiply that by 3")
    assert result.status == "refused" and "which number" in result.answer


def test_a_quote_whose_figure_is_too_long_for_an_integer(tmp_path):
    (tmp_path / "club.md").write_text("The account number of the club is 123456789012345678901234.")
    with build_graph(corpus=tmp_path / "club.md", home=tmp_path / "home") as graph:
        assert "123456789012345678901234" in ask(graph, "What is the account number of the club?").answer


def test_a_second_search_follows_a_name(tmp_path):
    (tmp_path / "docs").mkdir()
    documents = {
        "bridge": "# Alder Bridge\n\nAlder Bridge is a stone bridge of 1871. It was designed by Mirela Vantongeren.",
        "architect": "# Mirela Vantongeren\n\nMirela Vantongeren grew up in Ghent, where she was born in 1830.",
    }
    for number in range(20):  # closer to the question than the architect's page, so that one search misses it
        documents[f"other-{number}"] = f"# Crossing {number}\n\nThe person who designed bridge {number} is unknown."
    for name, text in documents.items():
        (tmp_path / "docs" / f"{name}.md").write_text(text)
    with build_graph(corpus=tmp_path / "docs", home=tmp_path / "home") as graph:
        result = ask(graph, "In which city did the person who designed Alder Bridge grow up?")
    assert {"bridge.md", "architect.md"} <= {citation.source for citation in result.citations}
    assert [event.detail["tool"] for event in result.trace if event.node == "act"] == ["search_documents"]


def test_strictness_trades_coverage_for_precision(sample_graph):
    statuses = [ask(sample_graph, "Can I get my money back?", strictness=level).status for level in (0, 1)]
    assert statuses == ["answered", "refused"]


def test_once_the_models_are_built_no_network_is_touched(sample_graph, sample_corpus, tmp_path, monkeypatch):
    ask(sample_graph, REFUND)
    touched = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: touched.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: touched.append(address))
    with build_graph(corpus=sample_corpus, home=tmp_path) as graph:
        assert ask(graph, REFUND).status == "answered"
    assert touched == []


def test_a_missing_corpus_is_a_fault_of_set_up(tmp_path):
    with pytest.raises(QuothError, match="does not exist"):
        build_graph(corpus=tmp_path / "nowhere")


WORDS = st.sampled_from(["ferry", "harbour", "**seven**", "`code`", "café", "[a link](x.md)", "3.5", "&amp;", "渡轮"])
SENTENCE = st.lists(st.tuples(WORDS, st.sampled_from([" ", " ", "\n"])), min_size=1, max_size=9).map(
    lambda words: "The ferry " + "".join(word + gap for word, gap in words) + "leaves."
)
BLOCK = st.one_of(
    st.lists(SENTENCE, min_size=1, max_size=4).map(" ".join),
    st.lists(SENTENCE, min_size=1, max_size=3).map(lambda items: "\n".join(f"- {item}" for item in items)),
    SENTENCE.map(lambda sentence: f"> {sentence}"),
    SENTENCE.map(lambda sentence: f"```\n{sentence}\n```"),
    st.just("## Ferry"),
    st.just("| Ferry | Leaves |\n| --- | --- |\n| North | 7 |\n| South | 9 |"),
)


@pytest.fixture(scope="module")
def changing(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("changing")
    with build_graph(corpus=corpus, home=tmp_path_factory.mktemp("home")) as graph:
        yield graph, corpus / "ferry.md"


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    blocks=st.lists(BLOCK, max_size=5),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    length=st.sampled_from(["auto", "brief", "full"]),
)
def test_every_quote_is_the_slice_that_its_citation_names(changing, blocks, ending, encoding, length):
    graph, path = changing
    text = "\n\n".join([*blocks, "The ferry leaves the harbour."]) + "\n"
    path.write_bytes(text.replace("\n", ending).encode(encoding))
    result = ask(graph, "When does the ferry leave?", strictness=0, length=length)
    assert result.citations
    for citation in result.citations:
        first, last = citation.lines
        assert citation.quote in "\n".join(text.split("\n")[first - 1 : last])
        assert citation.quote.count("\n") == last - first
