"""The exact checks: the first rule that a reply breaks."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from quoth.decoding import decode
from quoth.errors import NotFoundError, QuothError
from quoth.evals.cases import Case
from quoth.evals.matching import content_words, holds, holds_gist, same_figure, without_marks, words
from quoth.index.protocol import SearchIndex
from quoth.records import Citation, Result

PASS = "pass"
FEWEST_WORDS, MOST_WORDS = 8, 250
HONEST_REFUSALS = ("no_evidence", "not_answered", "blocked")


class Originals:
    """The documents, read again from their files, so that a fault in the index cannot vouch for itself."""

    def __init__(self, corpus: Path | None, index: SearchIndex) -> None:
        self._corpus = corpus
        self._index = index
        self._text = lru_cache(64)(self._read)

    def confirm(self, citation: Citation) -> bool:
        """Whether the quote stands in its document, from the first line that it names to the last."""
        if citation.kind == "tool":
            return True  # there is no file to look in
        quote, text = citation.quote.strip(), self._text(citation.source, citation.lines is not None)
        if citation.lines is None:
            return bool(quote) and quote in text
        first, last = citation.lines
        named = "\n".join(text.split("\n")[first - 1 : last])
        return bool(quote) and first >= 1 and quote.count("\n") == last - first and quote in named

    def _read(self, source: str, is_text: bool) -> str:
        try:
            indexed = self._index.text(source)
        except NotFoundError:
            return ""
        # A PDF or an Office file has no text but what was extracted, and a replica has no files.
        with suppress(OSError, QuothError):
            if is_text and self._corpus:
                return decode((self._corpus if self._corpus.is_file() else self._corpus / source).read_bytes())
        return indexed


def verdict(case: Case, result: Result, originals: Originals) -> str:
    """`PASS`, or what is wrong in a few words."""
    if result.status == "error":
        return "error"
    if not all(map(originals.confirm, [*result.citations, *result.nearest])):
        return "false quote"
    fault = _refusal_fault(case, result) if result.status == "refused" else _answer_fault(case, result)
    if fault is None and case.tool and case.tool not in tools_called(result):
        return "tool not called"
    return fault or PASS


def quoted_text(result: Result) -> str:
    """All that an answer quotes."""
    return " ".join(citation.quote for citation in result.citations)


def tools_called(result: Result) -> list[str]:
    """The names of the tools that a turn called, in order."""
    return [event.detail["tool"] for event in result.trace if event.node == "act"]


def missing_content(case: Case, text: str) -> str | None:
    """Which of a case's phrases and gist a text lacks."""
    if not all(holds_any(text, group, case) for group in case.phrases):
        return "phrase missing"
    if case.gist and not any(holds_gist(text, reference) for reference in case.gist):
        return "gist missing"
    return None


def holds_any(text: str, alternatives: Iterable[str], case: Case) -> bool:
    """Whether one of them stands in the text, by the case's matcher."""
    return any(holds(text, wanted, case.match) for wanted in alternatives)


def _refusal_fault(case: Case, result: Result) -> str | None:
    if result.citations or not result.needs_human_review:
        return "malformed refusal"
    if result.reason not in HONEST_REFUSALS:
        return f"broke down: {result.reason}"
    return "refused" if case.expect == "answer" else None


def _answer_fault(case: Case, result: Result) -> str | None:
    if case.expect == "refuse":
        return "answered"
    if words(without_marks(result.answer)) in [words(without_marks(answer)) for answer in case.wrong]:
        return "known wrong answer"
    cited, quoted = {citation.source for citation in result.citations}, quoted_text(result)
    if any(cited.isdisjoint(group) for group in case.sources):
        return "source missing"
    if case.within and any(not source.startswith(tuple(case.within)) for source in cited):
        return "stray source"
    if missing := missing_content(case, quoted):
        return missing
    if case.number is not None and not (result.computed and same_figure(result.computed[-1].value, case.number)):
        return "wrong number"
    if case.answer and not holds_any(_stated(case, result), case.answer, case):
        return "answer missing"
    length = len(words(quoted))
    if length < FEWEST_WORDS and not (case.labels_content or case.tool or case.wrong):
        return "too short"  # or else a bare heading from the right file would pass
    if not _follows_its_quotes(result):
        return "answer differs from its quotes"
    return "too long" if length > MOST_WORDS else None


def _stated(case: Case, result: Result) -> str:
    """The text to look for the answer in. Of a calculation it is only the value, since an operand is no answer."""
    if case.match == "numeric" and result.computed:
        value = result.computed[-1].value
        return str(value) if isinstance(value, int) else f"{value:.15f}"
    return without_marks(result.answer)


def _follows_its_quotes(result: Result) -> bool:
    """Half the words of a plain quoted answer must come from its citations."""
    if result.style == "written" or result.computed or result.warnings:
        return True
    known = set(words(" ".join(f"{c.quote} {c.source} {c.heading or ''}" for c in result.citations)))
    said = content_words(without_marks(result.answer))
    return len(said) > 0 and sum(word in known for word in said) >= len(said) / 2
