"""What an evaluation found: a row for each case, and the figures that follow from the rows."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, computed_field

from quoth.evals.calibration import expected_calibration_error

FORMAT = 1

Bucket = Literal["retrieval", "selection", "wrong refusal", "wrong answer", "tool", "loop", "memory", "model"]
Reply = Literal["right", "wrong", "refused"]


class Tally(NamedTuple):
    """So many out of so many."""

    some: int
    of: int

    @classmethod
    def count_true(cls, flags: Iterable[bool]) -> Self:
        counted = list(flags)
        return cls(sum(counted), len(counted))

    @property
    def share(self) -> float | None:
        return self.some / self.of if self.of else None

    def __str__(self) -> str:
        return f"{self.some}/{self.of}" + (f" ({self.some / self.of:.0%})" if self.of else "")


class Ranking(BaseModel):
    """The first k passages of one search."""

    first: int | None  # the rank of the first relevant one
    precision: float
    recall: float


class CaseOutcome(BaseModel):
    """One case and the reply to its last turn."""

    model_config = ConfigDict(protected_namespaces=())

    id: str
    kind: str
    question: str
    expect: Literal["answer", "refuse", "any"]
    passed: bool
    verdict: str  # "pass", or the first rule that was broken
    bucket: Bucket | None = None
    trace_line: str | None = None  # the one that decided the bucket
    status: str
    reason: str | None = None
    answer: str
    cited: list[str] = Field(default_factory=list)
    confidence: float
    needs_human_review: bool
    words: int  # quoted
    model_calls: int
    seconds: float
    ranking: Ranking | None = None
    judged: Literal["right", "wrong", "failed"] | None = None  # the judge's opinion, which changes nothing above
    baseline_answer: str | None = None
    baseline_passed: bool | None = None
    by_strictness: dict[float, Reply] = Field(default_factory=dict)


class JudgeTrial(BaseModel):
    """How the judge did on planted answers, before it saw a real one."""

    model: str
    changed_number: Tally  # let through
    missing_part: Tally  # let through
    right_answers: Tally  # accepted
    failed_calls: int


class Summary(BaseModel):
    """The figures of a run. One is None when no case bears on it."""

    passed: Tally
    kinds: dict[str, Tally]
    precision: Tally  # answers that pass, of those given
    coverage: Tally  # answers given, of those expected
    right_refusals: Tally  # of those expected
    wrong_refusals: Tally  # of the cases that expect an answer
    false_quotes: int
    buckets: dict[str, int]
    hit_rate: float | None
    precision_at_k: float | None
    recall_at_k: float | None
    mrr: float | None
    calibration_error: float | None
    mean_words: float | None
    mean_model_calls: float | None
    median_seconds: float | None
    p95_seconds: float | None


class Results(BaseModel):
    """A run's cases. Every figure is worked out from them, so joining the cases of several runs pools them."""

    format: int = FORMAT
    corpus: str = ""
    model: str | None = None
    k: int = 5
    warnings: list[str] = Field(default_factory=list)
    judge: JudgeTrial | None = None
    cases: list[CaseOutcome]

    @property
    def pass_rate(self) -> float:
        """The share of the cases that passed, from 0 to 1."""
        return Tally.count_true(case.passed for case in self.cases).share or 0.0

    @property
    def failures(self) -> list[CaseOutcome]:
        """The cases that did not pass."""
        return [case for case in self.cases if not case.passed]

    @property
    def answers(self) -> list[CaseOutcome]:
        """The cases that were answered, rightly or not."""
        return [case for case in self.cases if case.status == "answered"]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> Summary:
        """The figures."""
        cases, answers = self.cases, self.answers
        answerable = [case for case in cases if case.expect == "answer"]
        rankings = [case.ranking for case in cases if case.ranking]
        buckets = Counter(case.bucket for case in self.failures)
        seconds = sorted(case.seconds for case in cases)
        kinds = dict.fromkeys(case.kind for case in cases)
        return Summary(
            passed=Tally.count_true(case.passed for case in cases),
            kinds={kind: Tally.count_true(case.passed for case in cases if case.kind == kind) for kind in kinds},
            precision=Tally.count_true(case.passed for case in answers),
            coverage=Tally.count_true(case.status == "answered" for case in answerable),
            right_refusals=Tally.count_true(case.passed for case in cases if case.expect == "refuse"),
            wrong_refusals=Tally.count_true(case.status == "refused" for case in answerable),
            false_quotes=sum(case.verdict == "false quote" for case in cases),
            buckets={bucket: buckets[bucket] for bucket in get_args(Bucket)},
            hit_rate=_mean([ranking.first is not None for ranking in rankings]),
            precision_at_k=_mean([ranking.precision for ranking in rankings]),
            recall_at_k=_mean([ranking.recall for ranking in rankings]),
            mrr=_mean([1 / ranking.first if ranking.first else 0 for ranking in rankings]),
            calibration_error=expected_calibration_error([(case.confidence, case.passed) for case in answers]),
            mean_words=_mean([case.words for case in answers]),
            mean_model_calls=_mean([case.model_calls for case in cases]),
            median_seconds=statistics.median(seconds) if seconds else None,
            p95_seconds=seconds[math.ceil(0.95 * len(seconds)) - 1] if seconds else None,
        )


def _mean(values: Sequence[float]) -> float | None:
    return statistics.fmean(values) if values else None
