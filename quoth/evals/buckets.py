"""Which layer a failure comes from, with the trace line that decided it."""

from collections.abc import Callable

from quoth.evals.asking import Attempt
from quoth.evals.cases import Case
from quoth.evals.results import Bucket
from quoth.evals.retrieval import suffices
from quoth.records import Result, TraceEvent

_MODEL_FAULTS = ("timeout", "model_unavailable", "invalid_output")
_LOOP_FAULTS = ("budget", "repeated_call")
_SHOULD_NOT_ANSWER = ("answered", "known wrong answer")


def diagnose(case: Case, asked: Attempt, verdict: str, memory_at_fault: Callable[[], bool]) -> tuple[Bucket, str]:
    """The first bucket that fits. `memory_at_fault` asks again, so it is called only when it could matter."""
    result = asked.result
    failed_calls = [event for event in result.trace if event.node == "act" and event.detail.get("failed")]
    if result.reason in _MODEL_FAULTS:
        return "model", _last(result, "plan", "answer")
    if result.reason in _LOOP_FAULTS or asked.stopped in _LOOP_FAULTS:
        return "loop", _last(result, "observe")
    if failed_calls:
        return "tool", _line(failed_calls[-1])
    if verdict == "tool not called":
        return "tool", _last(result, "plan")
    if verdict in ("false quote", "answer differs from its quotes"):
        return "wrong answer", _last(result, "answer", "refuse")
    if case.history and memory_at_fault():
        return "memory", _search_line(result)
    if result.reason not in ("blocked", "invalid_input") and not suffices(case, asked.evidence):
        return "retrieval", _search_line(result)
    if result.status != "answered":
        return "wrong refusal", _last(result, "retrieve", "plan", "observe", "answer")
    if verdict in _SHOULD_NOT_ANSWER or (verdict in ("wrong number", "answer missing") and _is_own_work(result)):
        return "wrong answer", _last(result, "plan")
    return "selection", _last(result, "plan")


def _is_own_work(result: Result) -> bool:
    return bool(result.computed) or result.style == "written"


def _search_line(result: Result) -> str:
    event = result.trace[0]
    queries = ", ".join(f'"{query}"' for query in event.detail.get("queries", []))
    found = sorted(event.detail.get("passages", []), key=lambda passage: -passage["score"])
    best = f"; best {found[0]['source']} ({found[0]['score']:.1f})" if found else ""
    return f"{_line(event)} for {queries}{best}" if queries else _line(event)


def _last(result: Result, *nodes: str) -> str:
    return _line(next((event for event in reversed(result.trace) if event.node in nodes), result.trace[0]))


def _line(event: TraceEvent) -> str:
    return f"{event.node}: {event.decision}"
