"""What the index promises, seen from a conversation, with the real encoders."""

import os

import pytest

from quoth import Threads, build_graph
from quoth.index.back_ends import index_folder


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus")
    rows = (f"Bolt {number};Aisle {number % 9};{number * 3},50" for number in range(1, 201))
    table = "\r\n".join(["Stock für März", "", "Part;Place;Price", *rows]).replace("Bolt 180", "Copper gasket")
    (corpus / "Bestand März.CSV").write_bytes(table.encode("cp1252"))
    for name in ("ferry.md", "ferry copy.md"):
        (corpus / name).write_text("# Ferry\n\nThe first ferry leaves the harbour at 6:40.\n", encoding="utf-16")
    with build_graph(corpus=corpus, home=tmp_path_factory.mktemp("home")) as graph:
        yield graph


@pytest.fixture
def cited(graph, request):
    """Asks in the test's own thread, and gives the source and quote of each citation."""

    def cited(question):
        record = graph.invoke({"question": question}, {"configurable": {"thread_id": request.node.name}})
        return [(citation["source"], citation["quote"]) for citation in record["citations"]]

    return cited


def test_row_180_of_200_is_shown_with_its_header(cited):
    quotes = [quote for _, quote in cited("What is the price of the copper gasket?")]
    assert quotes == ["Part;Place;Price", "Copper gasket;Aisle 0;540,50"]


def test_a_passage_in_two_files_is_quoted_once(cited):
    quotes = [quote for _, quote in cited("When does the first ferry leave?")]
    assert quotes == ["The first ferry leaves the harbour at 6:40."]


def test_the_next_answer_follows_the_files(graph, cited):
    path, question = graph.app.settings.corpus / "museum.txt", "When does the museum close?"
    path.write_text("The museum closes at 5 pm.")
    assert cited(question) == [("museum.txt", "The museum closes at 5 pm.")]
    before = path.stat()
    path.write_text("The museum closes at 7 pm.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cited(question) == [("museum.txt", "The museum closes at 7 pm.")]
    path = path.rename(path.with_name("hours.txt"))
    assert cited(question) == [("hours.txt", "The museum closes at 7 pm.")]
    path.unlink()
    assert cited(question) == []


def test_a_damaged_index_is_rebuilt_and_the_thread_goes_on(graph, cited, request):
    first = cited("When does the first ferry leave?")
    graph.app.index.close()
    for path in index_folder(graph.app.settings).rglob("*.sqlite*"):
        path.write_bytes(b"not a database" * 500)
    assert cited("When does the first ferry leave?") == first
    turns = Threads(graph).show(request.node.name).transcript
    assert [[notice.code for notice in turn.result.warnings] for turn in turns] == [[], ["index_rebuilt"]]
