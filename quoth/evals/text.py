"""A report in words. The terminal and the HTML page show the same rows."""

from collections.abc import Iterator, Sequence

from quoth.evals.comparing import Comparison
from quoth.evals.results import CaseOutcome, Results, Tally
from quoth.evals.strictness import best_level, levels

TextRow = tuple[str, ...]
_SHOWN_CHARS = 200
_ENOUGH_CASES = 30  # with fewer, one case can tip the advice


def as_text(report: Results, comparison: Comparison | None = None) -> str:
    """The report for a terminal. The failures come first, so that the figures stay on the screen."""
    sections = ["\n".join(_failure(case)) for case in report.failures]
    sections += [f"{title}\n{_aligned(rows)}" for title, rows in tables(report, comparison).items()]
    return "\n\n".join(sections)


def tables(report: Results, comparison: Comparison | None = None) -> dict[str, list[TextRow]]:
    """Each table's rows, by its title. An empty table is left out."""
    summary = report.summary
    buckets = sorted(summary.buckets.items(), key=lambda pair: -pair[1])
    found: dict[str, list[TextRow]] = {
        "Passes by kind": [(_brief(kind), str(tally)) for kind, tally in summary.kinds.items()],
        "Failures by bucket": [(bucket, str(count)) for bucket, count in buckets if count],
        "Figures": figures(report),
        "The judge's opinion, which changes no verdict": list(_judge(report)),
        "The chat model alone": list(_baseline(report)),
        "Which strictness suits these cases": list(_strictness(report)),
    }
    if comparison:
        found["Before and after"] = list(_before_and_after(comparison))
        found["Cases that changed"] = [
            (how, _brief(new.id), _difference(old, new), _brief(new.question)) for how, old, new in comparison.changes()
        ]
    return {title: rows for title, rows in found.items() if rows}


def figures(report: Results) -> list[TextRow]:
    """The name and value of each figure."""
    summary = report.summary
    return [
        ("passed", str(summary.passed)),
        ("precision of answers", str(summary.precision)),
        ("coverage", str(summary.coverage)),
        ("right refusals", str(summary.right_refusals)),
        ("wrong refusals", str(summary.wrong_refusals)),
        ("false quotes", str(summary.false_quotes)),
        (f"hit rate at {report.k}", _figure(summary.hit_rate)),
        (f"precision at {report.k}", _figure(summary.precision_at_k)),
        (f"recall at {report.k}", _figure(summary.recall_at_k)),
        ("MRR", _figure(summary.mrr)),
        ("expected calibration error", _figure(summary.calibration_error, 3)),
        ("words quoted, mean", _figure(summary.mean_words, 0)),
        ("model calls, mean", _figure(summary.mean_model_calls)),
        ("seconds, median", _figure(summary.median_seconds)),
        ("seconds, 95th percentile", _figure(summary.p95_seconds)),
    ]


def _failure(case: CaseOutcome) -> Iterator[str]:
    yield f"FAILED {_brief(case.id)} [{case.bucket}: {case.verdict}] {_brief(case.question)}"
    if case.status == "answered":
        yield f"  said   {_brief(case.answer)}"
        if case.cited:
            yield f"  cited  {_brief(', '.join(case.cited))}"
    yield f"  trace  {_brief(case.trace_line or '')}"


def _judge(report: Results) -> Iterator[TextRow]:
    if (trial := report.judge) is None:
        return
    yield "judge", _brief(trial.model)
    yield "planted changed numbers let through", str(trial.changed_number)
    yield "planted missing parts let through", str(trial.missing_part)
    yield "planted right answers accepted", str(trial.right_answers)
    judged = [case for case in report.cases if case.judged in ("right", "wrong")]
    yield "answers judged right", str(Tally.count_true(case.judged == "right" for case in judged))
    if failed := trial.failed_calls + sum(case.judged == "failed" for case in report.cases):
        yield "calls that gave no verdict", str(failed)
    for case in judged:
        if case.passed != (case.judged == "right"):
            yield f"judged {case.judged}, but {'passes' if case.passed else 'fails'}", _brief(case.id)


def _baseline(report: Results) -> Iterator[TextRow]:
    compared = [case for case in report.cases if case.baseline_passed is not None]
    for expect, name in (("answer", "answers"), ("refuse", "refusals")):
        if cases := [case for case in compared if case.expect == expect]:
            alone = Tally.count_true(bool(case.baseline_passed) for case in cases)
            yield f"right {name}", f"{alone} alone, {Tally.count_true(case.passed for case in cases)} with quoth"
    if compared:
        gain = sum(case.passed - bool(case.baseline_passed) for case in compared)
        yield "the rest of the system is worth", f"{100 * gain / len(compared):+.0f} points on {len(compared)} cases"


def _strictness(report: Results) -> Iterator[TextRow]:
    found = levels(report.cases)
    for level in found:
        yield f"at {level.strictness:g}", f"{level.right} right, {level.wrong} wrong, {level.refused} refused"
    if found:
        caution = " (few cases, so a rough guide)" if len(report.cases) < _ENOUGH_CASES else ""
        yield "best", f"strictness {best_level(found).strictness:g}{caution}"


def _before_and_after(comparison: Comparison) -> Iterator[TextRow]:
    shared = len(comparison.after.cases)
    yield "cases in both runs", f"{shared} ({comparison.added} new, {comparison.dropped} no longer asked)"
    if not shared:
        return
    after = comparison.after.summary.kinds
    for kind, tally in comparison.before.summary.kinds.items():
        if kind in after:
            yield _brief(kind), f"{tally} → {after[kind]}"
    for (name, old), (new_name, new) in zip(figures(comparison.before), figures(comparison.after), strict=True):
        yield (name if name == new_name else f"{name} → {comparison.after.k}"), f"{old} → {new}"


def _difference(old: CaseOutcome, new: CaseOutcome) -> str:
    return "another answer" if _state(old) == _state(new) else f"{_state(old)} → {_state(new)}"


def _state(case: CaseOutcome) -> str:
    return case.verdict if case.passed else f"{case.bucket}: {case.verdict}"


def _aligned(rows: Sequence[TextRow]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _figure(value: float | None, decimals: int = 2) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"


def _brief(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _SHOWN_CHARS else f"{line[:_SHOWN_CHARS]}…"
