"""The measures. Each yields rows of the main table, tables of its own, and notes on its method."""

import json
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, median
from typing import Any

from benchmarks.bench import WARM_UP, Bench
from benchmarks.tables import Row, Table, megabytes, seconds
from quoth.evals.report import Tally

Findings = Iterator[Row | Table | str]
Replies = Sequence[dict[str, Any]]

HAYSTACK_MEMORY_QUESTIONS = 3


def question(bench: Bench) -> Findings:
    """A warm question beside Haystack, how often each is right, and where the time goes."""
    data, ours = bench.small, bench.small_answers.result
    yield _stages(f"Where the time of a question goes on `{data.name}`", ours)
    theirs = bench.peer_job("answer", store=bench.haystack_store, questions=[WARM_UP, *data.questions]).result[1:]
    spans = [reply["span"] for reply in theirs]
    scored = bench.job("score_spans", corpus=data.docs, home=bench.small_home, cases=data.cases, spans=spans).result
    timed = [
        (mine["seconds"], peer["seconds"]) for mine, peer in zip(ours, theirs, strict=True) if not mine["repeated"]
    ]
    mine, peer = (median(column) for column in zip(*timed, strict=True))
    yield Row.faster(f"a question, warm, median on `{data.name}`", mine, peer, "Haystack", target=8)
    yield _passes(f"Passes on those questions of `{data.name}`", ours, scored)
    yield (
        f"Both were asked the same {len(ours)} of {data.case_count} cases, evenly spaced; the median is over the "
        f"{len(timed)} that quoth had not been asked before. Its time is that of `invoke`, checkpoints included. "
        "Haystack gets quoth's passages and the same three models: BM25 and vectors joined, 20 reranked, 3 read. It "
        "keeps no conversation, so it sees only a case's last question. Its answer is widened to whole sentences."
    )


def embedding(bench: Bench) -> Findings:
    """Passages a second, beside sentence-transformers."""
    _, texts = bench.large_export
    mine, peer = (len(texts) / run("embed", texts=texts).result for run in (bench.job, bench.peer_job))
    against = f"sentence-transformers: {peer:.0f}"
    yield Row("passages embedded a second", f"{mine:.0f}", against, f"{mine / peer:.1f}×", "5×", mine >= 5 * peer)
    yield f"The embedding rate is over {len(texts)} evenly spaced passages of `{bench.large.name}`, warm."


def matrix(bench: Bench) -> Findings:
    """The encoders' share of the processor's int8 matrix rate."""
    found = bench.job("rates", "matrix_rate", texts=bench.large_export[1], question=bench.large.plain_question).result
    rows = [("one large `MatMulInteger`", "", f"{found['peak'] / 1e12:.2f}", "100%")]
    for role, rate in found["encoders"].items():
        share = rate["operations"] / found["peak"]
        rows.append((role, f"{rate['tokens']:,.0f}", f"{rate['operations'] / 1e12:.2f}", f"{share:.0%}"))
    yield Table("The encoders' share of the int8 matrix rate", ("work", "tokens a second", "Top/s", "share"), rows)
    yield "An encoder's operations are those of its int8 layers; its time includes tokenising and attention."


def start(bench: Bench) -> Findings:
    """New processes: a question beside Haystack, the help, and the list of threads."""
    asked, place = bench.small.plain_question, ("--corpus", bench.small.docs, "--home", bench.small_home)

    def typical(*arguments: Any) -> float:
        bench.command(*arguments)  # leaves the bytecode and the files in their caches, as indexing did for Haystack
        return median(bench.command(*arguments).seconds for _ in range(bench.starts))

    mine = typical("ask", *place, "--", asked)
    for name, limit, arguments in (("--help", 0.3, ["--help"]), ("threads list", 1, ["threads", "list", *place])):
        taken = typical(*arguments)
        yield Row(f"`quoth {name}`", seconds(taken), "", "", f"{limit} s", taken <= limit)
    store = bench.haystack_store
    peer = median(bench.peer_job("answer", store=store, questions=[asked]).seconds for _ in range(bench.starts))
    yield Row.faster("`quoth ask` in a new process, already indexed", mine, peer, "Haystack", target=3)
    yield f"A new process is timed from start to exit, as the median of {bench.starts}. Haystack loads a saved store."


def first(bench: Bench) -> Findings:
    """The first answer on the large corpus, beside indexing all of it."""
    data, home = bench.large, bench.work / "first"
    reply = bench.command("ask", "--json", "--corpus", data.docs, "--home", home, "--", data.plain_question)
    full, counts = bench.large_index.seconds, bench.large_index.result
    name = f"first answer on `{data.name}` with no index yet"
    yield Row.share(name, reply.seconds, full, "full indexing", target=0.1)
    yield (
        f"`{data.name}` has {counts['files']:,} files and {counts['passages']:,} passages. Its first question was "
        f"{json.loads(reply.result)['status']}. The models were already downloaded and built."
    )


