"""Asking the skill directly. The documents go through the real readers; the skill itself calls no encoder."""

from dataclasses import dataclass

import pytest

from quoth.documents.citing import excerpts
from quoth.questions.query import Query
from quoth.retrieval.ranking import Searcher
from quoth.tables.skill import from_tables
from quoth.testing.in_memory import MemoryIndex, OverlapEncoders
from quoth.tools.calculator import calculate


@dataclass
class Reply:
    quoted: str
    expression: str | None
    confidence: float

    @property
    def value(self):
        return calculate(self.expression)


@pytest.fixture(scope="session")
def ask():
    """The skill's answer, or None if it gives none that would pass the default threshold."""

    def ask(documents, question, scope=()):
        index = MemoryIndex(documents)
        evidence = Searcher(index, OverlapEncoders(), 6).search(question, scope)
        finding = from_tables(Query(question, files=tuple(scope)), [item["passage"] for item in evidence], index)
        if finding is None or finding.confidence < 0.5:
            return None
        quotes = [each.citation.quote for quote in finding.quotes for each in excerpts(quote.passage, quote.sentences)]
        return Reply("\n".join(dict.fromkeys(quotes)), finding.expression, finding.confidence)

    return ask
