"""A report as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterable, Sequence
from html import escape

from quoth.evals.calibration import cuts
from quoth.evals.comparing import Comparison
from quoth.evals.results import CaseOutcome, Results
from quoth.evals.text import tables

_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 14, 520, 280
_COLUMNS = ("Case", "Question", "Verdict", "Reply", "Confidence", "Seconds")
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>quoth eval</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.05rem; margin: 1.6rem 0 .4rem }
.tables { display: flex; flex-wrap: wrap; gap: 0 3rem }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem 1rem .25rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }
td { white-space: pre-line; overflow-wrap: break-word; max-width: 30rem }
svg { width: 100%; max-width: 600px; font-size: 12px; fill: currentColor }
svg line { stroke: #8884 }
svg polyline { fill: none; stroke: #2a7de1; stroke-width: 2 }
svg circle { fill: #2a7de1 }
</style>"""


def as_page(report: Results, comparison: Comparison | None = None) -> str:
    """The figures, the plot and every case. All text from cases and documents is escaped."""
    sections = (
        f"<section><h2>{escape(title)}</h2>{_table(rows)}</section>"
        for title, rows in tables(report, comparison).items()
    )
    parts = [
        _HEAD,
        f"<h1>{report.summary.passed} passed</h1>",
        f"<p>Corpus: {escape(report.corpus)}. Chat model: {escape(report.model or 'none')}.</p>",
        *(f"<p><strong>Warning:</strong> {escape(warning)}</p>" for warning in report.warnings),
        f'<div class="tables">{"".join(sections)}</div>',
        "<h2>Precision against coverage</h2>",
        _plot(report),
    ]
    for title, passed in (("Failures", False), ("Passes", True)):
        if rows := [_row(case) for case in report.cases if case.passed == passed]:
            parts.append(f'<h2>{title}</h2><div class="wide">{_table(rows, _COLUMNS)}</div>')
    return "\n".join([*parts, "</html>\n"])


def _plot(report: Results) -> str:
    answerable = [case.confidence for case in report.answers if case.expect == "answer"]
    if not answerable:
        return "<p>No question that has an answer was answered, so there is nothing to plot.</p>"
    expected = report.summary.coverage.of
    marks = []
    for step in range(6):
        x, y = _at(step / 5, step / 5)
        marks += [
            f'<line x1="{x}" x2="{x}" y1="{_TOP}" y2="{_TOP + _HEIGHT}"/>',
            f'<line x1="{_LEFT}" x2="{_LEFT + _WIDTH}" y1="{y}" y2="{y}"/>',
            f'<text x="{x}" y="{_TOP + _HEIGHT + 18}" text-anchor="middle">{step * 20}%</text>',
            f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{step * 20}%</text>',
        ]
    points = []
    for cut in cuts([(case.confidence, case.passed) for case in report.answers]):
        coverage = sum(confidence >= cut.confidence for confidence in answerable) / expected
        x, y = _at(coverage, cut.precision)
        points.append(f"{x},{y}")
        label = f"confidence {cut.confidence:.2f} or more: coverage {coverage:.0%}, precision {cut.precision:.0%}"
        marks.append(f'<circle cx="{x}" cy="{y}" r="3"><title>{label}</title></circle>')
    return (
        '<svg viewBox="0 0 600 340" role="img" aria-label="Precision against coverage">'
        f'<polyline points="{" ".join(points)}"/>{"".join(marks)}'
        f'<text x="{_LEFT + _WIDTH / 2}" y="334" text-anchor="middle">coverage</text>'
        f'<text transform="translate(12 {_TOP + _HEIGHT / 2}) rotate(-90)" text-anchor="middle">precision</text></svg>'
        "<p>Each point keeps only the answers at or above one confidence. For the whole curve, run with "
        "<code>--strictness 0</code>.</p>"
    )


def _at(coverage: float, precision: float) -> tuple[float, float]:
    return round(_LEFT + _WIDTH * coverage, 1), round(_TOP + _HEIGHT * (1 - precision), 1)


def _row(case: CaseOutcome) -> tuple[str, ...]:
    verdict = [case.verdict] if case.passed else [f"{case.bucket}: {case.verdict}", case.trace_line or ""]
    verdict += [f"judge: {case.judged}"] if case.judged else []
    reply = [case.answer, *case.cited]
    reply += [f"The chat model alone: {case.baseline_answer}"] if case.baseline_answer is not None else []
    figures = (f"{case.confidence:.2f}", f"{case.seconds:.2f}")
    return f"{case.id}\n{case.kind}", case.question, "\n".join(verdict), "\n".join(reply), *figures


def _table(rows: Iterable[Sequence[str]], columns: Sequence[str] = ()) -> str:
    head = f"<tr>{''.join(f'<th>{name}</th>' for name in columns)}</tr>" if columns else ""
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<table>{head}{body}</table>"