def freshness(bench: Bench) -> Findings:
    """The check for changed files, beside the question that it comes before."""
    replies = bench.large_answers.result
    check = median(reply["stages"]["freshness check"] for reply in replies)
    name = f"the freshness check, {bench.large_index.result['files']:,} unchanged files"
    yield Row.share(name, check, _typical(replies), "a question", target=0.1)
    yield _stages(f"Where the time of a question goes on `{bench.large.name}`", replies)


def memory(bench: Bench) -> Findings:
    """Peak memory while answering on the large corpus, beside Haystack."""
    mine, asked = bench.large_answers.peak_bytes, bench.large.questions[:HAYSTACK_MEMORY_QUESTIONS]
    peer = bench.peer_job("answer_with_stand_ins", passages=bench.large_export[0], questions=asked).peak_bytes
    name, met = f"peak memory answering on `{bench.large.name}`", mine < 1e9 and mine < peer / 2
    yield Row(name, megabytes(mine), f"Haystack: {megabytes(peer)}", f"{mine / peer:.0%}", "under 1 GB and 50%", met)
    yield (
        f"Memory is the peak resident size over {len(bench.large.cases)} questions for quoth and {len(asked)} for "
        "Haystack, whose in-memory store held random stand-in vectors of the real size."
    )


def scale(bench: Bench) -> Findings:
    """Indexing and a question on a multiple of the large corpus, beside the same on the corpus itself."""
    data, times, synthetic = bench.large, bench.times, not bench.real_vectors
    if synthetic:
        base = bench.index(data.docs, "once", synthetic)
        base_answers = bench.answer(data, data.docs, "once", synthetic)
    else:
        base, base_answers = bench.large_index, bench.large_answers
    docs = bench.work / f"{times}-times" / "docs"
    bench.job("multiply", "scaled", corpus=data.docs, target=docs, times=times)
    grown = bench.index(docs, "grown", synthetic)
    name, alone = f"{times} times `{data.name}`" + (", synthetic vectors" if synthetic else ""), f"`{data.name}`"
    yield Row.growth(f"indexing {name}", grown.seconds, base.seconds, alone, target=1.2 * times)
    yield Row(f"peak memory indexing {name}", megabytes(grown.peak_bytes), "", "", "under 2 GB", grown.peak_bytes < 2e9)
    yield (
        f"The grown corpus is `{data.name}` and {times - 1} copies with a third of their longer words changed: "
        f"{grown.result['files']:,} files and {grown.result['passages']:,} passages, of which "
        f"{grown.result['distinct']:,} are distinct ({base.result['distinct']:,} in `{data.name}`)."
    )
    if synthetic:
        yield (
            "**In the rows marked so, the passages' vectors are synthetic on both sides**: hashes of the text, spread "
            "over 16 dimensions of 384. Those rows measure reading, keywords and Chroma, and leave out the time and "
            "memory of embedding passages. Queries are really embedded. `--real-vectors` embeds everything."
        )
    replies = bench.answer(data, docs, "grown", synthetic).result
    yield Row.growth(f"a question at {name}", _typical(replies), _typical(base_answers.result), alone, target=2)
    yield _stages(f"Where the time of a question goes at {name}", replies)


MEASURES: dict[str, Callable[[Bench], Findings]] = {
    measure.__name__: measure for measure in (question, embedding, matrix, start, first, freshness, memory, scale)
}


def _typical(replies: Replies) -> float:
    return float(median(reply["seconds"] for reply in replies if not reply["repeated"]))


def _stages(title: str, replies: Replies) -> Table:
    """Means, since they add up and medians do not."""
    fresh = [reply for reply in replies if not reply["repeated"]]
    names = {name for reply in fresh for name in reply["stages"]}
    means = {name: fmean(reply["stages"].get(name, 0) for reply in fresh) for name in names}
    whole = sum(means.values())
    ranked = [*sorted(means.items(), key=lambda pair: -pair[1]), ("all", whole)]
    return Table(title, ("stage", "mean", "share"), [(name, seconds(s), f"{s / whole:.0%}") for name, s in ranked])


def _passes(title: str, *systems: Replies) -> Table:
    def tallies(kinds: Sequence[str]) -> list[str]:
        return [str(Tally.count_true(r["passed"] for r in replies if r["kind"] in kinds)) for replies in systems]

    kinds = list(dict.fromkeys(reply["kind"] for reply in systems[0]))
    lengths = ([reply["words"] for reply in replies if reply["words"] is not None] for replies in systems)
    rows = [*((kind, *tallies([kind])) for kind in kinds), ("all", *tallies(kinds))]
    rows.append(("words quoted, mean", *(f"{fmean(counts):.0f}" if counts else "" for counts in lengths)))
    return Table(title, ("kind", "quoth", "Haystack"), rows)
