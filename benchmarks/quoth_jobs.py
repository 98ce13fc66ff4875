"""quoth's side of each measurement, run in a process of its own."""

import json
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.processes import serve, spread
from quoth.documents.citing import excerpts
from quoth.documents.discovery import Folder
from quoth.documents.passage import Passage, context_of, searchable_text
from quoth.documents.read import Unreadable, read_document
from quoth.evals.cases import Case
from quoth.evals.checks import PASS, Originals, quoted_text, verdict
from quoth.evals.matching import words
from quoth.index.index import Index
from quoth.models.encoders import Encoders
from quoth.records import Result
from quoth.settings import Settings, load_settings

WARM_UP = 32


def fetch() -> dict[str, str]:
    """Download and build the encoders, so that no measurement includes that. Gives their names."""
    with closing(Encoders(load_settings())) as encoders:
        for encoder in encoders.all():
            encoder.load()
        roles = zip(("embedder", "reranker", "reader"), encoders.all(), strict=True)
        return {role: encoder.model.name for role, encoder in roles}


def export(corpus: str, passages: str, sample: int) -> list[str]:
    """Write the passages for a peer to index. Gives a sample of them, as they are embedded."""
    found = list(_passages(corpus))
    with Path(passages).open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": p["text"], "context": context_of(p)}) + "\n" for p in found)
    return [searchable_text(passage) for passage in spread(found, sample)]


def embed(texts: list[str]) -> float:
    """Seconds that the embedder takes over the texts, warm."""
    with closing(Encoders(load_settings())) as encoders:
        encoders.embedder.embed_passages(texts[:WARM_UP])
        started = time.perf_counter()
        encoders.embedder.embed_passages(texts)
        return time.perf_counter() - started


def index(corpus: str, home: str, synthetic: bool) -> dict[str, int]:
    """What `quoth index` does, with a choice of vectors."""
    with _opened(corpus, home, synthetic) as (_, _, opened):
        report = opened.refresh()
    return {"files": len(report.added), "passages": report.passages, "distinct": report.embedded}


def answer(corpus: str, home: str, synthetic: bool, cases: list[dict[str, Any]], warm_up: str) -> list[dict[str, Any]]:
    """Each case's last turn, timed around `invoke`, with its checkpoints going to disk."""
    from quoth.graph.build import assemble

    with (
        _opened(corpus, home, synthetic) as (settings, encoders, opened),
        assemble(settings, encoders, opened) as graph,
    ):
        stages = _watch(encoders, opened)
        asked: Counter[str] = Counter()

        def ask(question: str, thread: str, options: dict[str, Any]) -> tuple[Result, float]:
            asked[question] += 1
            stages.clear()
            started = time.perf_counter()
            output = graph.invoke({"question": question, "options": options}, {"configurable": {"thread_id": thread}})
            seconds = time.perf_counter() - started
            return Result.model_validate(output), seconds

        for encoder in encoders.all():
            encoder.load()
        ask(warm_up, secrets.token_hex(4), {})
        originals, replies = Originals(settings.corpus, opened), []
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
    passages = list(_passages(corpus))
    with _opened(corpus, home, synthetic=False) as (settings, _, opened):
        originals = Originals(settings.corpus, opened)
        return [
            _scored(Case.model_validate(case), _as_result(span, passages), originals)
            for case, span in zip(cases, spans, strict=True)
        ]


@contextmanager
def _opened(corpus: str, home: str, synthetic: bool) -> Iterator[tuple[Settings, Encoders, Index]]:
    settings = load_settings(corpus=corpus, home=home)
    embeddings = None
    if synthetic:
        from benchmarks.scaled import SyntheticEmbeddings

        embeddings = SyntheticEmbeddings(Encoders(settings).embedder)
    encoders = Encoders(settings, embeddings=embeddings)
    with closing(encoders), closing(Index(settings, encoders.embedder)) as opened:
        yield settings, encoders, opened


def _passages(corpus: str) -> Iterator[Passage]:
    for source, stat in sorted(Folder(Path(corpus), Path.cwd(), (), ()).scan().files.items()):
        try:
            yield from read_document(Path(stat.path), source).passages
        except Unreadable:
            continue


def _watch(encoders: Encoders, opened: Index) -> dict[str, float]:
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
        ("freshness check", opened, "refresh"),
        ("keyword search", opened, "by_keywords"),
        ("vector search, with embedding the query", opened, "by_meaning"),
        ("reranker", encoders.reranker, "score"),
        ("reader", encoders.reader, "read"),
    ):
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
    serve(fetch, export, embed, index, answer, score_spans)
