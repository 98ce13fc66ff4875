"""What more than one node does to a turn: open it, note a decision, offer tools and end it."""

import re
from typing import Any

from langchain_core.tools import BaseTool

from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.questions.conversation import Bookmark, Exchange
from quoth.questions.parse import parse
from quoth.questions.query import Query
from quoth.records import NodeName
from quoth.tables.amounts import only_figure
from quoth.tools.corpus import CORPUS_TOOLS

BLOCKED_PLACEHOLDER = "[a blocked message]"
REMEMBERED_CHARS = 600  # of an answer, in the conversation; the transcript has it whole
FORGOTTEN = ("background", "files", "typed")  # of a query; they hold for one turn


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
        "leads": {},
        "steps": [],
        "decision": None,
        "stopped": None,
        "message": "",
    }


def start_turn(state: State, deps: Deps) -> Update:
    """A blank turn with its number, owner and thread."""
    interrupted = "status" in state and state["status"] is None  # then this turn takes its place, and its number
    return {
        **blank_turn(),
        "turn": state.get("turn", 0) + (not interrupted),
        "owner": state.get("owner", deps.settings.owner),
        "thread_id": state.get("thread_id"),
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


def queries_of(state: State, deps: Deps) -> list[Query]:
    """The turn's queries. They are parsed again if the state has only their text, or someone has changed that."""
    stored = [Query.from_json(each) for each in state.get("parsed", [])]
    if [query.text for query in stored] == state["queries"]:
        return stored
    return [query for text in state["queries"] for query in parse(text, deps.searcher.index, state["scope"])]


def finish_turn(state: State, record: Update, deps: Deps) -> Update:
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
    if state.get("parsed"):
        exchange["parsed"] = {name: value for name, value in state["parsed"][-1].items() if name not in FORGOTTEN}
    if record["status"] == "answered" and (bookmark := _bookmark(state, record)):
        exchange["bookmark"] = bookmark
    if not blocked and state["thread_id"]:
        thread, status = state["thread_id"], exchange["status"]
        deps.memory.note_episode(state["owner"], thread, state["turn"], question, status, exchange["sources"])
    conversation = [*state.get("conversation", []), exchange][-max(deps.settings.history_turns, 1) :]
    return {**record, "conversation": conversation, "question": "", "options": {}}


def history(state: State, deps: Deps) -> list[Exchange]:
    """The earlier turns that a planner may see."""
    return state.get("conversation", [])[-deps.settings.history_turns :] if deps.settings.history_turns else []


def _bookmark(state: State, record: Update) -> Bookmark | None:
    """The end of the first unbroken run of passages that was quoted."""
    decision, mark = state["decision"], None
    for pick in decision.get("picks", []) if decision and decision["action"] == "answer" else []:
        if not (0 <= pick["evidence"] < len(state["evidence"]) and pick["sentences"]):
            continue
        passage = state["evidence"][pick["evidence"]]["passage"]
        under_heading = passage["position"] < 0  # then its first sentence is the heading
        position = -1 - passage["position"] if under_heading else passage["position"]
        if passage.get("tool") or (mark and (passage["source"], position) != (mark["source"], mark["position"] + 1)):
            break
        sentence = max(pick["sentences"]) - under_heading
        mark = Bookmark(source=passage["source"], position=position, sentence=sentence, confidence=record["confidence"])
    return mark


def _value_given(state: State, record: Update) -> int | float | None:
    """What "that" would mean in a sum: the last result, the cell that was asked for, or the only figure quoted."""
    if computed := record.get("computed"):
        value: int | float = computed[-1]["value"]
        return value
    if record["status"] != "answered" or not state["decision"] or state["decision"]["action"] != "answer":
        return None
    figure = state["decision"].get("figure")
    return only_figure(re.sub(r"\[\d+\]", "", record["answer"])) if figure is None else figure
