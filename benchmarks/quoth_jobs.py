"""quoth's side of each measurement, run in a process of its own."""

import json
import secrets
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.processes import serve, spread
from quoth.app import App
from quoth.documents.citing import excerpts
from quoth.documents.passage import Passage, context_of, searchable_text
from quoth.evals.cases import Case
from quoth.evals.checks import PASS, Originals, quoted_text, verdict
from quoth.evals.matching import words
from quoth.index.back_ends import database_for, vector_store_for
from quoth.index.vectors import VectorTable
from quoth.models.encoders import Encoders
from quoth.records import Result
from quoth.settings import load_settings

WARM_UP = 32


def fetch() -> dict[str, str]:
    """Download and build the models, so that no measurement includes that. Gives the names of those the peers use."""
    with closing(Encoders(load_settings())) as encoders:
        for encoder in encoders.all():
            encoder.load()
        # The peers' reader is the model that the judge was trained from.
        roles = zip(("embedder", "reranker", "reader"), encoders.all()[:3], strict=True)
        return {role: encoder.model.name for role, encoder in roles}


def sample(corpus: str, home: str, count: int) -> list[str]:
    """Evenly spaced passages, as they are embedded."""
    with _app(corpus, home) as app:
        return [searchable_text(passage) for passage in spread(_passages(app), count)]


def export(corpus: str, home: str, passages: str, vectors: str) -> None:
    """Write the index's passages and their vectors, for a peer's store."""
    with _app(corpus, home) as app, closing(database_for(app.settings)) as database:
        found = _passages(app)
        table = VectorTable(database, vector_store_for(app.settings), app.encoders.embedder)
        np.save(vectors, table.of_texts([searchable_text(passage) for passage in found]))
    with Path(passages).open("w", encoding="utf-8") as file:
        for passage in found:
            line = {"text": passage["text"], "context": context_of(passage), "source": passage["source"]}
            print(json.dumps(line), file=file)


def embed(texts: list[str]) -> float:
    """Seconds that the embedder takes over the texts, warm."""
    with closing(Encoders(load_settings())) as encoders:
        encoders.embedder.embed_passages(texts[:WARM_UP])
        started = time.perf_counter()
        encoders.embedder.embed_passages(texts)
        return time.perf_counter() - started


def index(corpus: str, home: str, synthetic: bool) -> dict[str, int]:
    """What `quoth index` does, with a choice of vectors."""
    with _app(corpus, home, synthetic) as app:
        report = app.folder_index.refresh()
    files = len(report.added) + len(report.changed) + report.unchanged
    return {"files": files, "added": len(report.added), "passages": report.passages, "distinct": report.embedded}


def answer(corpus: str, home: str, synthetic: bool, cases: list[dict[str, Any]], warm_up: str) -> list[dict[str, Any]]:
    """Each case's last turn, timed around `invoke`, with its checkpoints going to disk."""
    from quoth.graph.compiled import compile_app

    with _app(corpus, home, synthetic) as app:
        app.encoders.load()
        graph, stages = compile_app(app), _watch(app)
        asked: Counter[str] = Counter()

        def ask(question: str, thread: str, options: dict[str, Any]) -> tuple[Result, float]:
            asked[question] += 1
            stages.clear()
            started = time.perf_counter()
            output = graph.invoke({"question": question, "options": options}, {"configurable": {"thread_id": thread}})
            seconds = time.perf_counter() - started
            return Result.model_validate(output), seconds

        ask(warm_up, secrets.token_hex(4), {})
        originals, replies = Originals(app.settings.corpus, app.index), []
        for case in map(Case.model_validate, cases):
            thread = secrets.token_hex(4)
            result, seconds = [ask(question, thread, case.options) for question in [*case.history, case.question]][-1]
            rest = {
                "the rest of the nodes": result.seconds - sum(stages.values()),
                "LangGraph and checkpoints": seconds - result.seconds,
            }
            timing = {"seconds": seconds, "stages": {**stages, **rest}, "repeated": asked[case.question] > 1}
            replies.append(timing | _scored(case, result, originals))
    return replies


def score_spans(corpus: str, home: str, cases: list[dict[str, Any]], spans: list[Any]) -> list[dict[str, Any]]:
    """Hold a peer's answers to the same checks, each widened to the sentences that it stands in."""
    with _app(corpus, home) as app:
        passages, originals = _passages(app), Originals(app.settings.corpus, app.index)
        return [
            _scored(Case.model_validate(case), _as_result(span, passages), originals)
            for case, span in zip(cases, spans, strict=True)
        ]


def _app(corpus: str, home: str, synthetic: bool = False) -> App:
    settings = load_settings(corpus=corpus, home=home)
    if not synthetic:
        return App(settings)
    from benchmarks.scaled import SyntheticEmbeddings

    return App(settings, embeddings=SyntheticEmbeddings(Encoders(settings).embedder))


def _passages(app: App) -> list[Passage]:
    return [passage for source in sorted(app.index.sources()) for passage in app.index.passages(source)]


def _watch(app: App) -> dict[str, float]:
    """Put a stopwatch on each stage. Gives the seconds by stage, for the caller to clear."""
    spent: dict[str, float] = {}

    def watched(stage: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            started = time.perf_counter()
            try:
                return method(*args, **kwargs)
            finally:
                spent[stage] = spent.get(stage, 0.0) + time.perf_counter() - started

        return call

    for stage, part, name in (
        ("freshness check", app.index, "refresh"),
        ("keyword search", app.index, "by_keywords"),
        ("vector search, with embedding the query", app.index, "by_meaning"),
        ("reranker", app.encoders.reranker, "score"),
        ("judge", app.encoders.judge, "read"),
    ):
        if part is not None:
            setattr(part, name, watched(stage, getattr(part, name)))
    return spent


def _as_result(span: list[int] | None, passages: list[Passage]) -> Result:
    if span is None:
        return Result(status="refused", reason="not_answered", answer="")
    number, start, end = span
    sentences = passages[number]["sentences"]
    touched = [at for at, sentence in enumerate(sentences) if sentence["start"] < end and start < sentence["end"]]
    quoted = excerpts(passages[number], touched or range(len(sentences)))
    text = " ".join(excerpt.plain for excerpt in quoted)
    return Result(status="answered", answer=text, citations=[excerpt.citation for excerpt in quoted])


def _scored(case: Case, result: Result, originals: Originals) -> dict[str, Any]:
    length = len(words(quoted_text(result))) if result.status == "answered" else None
    return {"kind": case.kind, "passed": verdict(case, result, originals) == PASS, "words": length}


if __name__ == "__main__":
    serve(fetch, sample, export, embed, index, answer, score_spans)
