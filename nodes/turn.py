"""What more than one node does to a turn: open it, note a decision, offer tools and end it."""

import re
from typing import Any

from langchain_core.tools import BaseTool

from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.questions.conversation import Exchange
from quoth.records import NodeName
from quoth.tables.amounts import only_figure
from quoth.tools.corpus import CORPUS_TOOLS

BLOCKED_PLACEHOLDER = "[a blocked message]"
REMEMBERED_CHARS = 600  # of an answer, in the conversation; the transcript has it whole


def blank_turn() -> Update:
    """An empty record and scratchpad. LangGraph carries every key into the next turn unless it is reset."""
    return {
        "status": None,
        "reason": None,
        "style": "quoted",
        "answer": "",
        "citations": [],
        "computed": [],
        "nearest": [],
        "warnings": [],
        "confidence": 0.0,
        "needs_human_review": True,
        "decided_by": None,
        "model_calls": 0,
        "seconds": 0.0,
        "trace": [],
        "choices": {},
        "queries": [],
        "parsed": [],
        "scope": [],
        "evidence": [],
        "steps": [],
        "decision": None,
        "stopped": None,
        "message": "",
    }


def append_trace(state: State, node: NodeName, decision: str, **detail: Any) -> list[dict[str, Any]]:
    """The trace with one more event."""
    return [*state["trace"], {"node": node, "seconds": 0.0, "decision": decision, "detail": detail}]


def offered_tools(state: State, deps: Deps) -> dict[str, BaseTool]:
    """The tools that may be called now."""
    if state["stopped"] or len(state["steps"]) >= deps.settings.max_steps:
        return {}
    withheld = CORPUS_TOOLS if state["choices"]["retrieval"] == "off" else ()
    return {name: tool for name, tool in deps.toolbox.tools.items() if name not in withheld}


def ended(state: State, record: Update, deps: Deps) -> Update:
    """The record, with the turn added to the conversation and its input cleared."""
    blocked = state["reason"] == "blocked"
    question = BLOCKED_PLACEHOLDER if blocked else str(state.get("question") or "")[: deps.settings.question_chars]
    cited = record.get("citations", [])
    exchange: Exchange = {
        "question": question,
        "query": " ".join(state["queries"]),
        "answer": record["answer"][:REMEMBERED_CHARS],
        "status": record["status"] or "refused",
        "sources": list(dict.fromkeys(citation["source"] for citation in cited if citation["kind"] == "corpus")),
        "value": _value_given(state, record),
    }
    if any(citation["kind"] == "tool" for citation in cited):
        exchange["quoted_tool"] = True
    if not blocked and state["thread_id"]:
        thread, status = state["thread_id"], exchange["status"]
        deps.memory.note_episode(state["owner"], thread, state["turn"], question, status, exchange["sources"])
    conversation = [*state.get("conversation", []), exchange][-max(deps.settings.history_turns, 1) :]
    return {**record, "conversation": conversation, "question": "", "options": {}}


def history(state: State, deps: Deps) -> list[Exchange]:
    """The earlier turns that a planner may see."""
    return state.get("conversation", [])[-deps.settings.history_turns :] if deps.settings.history_turns else []


def _value_given(state: State, record: Update) -> int | float | None:
    """What "that" would mean in a sum: the last result, the cell that was asked for, or the only figure quoted."""
    if computed := record.get("computed"):
        value: int | float = computed[-1]["value"]
        return value
    if record["status"] != "answered" or not state["decision"]:
        return None
    figure = state["decision"].get("figure")
    return only_figure(re.sub(r"\[\d+\]", "", record["answer"])) if figure is None else figure
