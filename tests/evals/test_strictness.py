"""The advice on strictness."""

from quoth.evals.report import CaseOutcome, Report
from quoth.evals.strictness import replies_by_level

UNREAD = {"id": "", "kind": "", "question": "", "expect": "any", "verdict": "", "status": "", "answer": ""}
FIGURES = {"passed": True, "confidence": 0, "needs_human_review": False, "words": 0, "model_calls": 0, "seconds": 0}


def case(reply, answered_up_to):
    replies = replies_by_level(lambda strictness: reply if strictness <= answered_up_to else "refused")
    return CaseOutcome(**UNREAD, **FIGURES, by_strictness=replies)


def test_the_best_level_drops_wrong_answers_and_keeps_right_ones(tmp_path):
    assert Report(cases=[case("wrong", 0.5), case("right", 0.75)]).best_strictness == 0.75
    assert Report(cases=[case("wrong", 0), case("right", 0.25)]).best_strictness == 0.25
    assert Report(cases=[case("right", 1)]).best_strictness == 0.5
    assert Report(cases=[CaseOutcome(**UNREAD, **FIGURES)]).best_strictness is None
    (tmp_path / "run.json").write_text(Report(cases=[case("wrong", 0.75), case("right", 1)]).to_json())
    assert Report.load(tmp_path / "run.json").best_strictness == 1
