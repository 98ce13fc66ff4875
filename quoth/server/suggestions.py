"""Questions for the page's first screen: made from the corpus's headings, and kept only if quoth answers them."""

import re
import threading
from collections.abc import Iterator
from itertools import islice, zip_longest

from quoth.app import App
from quoth.evals.asking import Sandbox
from quoth.index.index import Index

WANTED = 4
_MOST_TRIED = 12
_MOST_DOCUMENTS = 12
_FIRST_PASSAGES = 200
_MOST_WORDS = 10
_NUMBERING = re.compile(r"^(?:\d+[.)]?)++\s+")
_QUESTION_WORDS = ("what", "who", "which")  # "What is covered" reads as a question, but "How it works" does not


class Suggestions:
    """Makes the suggested questions, once for each generation of the index."""

    def __init__(self, app: App) -> None:
        self._app, self._index = app, app.index
        self._guard = threading.Lock()
        self._kept: tuple[str | None, list[str]] = (None, [])

    def current(self) -> list[str]:
        """A few questions that are answered, surely, from the sections that they were made from."""
        with self._guard:
            self._index.refresh()
            generation = self._index.generation if isinstance(self._index, Index) else ""
            if self._kept[0] != generation:
                self._kept = generation, self._answered()
            return self._kept[1]

    def _answered(self) -> list[str]:
        # Nobody asked these questions, so they go to no chat model, tool or trace, and leave no thread.
        alone = self._app.settings.model_copy(update={"model": None, "wikipedia": False, "trace_file": None})
        with App(alone, encoders=self._app.encoders, index=self._index) as app:
            sandbox, tried = Sandbox(app), islice(self._candidates(), _MOST_TRIED)
            return list(islice((question for question, path in tried if _answers(sandbox, question, path)), WANTED))

    def _candidates(self) -> Iterator[tuple[str, str]]:
        """Questions with their headings, from documents all over the corpus in turn."""
        sources = self._index.sources()
        spread = sources[:: max(len(sources) // _MOST_DOCUMENTS, 1)][:_MOST_DOCUMENTS]
        in_turn = (pair for rank in zip_longest(*map(self._questions_in, spread)) for pair in rank if pair)
        # Real questions first, and last the headings of one word, which say the least.
        yield from sorted(dict(in_turn).items(), key=lambda pair: (not pair[0].endswith("?"), pair[0].count(" ") < 4))

    def _questions_in(self, source: str) -> list[tuple[str, str]]:
        passages = self._index.stretch(source, 0, _FIRST_PASSAGES)
        paths = dict.fromkeys(p["heading"] for p in passages if p["heading"] and p["kind"] in ("prose", "list"))
        sections = sorted(paths, key=lambda path: " > " not in path)  # a title says less than a section's heading
        return [(question, path) for path in sections if (question := question_about(path.rpartition(" > ")[2]))]


def _answers(sandbox: Sandbox, question: str, heading: str) -> bool:
    result = sandbox.ask([question], {}).result
    from_there = any((citation.heading or "").startswith(heading) for citation in result.citations)
    return result.status == "answered" and not result.needs_human_review and from_there


def question_about(heading: str) -> str | None:
    """A heading as something that a person might ask; None if it is too long, or names only a place or a date."""
    heading = _NUMBERING.sub("", heading).strip(" .:")
    words = heading.split()
    if not 0 < len(words) <= _MOST_WORDS or words[-1].isdigit() or not heading[0].isalpha():
        return None
    if heading.endswith("?"):
        return heading
    if heading.lower().startswith("how to "):
        return f"How do I {' '.join(words[2:])}?"
    if words[0].lower() in _QUESTION_WORDS:
        return f"{heading}?"
    sentence_case = heading[1:].islower()
    return f"Tell me about {heading.lower() if sentence_case else heading}"
