"""Checking a text: each claim is one turn of the graph, and all of them are one thread."""

import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quoth.checking.own_files import own_files
from quoth.checking.reading import Text, from_file, from_string
from quoth.checking.records import Check, Claim
from quoth.checking.splitting import Statement, statements_in
from quoth.errors import InvalidInputError
from quoth.records import Notice, Result
from quoth.storage.ids import ThreadKey, new_thread_id

if TYPE_CHECKING:
    from quoth.graph.compiled import QuothGraph

OF_THE_WHOLE_CHECK = ("no_judge", "partial_index", "index_rebuilt", "language", "skipped_files")  # warnings
SECOND_READING = 0.6  # the most confidence in a verdict that rests on the less likely meaning of a pronoun


def check(
    graph: "QuothGraph",
    text: str | os.PathLike[str],
    *,
    options: Mapping[str, Any] | None = None,
    thread_id: str | None = None,
    owner: str | None = None,
) -> Check:
    """Hold a text against the documents. A string is the text itself, and a `Path` is a file to read.

    Raises `QuothError` if it is empty, too long or unreadable, or if an option is not valid.
    """
    most = graph.app.settings.check_chars
    given = from_file(Path(text), most) if isinstance(text, os.PathLike) else from_string(text, most)
    return CheckRun(graph, given, options, thread_id, owner).finish()


class CheckRun:
    """One check. Going through it gives each claim as soon as it has its verdict."""

    def __init__(
        self,
        graph: "QuothGraph",
        text: Text,
        options: Mapping[str, Any] | None = None,
        thread_id: str | None = None,
        owner: str | None = None,
    ) -> None:
        self._graph, self._text, self._options = graph, text, dict(options or {})
        self._key = ThreadKey.of(owner or graph.app.settings.owner, thread_id or new_thread_id())
        self._started = time.perf_counter()
        self._claims: list[Claim] = []
        self._warnings = [Notice(code="unread_part", message=note) for note in text.draft.notes]
        self.statements = statements_in(text.draft, text.name)

    def __iter__(self) -> Iterator[Claim]:
        app = self._graph.app
        app.index.refresh()
        not_in = own_files(self._text, self.statements, app.index, app.settings)
        if own := [name for name in not_in if name in app.index.sources()]:
            message = f"Not used as evidence, being this text or a report: {', '.join(own)}."
            self._warnings.append(Notice(code="own_file", message=message))
        for statement in self.statements[len(self._claims) :]:
            self._claims.append(self._claim(statement, not_in))
            yield self._claims[-1]

    def finish(self) -> Check:
        """Check whatever is left, and give the record."""
        if len(self._claims) < len(self.statements):
            list(self)
        return Check(
            claims=self._claims,
            text=self._text.text,
            name=self._text.name,
            warnings=[*{(each.code, each.message): each for each in self._warnings}.values()],
            thread_id=self._key.thread_id if any(claim.turn for claim in self._claims) else None,
            seconds=round(time.perf_counter() - self._started, 3),
        )

    def _claim(self, statement: Statement, not_in: list[str]) -> Claim:
        place = {
            "text": self._text.text[statement.start : statement.end],
            "start": statement.start,
            "end": statement.end,
            "plain": statement.plain,
        }
        if not statement.readings:
            return Claim.model_validate({**place, "verdict": "no_claim"})
        reading, result = statement.readings[0], self._turn(statement.readings[0], statement, not_in)
        for other in statement.readings[1:] if result.verdict == "not_found" else ():
            if (second := self._turn(other, statement, not_in)).citations:
                doubt = {"confidence": min(second.confidence, SECOND_READING), "needs_human_review": True}
                reading, result = other, second.model_copy(update=doubt)
        self._warnings += [each for each in result.warnings if each.code in OF_THE_WHOLE_CHECK]
        kept = ("confidence", "needs_human_review", "citations", "nearest", "differences", "limit", "turn")
        return Claim.model_validate(
            {
                **place,
                **{name: getattr(result, name) for name in kept},
                "verdict": result.verdict or "not_found",
                "checked_as": reading,
                "warnings": [each for each in result.warnings if each.code not in OF_THE_WHOLE_CHECK],
            }
        )

    def _turn(self, claim: str, statement: Statement, not_in: list[str]) -> Result:
        around = {"topic": statement.topic, "before": statement.before, "not_in": not_in}
        given: Any = {"question": claim, "options": self._options, "as_claim": around}
        result = Result.model_validate(self._graph.invoke(given, self._key.config()))
        if result.reason == "invalid_input":
            raise InvalidInputError(result.answer)
        return result
