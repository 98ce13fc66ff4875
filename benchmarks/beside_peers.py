"""The measures beside Haystack and sentence-transformers."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.bench import REQUIREMENTS, WARM_UP, Bench, DataSet
from benchmarks.processes import Finished
from benchmarks.tables import Findings, ResultRow, ResultTable, megabytes, pass_rates, stages

MEMORY_QUESTIONS = 3
MOST_STARTS = 3  # each takes Haystack ten seconds
METHOD = (
    "Haystack gets quoth's passages with their stored vectors, and in PyTorch its embedder, its reranker and "
    "the reader that its judge is trained from: BM25 and vectors joined, 20 reranked, 3 read. "
    "It keeps no conversation, so it sees only a case's last "
    'question. Where that starts "In FILE:", it gets a filter for the file, and the rest of the question. Its answer '
    "is widened to whole sentences, and held to the same checks."
)


class Haystack:
    """Haystack over one set's passages. Its answers are kept in the home for as long as nothing behind them changes."""

    def __init__(self, bench: Bench, data: DataSet) -> None:
        self._bench, self._data = bench, data
        self._store = {"passages": bench.work / "passages.jsonl", "vectors": bench.work / "vectors.npy"}
        bench.indexed(data)
        bench.job("export", corpus=data.docs, home=bench.home, **self._store)
        behind = (self._store["passages"], REQUIREMENTS, Path(__file__).with_name("peer_jobs.py"))
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, behind)) + json.dumps(bench.models).encode())
        self._kept = bench.home / "haystack" / f"{data.name}-{digest.hexdigest()[:16]}.json"
        self._spans = json.loads(self._kept.read_text(encoding="utf-8")) if self._kept.exists() else {}

    def ask(self, questions: Sequence[str]) -> Finished:
        """Answer in a new process."""
        asked = [with_filter(question, self._data.docs) for question in questions]
        finished = self._bench.peer_job("answer", **self._store, questions=asked)
        self._spans |= {question: reply["span"] for question, reply in zip(questions, finished.result, strict=True)}
        self._kept.parent.mkdir(exist_ok=True)
        self._kept.write_text(json.dumps(self._spans), encoding="utf-8")
        return finished

    def passes(self) -> ResultTable:
        """Its pass rates beside quoth's. Only what it has never answered is asked."""
        bench, data = self._bench, self._data
        if new := [case["question"] for case in data.cases if case["question"] not in self._spans]:
            self.ask(new)
        spans = [self._spans[case["question"]] for case in data.cases]
        theirs = bench.job("score_spans", corpus=data.docs, home=bench.home, cases=data.cases, spans=spans).result
        title = f"Passes on {len(data.cases)} of the {data.case_count} cases of `{data.name}`"
        return pass_rates(title, bench.answers(data).result, theirs)


def with_filter(question: str, docs: Path) -> dict[str, Any]:
    """The question and the file that it is limited to. quoth reads "In FILE:" itself, and Haystack must be told."""
    opening, _, rest = question.partition(": ")
    source = opening.removeprefix("In ")
    if rest and source != opening and docs / source in docs.rglob("*"):
        return {"question": rest, "source": source}
    return {"question": question, "source": None}


def question(bench: Bench) -> Findings:
    """A warm question beside Haystack, how often each is right, and where the time goes."""
    data, haystack = bench.small, Haystack(bench, bench.small)
    ours = bench.answers(data).result
    yield stages(f"Where the time of a question goes on `{data.name}`", ours)
    theirs = haystack.ask([WARM_UP, *(case["question"] for case in data.cases)]).result[1:]
    timed = [
        (mine["seconds"], peer["seconds"]) for mine, peer in zip(ours, theirs, strict=True) if not mine["repeated"]
    ]
    mine, peer = (median(column) for column in zip(*timed, strict=True))
    yield ResultRow.faster(f"a question, warm, median on `{data.name}`", mine, peer, "Haystack", target=10)
    yield haystack.passes()
    yield (
        f"On `{data.name}`, both were asked the same {len(ours)} of {data.case_count} cases, evenly spaced; the median "
        f"is over the {len(timed)} that quoth had not been asked before. Its time is that of `invoke`, checkpoints "
        "included."
    )
    yield METHOD


def passes(bench: Bench) -> Findings:
    """How often quoth and Haystack are right on each everyday set."""
    for data in bench.everyday:
        yield Haystack(bench, data).passes()
    yield METHOD


def embedding(bench: Bench) -> Findings:
    """Passages a second, beside sentence-transformers."""
    texts = bench.texts
    mine, peer = (len(texts) / run("embed", texts=texts).result for run in (bench.job, bench.peer_job))
    against = f"sentence-transformers: {peer:.0f}"
    yield ResultRow("passages embedded a second", f"{mine:.0f}", against, f"{mine / peer:.1f}×", "5×", mine >= 5 * peer)
    yield f"The embedding rate is over {len(texts)} evenly spaced passages of `{bench.large.name}`, warm."


def haystack_start(bench: Bench) -> Findings:
    """A question in a new process, beside Haystack."""
    data, haystack, release = bench.small, Haystack(bench, bench.small), bench.releases[0]
    questions = data.answerable(min(bench.starts, MOST_STARTS))
    taken = [
        (release.run("ask", data.docs, "--", asked).seconds, haystack.ask([asked]).seconds)
        for asked in [questions[0], *questions]  # the first leaves the bytecode and the files in their caches
    ]
    mine, peer = (median(column) for column in zip(*taken[1:], strict=True))
    yield ResultRow.faster(f"`quoth ask` on `{data.name}` in a new process, already indexed", mine, peer, "Haystack", 3)
    yield f"Beside Haystack, a new process is the median of {len(questions)}. Haystack loads stored vectors."


def haystack_memory(bench: Bench) -> Findings:
    """Peak memory while answering on the large corpus, beside Haystack."""
    data = bench.large
    mine, peer = bench.answers(data).peak_bytes, Haystack(bench, data).ask(data.answerable(MEMORY_QUESTIONS)).peak_bytes
    name = f"peak memory answering on `{data.name}`"
    yield ResultRow(name, megabytes(mine), f"Haystack: {megabytes(peer)}", f"{mine / peer:.0%}", "", None)
    yield f"Haystack's memory is the peak resident size over {MEMORY_QUESTIONS} questions, with its in-memory store."
