"""The regression gate: model-labelled cases over the sample corpus, every one of which must pass."""

from pathlib import Path

import pytest

from quoth import evaluate
from quoth.evals.case_files import read_cases

GOLDEN = Path(__file__).parent.parent / "golden.jsonl"


@pytest.fixture(scope="module")
def report(sample_graph):
    return evaluate(sample_graph, GOLDEN)


@pytest.mark.parametrize("name", [case.id for case in read_cases(GOLDEN)])
def test_golden_case_passes(report, name):
    outcome = next(case for case in report.cases if case.id == name)
    assert outcome.passed, f"{outcome.bucket}: {outcome.verdict}\n{outcome.answer}\n{outcome.trace_line}"


def test_golden_labels_fit_the_corpus(report):
    assert report.warnings == []
