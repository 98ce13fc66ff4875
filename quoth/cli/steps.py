"""A replay and a rerun as lines of plain text. The caller makes them safe for a terminal."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from quoth.cli.text import shortened

if TYPE_CHECKING:
    from quoth.records import Result
    from quoth.threads.replay import ReplayStep, SeenPassage
    from quoth.threads.threads import Rerun

_INDENT = " " * 4
_QUOTE_CHARS = 130


def replay_lines(steps: Sequence["ReplayStep"]) -> Iterator[str]:
    """Each turn, node by node. A passage is shown once, under the node that brought it in."""
    for position, (turn, its_steps) in enumerate(groupby(steps, lambda step: step.turn)):
        shown = 0
        for number, step in enumerate(its_steps):
            if number == 0:
                yield from [""] if position else []
                yield f"Turn {turn}: {shortened(step.question, 400)}"
            yield f"  {step.node} ({step.seconds * 1000:.0f} ms)"
            yield _INDENT + shortened(step.decision, 400)
            yield from (textwrap.indent(line, _INDENT) for line in _facts(step, step.passages[shown:]))
            shown = len(step.passages)


def rerun_lines(rerun: "Rerun") -> Iterator[str]:
    """Both answers for each turn that changed."""
    for turn in rerun.turns:
        outcome = f"changed {', '.join(turn.changed)}" if turn.changed else "same"
        yield f"Turn {turn.turn}: {shortened(turn.question, 200)}  ({outcome})"
        if turn.changed:
            yield f"  before: {_outcome(turn.before)}"
            yield f"  now:    {_outcome(turn.after)}"
    changed = sum(bool(turn.changed) for turn in rerun.turns)
    yield f"{changed} of {len(rerun.turns)} changed. The new thread is {rerun.thread_id}."


def _facts(step: "ReplayStep", new: Sequence["SeenPassage"]) -> Iterator[str]:
    if step.node == "retrieve":
        yield from (f"query: {query}" for query in step.queries)
    for passage in new:
        score = f"{max(passage.scores.values()):5.1f}" if passage.scores else "    -"
        yield f"{score}  {passage.place}"
        yield " " * 7 + shortened(passage.quote, _QUOTE_CHARS)
    if call := step.tool_call:
        yield f"call: {call.tool} {json.dumps(call.arguments, ensure_ascii=False)}"
        yield f"{'error' if call.failed else 'result'}: {call.output}"
    if signals := step.detail.get("signals"):
        yield "signals: " + ", ".join(f"{name} {value:.2f}" for name, value in signals.items())
    if terms := step.detail.get("terms"):
        yield "log-odds: " + ", ".join(f"{name} {value:+.2f}" for name, value in terms.items())
    for model_call in step.calls:
        yield "chat model:"
        yield from (textwrap.indent(line, "  ") for line in _nested(model_call))


def _nested(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _nested(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            lines = [*_nested(item)]
            yield from [f"{name}: {lines[0]}"] if len(lines) == 1 else [f"{name}:", *(f"  {line}" for line in lines)]
    else:
        yield from str(value).splitlines()


def _outcome(result: "Result") -> str:
    if result.reason:
        return f"refused ({result.reason})"
    return f"{shortened(result.answer, 400)}  {', '.join(citation.place for citation in result.citations)}".rstrip()
