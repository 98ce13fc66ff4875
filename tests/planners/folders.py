"""Asking a folder that a test has written, through the whole graph with the real models."""

import secrets
from contextlib import contextmanager

from quoth import Result, build_graph


@contextmanager
def asking(documents, tmp_path_factory):
    """Gives `ask(*turns, **options)`, which returns the last record. A turn may be a pair of a question and options."""
    corpus = tmp_path_factory.mktemp("folder")
    for name, content in documents.items():
        (corpus / name).parent.mkdir(exist_ok=True)
        (corpus / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def ask(*turns, **options):
        config = {"configurable": {"thread_id": secrets.token_hex(4)}}
        for turn in turns:
            question, own = turn if isinstance(turn, tuple) else (turn, options)
            result = Result.model_validate(graph.invoke({"question": question, "options": own}, config))
        for citation in result.citations:
            if citation.lines:
                first, last = citation.lines
                assert citation.quote in "\n".join(documents[citation.source].split("\n")[first - 1 : last])
        return result

    with build_graph(corpus=corpus, home=tmp_path_factory.mktemp("home")) as graph:
        yield ask


def sources(result):
    return list(dict.fromkeys(citation.source for citation in result.citations))


def codes(result):
    return [warning.code for warning in result.warnings]


def in_order(text, *pieces):
    places = [text.index(piece) for piece in pieces]
    return places == sorted(places)
