"""Fit the weights of the skill for tables, and show how they do on each set when that set is left out.

    python -m benchmarks.fit_tables SET...

A set is a folder with docs/ and cases.jsonl. Give sets of prose questions too: they show when to keep quiet. No encoder
is loaded, since keyword hits stand in for the search.
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quoth.documents.citing import excerpts
from quoth.evals.case_files import read_cases
from quoth.evals.cases import Case
from quoth.evals.checks import missing_content
from quoth.evals.matching import same_figure
from quoth.index.index import Index
from quoth.models.logistic import chance
from quoth.questions.parse import parse
from quoth.selecting.finding import Finding
from quoth.settings import Settings
from quoth.tables.skill import as_finding, merit, offers, table_request
from quoth.tools.calculator import calculate

PENALTY = 0.3  # on the square of each weight


class Example(NamedTuple):
    """One answer on offer."""

    set: str
    signals: dict[str, float]
    is_right: bool


class NoEmbedder:
    """Gives every text the same vector."""

    name = "none"

    def embed_passages(self, texts: Sequence[str]) -> np.ndarray:
        return np.ones((len(texts), 1), dtype=np.float32)

    def embed_query(self, text: str) -> np.ndarray:
        return np.ones(1, dtype=np.float32)


def examples(folder: Path) -> Iterator[Example]:
    """The best offer for each case of a set, by today's weights."""
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(corpus=folder / "docs", home=Path(home))
        with closing(Index(settings, NoEmbedder(), vectors="skip")) as index:
            index.refresh()
            for case in read_cases(folder / "cases.jsonl"):
                query = parse(case.question, index)[-1]
                found = index.by_keywords(query.text, 6, query.files)
                request = table_request(query)
                offer = (
                    max(offers(request, query.files, found, index, []), key=merit, default=None) if request else None
                )
                if offer and (finding := as_finding(offer, index)):
                    yield Example(folder.name, offer.signals, is_right(case, finding))


def is_right(case: Case, finding: Finding) -> bool:
    """Whether a finding has the case's number, or quotes its phrases."""
    if case.expect == "refuse":
        return False
    if case.number is not None:
        value = calculate(finding.expression) if finding.expression else finding.computed and finding.computed[1]
        return isinstance(value, int | float) and same_figure(value, case.number)
    quoted = (each.citation.quote for quote in finding.quotes for each in excerpts(quote.passage, quote.sentences))
    return case.labels_content and not missing_content(case, " ".join(quoted))


def fit(rows: Sequence[Example]) -> dict[str, float]:
    """Logistic regression, by Newton's method."""
    names = list(rows[0].signals)
    inputs = np.array([[1, *(row.signals[name] for name in names)] for row in rows], dtype=float)
    right, weights = np.array([row.is_right for row in rows], dtype=float), np.zeros(len(names) + 1)
    for _ in range(30):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + PENALTY * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (right - chances) - PENALTY * weights)
    return {name: round(float(weight), 2) for name, weight in zip(["bias", *names], weights, strict=True)}


def main() -> None:
    rows = [row for folder in sys.argv[1:] for row in examples(Path(folder))]
    print(f"TABLES = {fit(rows)}")
    for name in dict.fromkeys(row.set for row in rows):
        weights = fit([row for row in rows if row.set != name])
        own = [(chance(row.signals, weights), row.is_right) for row in rows if row.set == name]
        taken = [right for confidence, right in own if confidence >= 0.5]
        print(
            f"{name}: {sum(taken)} of {len(taken)} taken are right; {sum(r for _, r in own)} of {len(own)} offered are"
        )


if __name__ == "__main__":
    main()
