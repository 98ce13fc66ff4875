"""Asking the skill directly. The documents go through the real readers; the skill itself calls no encoder."""

from dataclasses import dataclass

import pytest

from quoth.documents.citing import excerpts
from quoth.judging.confidence import SURE
from quoth.questions.query import Query
from quoth.tables.skill import from_tables
from quoth.testing.in_memory import MemoryIndex
from quoth.tools.calculator import calculate


@dataclass
class Reply:
    quoted: str
    shown: list[str]  # the cells that the answer's text shows
    expression: str | None
    value: float | None
    confidence: float
    note: str

    @property
    def marked(self):
        """Whether it is marked for review, as docs/questions.md promises of a guess."""
        return self.confidence < SURE


def shown_by(quote):
    return [quote.passage["cells"][at] for at in quote.cells] or [quote.plain]


@pytest.fixture(scope="session")
def ask():
    """The skill's answer from some documents or an index, if it passes the default threshold."""

    def ask(documents, question, scope=()):
        index = MemoryIndex(documents) if isinstance(documents, dict) else documents
        finding = from_tables(Query(question, files=tuple(scope)), index.by_keywords(question, 6, scope), index)
        if finding is None or finding.confidence < 0.5:
            return None
        assert not (finding.expression and finding.computed)
        quotes = [each.citation.quote for quote in finding.quotes for each in excerpts(quote.passage, quote.sentences)]
        value = calculate(finding.expression) if finding.expression else finding.computed and finding.computed[1]
        shown = [text for quote in finding.quotes for text in shown_by(quote)]
        return Reply(
            "\n".join(dict.fromkeys(quotes)), shown, finding.expression, value, finding.confidence, finding.note
        )

    return ask
