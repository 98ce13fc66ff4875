"""A marked turn as a case for `quoth eval`."""

from collections.abc import Mapping, Sequence
from typing import Any

from quoth.records import Citation, Result
from quoth.settings import Options
from quoth.storage.marks import Mark
from quoth.storage.transcripts import Turn
from quoth.threads.replay import TurnRun

KIND_PREFIX = "marked "
_HISTORY_TURNS = 6
_PHRASE_WORDS = 8


def case_of(thread_id: str, turns: Sequence[Turn], mark: Mark, runs: Mapping[int | None, TurnRun]) -> dict[str, Any]:
    """The case for the last of `turns`. Its strictness is left out, since that is what the cases are to decide."""
    *earlier, turn = turns
    history = [each for each in earlier if each.result.reason not in ("blocked", "invalid_input")][-_HISTORY_TURNS:]
    options = {name: value for name, value in _options(runs.get(turn.turn)).items() if name != "strictness"}
    history_options = [_options(runs.get(each.turn)) for each in history]
    case = {
        "id": f"{thread_id}/{turn.turn}",
        "kind": KIND_PREFIX + mark.verdict,
        "question": turn.question,
        "history": [each.question for each in history],
        "history_options": history_options if any(each != options for each in history_options) else [],
        "options": options,
        **_labels(turn.result, mark),
    }
    return {key: value for key, value in case.items() if value not in ([], {})}


def _options(run: TurnRun | None) -> dict[str, Any]:
    """What the turn was given, and what a preference or a flag chose for it, which `quoth eval` would not apply."""
    if run is None:
        return {}
    usual, choices = Options().model_dump(mode="json"), run.steps[0].choices if run.steps else {}
    unusual = {name: value for name, value in choices.items() if value != usual.get(name, value)}
    return unusual | (run.options or {})


def _labels(result: Result, mark: Mark) -> dict[str, Any]:
    if result.status != "answered":
        if mark.nearest:  # any stretch of the passage will do, since the owner did not say which sentence
            passage = result.nearest[mark.nearest - 1]
            phrases = _phrases(passage)
            return {"sources": [passage.source], "phrases": [phrases] if phrases else []}
        return {"expect": "refuse" if mark.verdict == "right" else "answer"}
    if mark.verdict == "wrong":
        return {"expect": "any", "wrong": [result.answer]}
    sources = list(dict.fromkeys(citation.source for citation in result.citations))
    if result.computed:
        return {"sources": sources, "number": result.computed[-1].value}
    return {"sources": sources, "phrases": [phrases for phrases in map(_phrases, result.citations) if phrases]}


def _phrases(citation: Citation) -> list[str]:
    """The quote in short runs of words, none of which crosses the end of a sentence."""
    runs: list[list[str]] = [[]]
    for word in citation.quote.split():
        runs[-1].append(word)
        if len(runs[-1]) == _PHRASE_WORDS or word.endswith((".", "?", "!", "。")):
            runs.append([])
    worded = [run for run in runs if any(map(str.isalnum, "".join(run)))]
    telling = [run for run in worded if 2 * len(run) >= _PHRASE_WORDS]  # a word or two might stand anywhere
    return [" ".join(run) for run in telling or worded]
