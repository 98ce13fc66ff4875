"""`Report`: an evaluation's results, to print, save and load."""

import json
from pathlib import Path
from typing import Self

from quoth.errors import QuothError
from quoth.evals.case_files import read_text
from quoth.evals.results import FORMAT, CaseOutcome, Ranking, Results, Tally
from quoth.evals.strictness import best_level, levels
from quoth.evals.text import as_text

__all__ = ["CaseOutcome", "Ranking", "Report", "Tally"]


class Report(Results):
    """What `evaluate` returns."""

    @property
    def best_strictness(self) -> float | None:
        """The strictness that suits these cases; None unless they were asked at each level."""
        found = levels(self.cases)
        return best_level(found).strictness if found else None

    def to_json(self) -> str:
        """What `--save` writes."""
        return json.dumps(self.model_dump(mode="json"), indent=1) + "\n"

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a report that was saved."""
        try:
            saved = json.loads(read_text(Path(path), "the saved run"))
            if saved["format"] == FORMAT:
                return cls.model_validate(saved)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise QuothError(f"{path} is not a saved run. Make one with: quoth eval CASES --save FILE") from None
        raise QuothError(f"{path} was saved by another version of quoth. Upgrade quoth, or save the run again.")

    def __str__(self) -> str:
        return as_text(self)

    def __repr__(self) -> str:
        return f"<Report: {self.summary.passed} passed>"  # pytest prints this beside a failed assertion
