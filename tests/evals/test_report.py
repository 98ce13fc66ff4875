import json

import lxml.html
import pytest

from quoth import QuothError
from quoth.documents.read import passages_from_text
from quoth.evals.calibration import cuts, expected_calibration_error
from quoth.evals.cases import Case
from quoth.evals.comparing import compare
from quoth.evals.page import as_page
from quoth.evals.report import CaseOutcome, Ranking, Report
from quoth.evals.retrieval import ranking


def outcome(name, passed=True, **changes):
    row = {"id": name, "kind": "direct", "question": f"{name}?", "expect": "answer", "status": "answered"}
    row |= {"answer": "Yes.", "confidence": 0.9, "needs_human_review": False, "words": 10, "model_calls": 0}
    row |= {"passed": passed, "verdict": "pass" if passed else "too long", "bucket": None if passed else "selection"}
    return CaseOutcome(**row | {"seconds": 1.0} | changes)


def test_the_figures_follow_from_the_rows():
    refused = {"status": "refused", "confidence": 0, "words": 0}
    summary = Report(
        cases=[
            outcome("a", ranking=Ranking(first=1, precision=0.4, recall=1), model_calls=5),
            outcome("b", False, ranking=Ranking(first=4, precision=0.2, recall=0.5), words=40),
            outcome("c", False, **refused, bucket="retrieval", ranking=Ranking(first=None, precision=0, recall=0)),
            outcome("d", **refused, expect="refuse", kind="absent"),
            outcome("e", False, expect="refuse", kind="absent", bucket="wrong answer", seconds=9),
        ]
    ).summary
    assert summary.kinds == {"direct": (1, 3), "absent": (1, 2)}
    assert (summary.precision, summary.coverage) == ((1, 3), (2, 3))
    assert (summary.right_refusals, summary.wrong_refusals) == ((1, 2), (1, 3))
    retrieval = [summary.hit_rate, summary.precision_at_k, summary.recall_at_k, summary.mrr]
    assert retrieval == pytest.approx([2 / 3, 0.2, 0.5, 1.25 / 3])
    assert summary.calibration_error == pytest.approx(0.9 - 1 / 3)
    assert (summary.mean_words, summary.mean_model_calls, summary.median_seconds, summary.p95_seconds) == (20, 1, 1, 9)


def test_errors_in_different_bins_do_not_cancel():
    assert expected_calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == 0
    assert expected_calibration_error([(1.0, False), (0.0, True)]) == 1
    assert expected_calibration_error([]) is None


def test_answers_of_equal_confidence_are_cut_together():
    assert cuts([(0.5, True), (0.9, True), (0.5, False)]) == [(0.9, 1, 1), (0.5, 3, 2 / 3)]


def test_a_passage_is_relevant_only_with_the_phrase_in_a_labelled_file():
    texts = [("b.md", "The lake is deep."), ("a.md", "The hill is steep."), ("a.md", "The lake is deep.")]
    found = [passages_from_text(text, source)[0] for source, text in texts]
    case = Case(question="?", sources="a.md", phrases=["deep", "cold"])
    assert ranking(case, found, 4) == Ranking(first=3, precision=0.25, recall=0.5)
    assert ranking(case, found, 2) == Ranking(first=None, precision=0, recall=0)
    assert ranking(Case(question="?", sources=["a.md", "b.md"]), found, 1).recall == 0.5
    assert ranking(Case(question="?", expect="refuse"), found, 4) is None


def test_runs_are_compared_on_the_cases_that_they_share():
    before = Report(cases=[outcome("a", False), outcome("b"), outcome("c"), outcome("d"), outcome("gone")])
    after = Report(cases=[outcome("c", answer="Aye."), outcome("a"), outcome("b", False), outcome("d"), outcome("new")])
    comparison = compare(before, after)
    changes = [(how, new.id) for how, _, new in comparison.changes()]
    assert changes == [("broke", "b"), ("fixed", "a"), ("still passes", "c")]
    assert (comparison.added, comparison.dropped) == (1, 1)


def test_a_saved_run_loads_unless_its_format_is_unknown(tmp_path):
    report, path = Report(cases=[outcome("é"), outcome("b", False)]), tmp_path / "run.json"
    path.write_text(report.to_json(), encoding="utf-16")
    assert Report.load(path) == report
    path.write_text(json.dumps({"format": 99}))
    with pytest.raises(QuothError, match="another version"):
        Report.load(path)
    path.write_text("[1]")
    with pytest.raises(QuothError, match="not a saved run"):
        Report.load(path)


def test_the_page_plots_each_cut_and_keeps_text_as_text():
    markup = "<script>alert(1)</script>"
    texts = dict.fromkeys(("kind", "question", "answer", "trace_line"), markup)
    report = Report(
        corpus=markup, warnings=[markup], cases=[outcome("a"), outcome(markup, False, confidence=0.4, **texts)]
    )
    page = lxml.html.fromstring(as_page(report, compare(report, report)))
    assert not page.xpath("//script | //*[@src or @href]")
    assert markup in page.text_content()
    assert page.xpath("//circle/title/text()") == [
        "confidence 0.90 or more: coverage 50%, precision 100%",
        "confidence 0.40 or more: coverage 100%, precision 50%",
    ]
