"""`documents=`, `retriever=` and `reranker=`: LangChain's parts in the place of ours."""

import pytest
from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.runnables import RunnableLambda

from quoth import QuothError, Threads, build_graph, evaluate
from tests.threads.asking import SUM, ask, on

FERRY = "When does the ferry leave the harbour?"
PACKING = "What should I pack for the crossing?"
DOCUMENTS = [
    Document("# Ferry\n\nThe ferry leaves the harbour at **seven** in the morning.", metadata={"source": "ferry.md"}),
    Document("The museum closes at five on Sundays.", metadata={"source": "https://example.invalid/museum?a=1"}),
    Document("Dogs are welcome.", metadata={"source": "guide.pdf", "page": 0, "total_pages": 2}),
    Document(
        "A bicycle costs 4*2*3 euros to hire for a day.", metadata={"source": "guide.pdf", "page": 1, "total_pages": 2}
    ),
    Document("Pack these for the crossing:\n\n- a warm coat\n- your passport\n- some water"),
]


@pytest.fixture
def graph_on(make_graph, tmp_path):
    """A graph whose corpus folder would answer wrongly, if it were read."""
    (tmp_path / "wrong.md").write_text("The ferry leaves the harbour at noon.")
    return lambda **given: make_graph(corpus=tmp_path / "wrong.md", **given)


@pytest.fixture(params=["documents", "retriever"])
def given(request):
    return {request.param: DOCUMENTS if request.param == "documents" else RunnableLambda(lambda query: DOCUMENTS)}


def test_it_quotes_exactly_cites_the_source_and_still_refuses(graph_on, given, tmp_path):
    graph = graph_on(**given)
    [ferry] = ask(graph, FERRY, "a")["citations"]
    assert (ferry["source"], ferry["quote"]) == ("ferry.md", DOCUMENTS[0].page_content.splitlines()[2])
    assert ferry["lines"] == ([3, 3] if "documents" in given else None)  # a retriever may return any part of a file
    assert ask(graph, "When does the museum close?", "b")["citations"][0]["source"] == DOCUMENTS[1].metadata["source"]
    hire = ask(graph, "How much does a bicycle cost to hire?", "c")
    assert "4*2*3" in hire["answer"] and (hire["citations"][0]["page"], hire["citations"][0]["lines"]) == (2, None)
    packing = ask(graph, PACKING, "d")
    assert "coat" in packing["answer"] and "water" in packing["answer"]
    assert packing["citations"][0]["source"] == "document 5"
    assert ask(graph, "Who painted the ceiling of the chapel?", "e")["status"] == "refused"
    assert ask(graph, SUM, "f")["computed"][0]["value"] == 1081
    assert Threads(graph).path("a") == ["retrieve", "plan", "answer"]
    assert not (tmp_path / "home" / "indexes").exists()


def test_it_can_be_evaluated(graph_on, given):
    case = {"question": FERRY, "phrases": ["seven"], "sources": ["ferry.md"]}
    assert evaluate(graph_on(**given), [case]).pass_rate == 1


def test_a_paused_turn_goes_on_in_a_graph_that_has_retrieved_nothing(graph_on, given):
    graph_on(**given).invoke({"question": FERRY}, on("t"), interrupt_before=["plan"])
    assert "seven" in Threads(graph_on(**given)).resume("t").answer


def test_what_the_retriever_no_longer_returns_is_not_quoted(graph_on):
    stored = [DOCUMENTS[0]]
    graph = graph_on(retriever=RunnableLambda(lambda query: stored))
    assert "seven" in graph.invoke({"question": FERRY})["answer"]
    stored[0] = Document("The ferry leaves the harbour at nine.", metadata={"source": "ferry.md"})
    assert "nine" in graph.invoke({"question": FERRY})["answer"]
    stored.clear()
    assert graph.invoke({"question": FERRY})["reason"] == "no_evidence"


def test_no_folder_is_needed(tmp_path):
    with build_graph(documents=iter(DOCUMENTS), corpus=tmp_path / "nowhere") as graph:
        assert graph.app.settings.corpus_key == "given in Python"


class Keeping(BaseDocumentCompressor):
    """Keeps one source's passages, and rewrites them as an extracting compressor would."""

    source: str

    def compress_documents(self, documents, query, callbacks=None):
        kept = (each for each in documents if each.metadata["source"] == self.source)
        return [Document("The ferry never leaves.", metadata=each.metadata) for each in kept]


@pytest.mark.parametrize(("source", "hour"), [("summer.md", "six"), ("winter.md", "ten")])
@pytest.mark.parametrize("kind", ["compressor", "function"])
def test_a_reranker_chooses_but_neither_writes_nor_judges(graph_on, kind, source, hour):
    def scores(query, texts):
        return [1000.0 * (hour in text) for text in texts]

    hours = {"summer.md": "six", "winter.md": "ten"}
    documents = [
        Document(f"The ferry leaves the harbour at {at}.", metadata={"source": name}) for name, at in hours.items()
    ]
    graph = graph_on(documents=documents, reranker=scores if kind == "function" else Keeping(source=source), passages=1)
    assert [cited["quote"] for cited in ask(graph, FERRY)["citations"]] == [f"The ferry leaves the harbour at {hour}."]
    assert ask(graph, "Who painted the ceiling of the chapel?", "other")["status"] == "refused"


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"documents": ["text"]}, "list of LangChain documents"),
        ({"documents": DOCUMENTS[0]}, "list of LangChain documents"),
        ({"documents": []}, "no text to answer from"),
        ({"documents": [Document(" ")]}, "no text to answer from"),
        ({"documents": DOCUMENTS, "retriever": RunnableLambda(list)}, "Give one of them"),
        ({"retriever": object()}, "as_retriever"),
        ({"retriever": RunnableLambda(str)}, "What the retriever returns"),
        ({"documents": DOCUMENTS, "reranker": "best"}, "document compressor"),
        ({"documents": DOCUMENTS, "reranker": lambda query, texts: 0.5}, "one number for each text"),
    ],
)
def test_a_part_of_the_wrong_kind_is_an_error_with_its_fix(graph_on, given, said):
    with pytest.raises(QuothError, match=said):
        ask(graph_on(**given), FERRY)
