"""From what a person typed to a grid's outline: its questions, their labels and its options."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from quoth.errors import InvalidInputError
from quoth.questions.guards import screen
from quoth.settings import Options, Settings
from quoth.settings.model import explain
from quoth.storable import storable
from quoth.storage.grids import Outline
from quoth.tracing.redact import redact

MOST_COLUMNS = 100
_LABELLED = r"([^:?]{1,40}):\s+(.*\w.*)"
# "In 2024: what was the rent?" needs its opening words, so they are no label.
_SETS_THE_SCENE = r"(?i)(?:about|according|after|as|at|before|by|during|for|from|if|in|on|regarding|under|when) "
_BULLET = r"^(?:[-*•]|\d{1,3}[.)])\s+"


def questions_in(text: str) -> list[str]:
    """The lines of a file of questions, without blank ones, comments and bullets."""
    lines = (line.strip(" \t\ufeff\x1a\u00a0\u200b") for line in text.splitlines())
    return [re.sub(_BULLET, "", line) for line in lines if line and not line.startswith("#")]


def outline_of(typed: Sequence[str | tuple[str, str]], options: Mapping[str, Any], settings: Settings) -> Outline:
    """A pair is a label and its question. Raises `InvalidInputError` for a question or option that is not valid."""
    if not 0 < len(typed) <= MOST_COLUMNS:
        raise InvalidInputError(f"A grid takes 1 to {MOST_COLUMNS} questions, and there are {len(typed):,}.")
    pairs = [each if isinstance(each, tuple) else _label_and_question(each) for each in typed]
    labels, questions = [], []
    for number, (label, question) in enumerate(pairs, 1):
        questions.append(_askable(question, number, settings.question_chars))
        labels.append(_cleaned(label) or questions[-1])
    try:
        chosen = settings.for_turn(options).model_dump(mode="json", include=set(options))
    except ValidationError as error:
        raise InvalidInputError(explain(error, Options, "option")) from None
    return Outline(
        questions=questions,
        labels=labels,
        options={name: chosen[name] for name in sorted(chosen) if chosen[name] != []},
    )


def _label_and_question(line: str) -> tuple[str, str]:
    labelled = re.fullmatch(_LABELLED, line.strip()) if isinstance(line, str) else None
    return (labelled[1], labelled[2]) if labelled and not re.match(_SETS_THE_SCENE, labelled[1]) else ("", line)


def _askable(question: str, number: int, longest: int) -> str:
    if not isinstance(question, str) or not any(map(str.isalnum, question[: longest + 1])):
        raise InvalidInputError(f"Question {number} is empty. Ask it in words, as text.")
    if len(question) > longest:
        raise InvalidInputError(f"Question {number} is over {longest} characters. Shorten it, or raise question_chars.")
    if screen(question) is None:
        raise InvalidInputError(f"Question {number} asks for quoth's instructions. Ask about the documents.")
    return _cleaned(question)


def _cleaned(text: str) -> str:
    return storable(redact(" ".join(text.split())))
