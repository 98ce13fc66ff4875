"""Two runs, case by case."""

from dataclasses import dataclass

from quoth.evals.results import CaseOutcome, Results


@dataclass(frozen=True)
class Comparison:
    """The cases that both runs asked, in the same order in each, and how many only one of them did."""

    before: Results
    after: Results
    added: int
    dropped: int

    def changes(self) -> list[tuple[str, CaseOutcome, CaseOutcome]]:
        """Each case whose verdict, bucket or answer differs, with a word for how. What broke comes first."""
        pairs = zip(self.before.cases, self.after.cases, strict=True)
        changed = [(how, old, new) for old, new in pairs if (how := _change(old, new))]
        return sorted(changed, key=lambda change: ["broke", "fixed", "still fails", "still passes"].index(change[0]))


def compare(before: Results, after: Results) -> Comparison:
    """Pair the cases of two runs by their id and question."""
    earlier = {(case.id, case.question): case for case in before.cases}
    shared = [case for case in after.cases if (case.id, case.question) in earlier]
    return Comparison(
        before.model_copy(update={"cases": [earlier[case.id, case.question] for case in shared]}),
        after.model_copy(update={"cases": shared}),
        added=len(after.cases) - len(shared),
        dropped=len(before.cases) - len(shared),
    )


def _change(old: CaseOutcome, new: CaseOutcome) -> str | None:
    if old.passed != new.passed:
        return "fixed" if new.passed else "broke"
    if (old.verdict, old.bucket, old.answer) != (new.verdict, new.bucket, new.answer):
        return "still passes" if new.passed else "still fails"
    return None
