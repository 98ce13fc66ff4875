"""What more than one node does to a turn: open it, note a decision, offer tools and end it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from langchain_core.tools import BaseTool

from quoth.index.report import unread_notice
from quoth.index.terms import content_terms
from quoth.nodes.deps import Deps
from quoth.nodes.state import State, Update
from quoth.questions.conversation import Bookmark, Exchange
from quoth.questions.parse import parse
from quoth.questions.query import SCOPE, Query
from quoth.records import NodeName
from quoth.tables.amounts import only_figure
from quoth.tools.corpus import CORPUS_TOOLS

BLOCKED_PLACEHOLDER = "[a blocked message]"
REMEMBERED_CHARS = 600  # of an answer, in the conversation; the transcript has it whole
FORGOTTEN = ("background", "typed", "not_in")  # of a query; they hold for one turn
MOST_FILES_REMEMBERED = 200


def blank_turn() -> Update:
    """An empty record and scratchpad. LangGraph carries every key into the next turn unless it is reset."""
    return {
        "status": None,
        "reason": None,
        "style": "quoted",
        "answer": "",
        "short": None,
        "citations": [],
        "computed": [],
        "nearest": [],
        "verdict": None,
        "differences": [],
        "only_in": [],
        "limit": "",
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
        "elsewhere": [],
        "unread": [],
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
        exchange["parsed"] = _remembered(state["parsed"][-1])
    if record["status"] == "answered" and (bookmark := _bookmark(state, record)):
        exchange["bookmark"] = bookmark
    if not (blocked or state.get("as_claim")) and state["thread_id"]:
        thread, status = state["thread_id"], exchange["status"]
        deps.memory.note_episode(state["owner"], thread, state["turn"], question, status, exchange["sources"])
    conversation = [*state.get("conversation", []), exchange][-max(deps.settings.history_turns, 1) :]
    return {**record, "conversation": conversation, "question": "", "options": {}, "as_claim": None}


def unread_warnings(state: State, cited: Sequence[str] | None, deps: Deps) -> list[dict[str, str]]:
    """Of the files that were not read in full, name those that bear on the turn. `cited` is None for a refusal.

    Any of them in scope may hold what a refusal lacks, or what a count or an "each" leaves out.
    """
    if not (unread := state.get("unread", [])):
        return []
    queries = queries_of(state, deps)
    asked = set(content_terms(" ".join(f"{query.text} {query.named}" for query in queries).lower()))
    needs_all = cited is None or any(query.across or query.wants in ("documents", "mentions") for query in queries)
    folders = tuple(f"{name.strip('/')}/" for name in state["choices"]["files"])
    is_limited = any(query.named for query in queries)
    bearing = [
        name
        for name in unread
        if name in (cited if cited is not None else state["scope"])
        or asked.intersection(content_terms(re.sub(r"[-_]", " ", PurePosixPath(name).stem).lower()))
        or (needs_all and not is_limited and name.startswith(folders or ""))
    ]
    return [unread_notice(bearing)] if bearing else []


def history(state: State, deps: Deps) -> list[Exchange]:
    """The earlier turns that a planner may see."""
    return state.get("conversation", [])[-deps.settings.history_turns :] if deps.settings.history_turns else []


def _remembered(parsed: dict[str, Any]) -> dict[str, Any]:
    """Documents that words named are kept for the next turn. The `files` option holds for one."""
    query = Query.from_json(parsed)
    keeps_scope = (query.named or query.across) and len(query.files) <= MOST_FILES_REMEMBERED
    forgotten = (*FORGOTTEN, "unknown", "left") if keeps_scope else (*FORGOTTEN, *SCOPE)
    return {name: value for name, value in parsed.items() if name not in forgotten}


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
