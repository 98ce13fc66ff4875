"""The measures of quoth by itself, and the list of all measures."""

import json
from collections.abc import Callable
from dataclasses import replace
from statistics import median

from benchmarks.bench import WARM_UP, Bench
from benchmarks.beside_peers import embedding, haystack_memory, haystack_start, passes, question
from benchmarks.beside_previous import everyday, first_count, start
from benchmarks.tables import Findings, Replies, ResultRow, ResultTable, megabytes, seconds, stages

MOST_MEMORY = 900_000_000


def profile(bench: Bench) -> Findings:
    """Where the time of a question goes on each everyday set."""
    for data in bench.everyday:
        yield stages(f"Where the time of a question goes on `{data.name}`", bench.answers(data).result)


def matrix(bench: Bench) -> Findings:
    """Each model's share of the processor's int8 matrix rate."""
    found = bench.job("rates", "matrix_rate", texts=bench.texts, question=bench.large.answerable(1)[0]).result
    lines = [("one large `MatMulInteger`", "", f"{found['peak'] / 1e12:.2f}", "100%")]
    for role, rate in found["encoders"].items():
        share = rate["operations"] / found["peak"]
        lines.append((role, f"{rate['tokens']:,.0f}", f"{rate['operations'] / 1e12:.2f}", f"{share:.0%}"))
    yield ResultTable("The models' share of the int8 matrix rate", ("work", "tokens a second", "Top/s", "share"), lines)
    yield "A model's operations are those of its int8 layers; its time includes tokenising and attention."


def first(bench: Bench) -> Findings:
    """The first answer on the large corpus, beside indexing all of it."""
    data, release = bench.large, bench.releases[0]
    release.run("ask", bench.small.docs, "--", WARM_UP)  # compiles the bytecode
    release = replace(release, home=bench.work / "first")
    reply = release.run("ask", data.docs, "--json", "--", *data.answerable(1))
    full, counts = bench.large_index.seconds, bench.large_index.result
    name = f"first answer on `{data.name}` with no index yet"
    yield ResultRow.share(name, reply.seconds, full, "full indexing", target=0.1)
    yield (
        f"`{data.name}` has {counts['files']:,} files and {counts['passages']:,} passages. Its first question was "
        f"{json.loads(reply.result)['status']}. The models were already downloaded and built."
    )


def freshness(bench: Bench) -> Findings:
    """The check for changed files, beside the question that it comes before."""
    replies = bench.answers(bench.large).result
    check = median(reply["stages"]["freshness check"] for reply in replies)
    name = f"the freshness check, {bench.indexed(bench.large).result['files']:,} unchanged files"
    yield ResultRow.share(name, check, _typical(replies), "a question", target=0.2)
    yield stages(f"Where the time of a question goes on `{bench.large.name}`", replies)


def memory(bench: Bench) -> Findings:
    """Peak memory while answering on the large corpus."""
    name, peak = f"peak memory answering on `{bench.large.name}`", bench.answers(bench.large).peak_bytes
    yield ResultRow(name, megabytes(peak), "", "", f"under {megabytes(MOST_MEMORY)}", peak < MOST_MEMORY)
    yield f"Memory is the peak resident size, mapped model files included, over {len(bench.large.cases)} questions."


def rows(bench: Bench) -> Findings:
    """A question on a long CSV file, beside a shorter one; the first count, beside the previous release."""
    short, long = bench.rows, bench.rows * bench.times
    found = bench.job("questions", "long_table", folder=bench.home / "long-tables", sizes=[short, long]).result
    for kind, (base, grown) in found.items():
        name, beside = f"a {kind} in a CSV file of {long:,} rows", f"{short:,} rows"
        yield ResultRow.growth(name, median(grown["seconds"]), median(base["seconds"]), beside, target=2)
        yield (
            f"Of {len(base['seconds'])} {kind}s, {base['right']} were right on {short:,} rows and {grown['right']} on "
            f"{long:,}. The first took {seconds(base['seconds'][0])} and {seconds(grown['seconds'][0])}."
        )
    yield "The two CSV files are asked in turn, through the whole graph. Their passages' vectors are synthetic."
    yield from first_count(bench, long)


def scale(bench: Bench) -> Findings:
    """Indexing and a question on a multiple of the large corpus, beside the same on the corpus itself."""
    data, times, synthetic = bench.large, bench.times, not bench.real_vectors
    if synthetic:
        base = bench.index(data.docs, bench.work / "once", synthetic)
        base_answers = bench.answer(data, data.docs, bench.work / "once", synthetic)
    else:
        base, base_answers = bench.large_index, bench.answers(data)
    docs = bench.work / f"{times}-times" / "docs"
    bench.job("multiply", "scaled", corpus=data.docs, target=docs, times=times)
    grown = bench.index(docs, bench.work / "grown", synthetic)
    name, alone = f"{times} times `{data.name}`" + (", synthetic vectors" if synthetic else ""), f"`{data.name}`"
    yield ResultRow.growth(f"indexing {name}", grown.seconds, base.seconds, alone, target=1.2 * times)
    yield ResultRow(
        f"peak memory indexing {name}", megabytes(grown.peak_bytes), "", "", "under 2 GB", grown.peak_bytes < 2e9
    )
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
    replies = bench.answer(data, docs, bench.work / "grown", synthetic).result
    yield ResultRow.growth(f"a question at {name}", _typical(replies), _typical(base_answers.result), alone, target=1.3)
    yield stages(f"Where the time of a question goes at {name}", replies)


_QUICK = (question, everyday, start, memory, freshness, rows, matrix, profile, passes)
_SLOW = (embedding, haystack_start, haystack_memory, first, scale)
MEASURES: dict[str, Callable[[Bench], Findings]] = {
    measure.__name__.replace("_", "-"): measure for measure in (*_QUICK, *_SLOW)
}


def _typical(replies: Replies) -> float:
    return float(median(reply["seconds"] for reply in replies if not reply["repeated"]))
