"""The built-in planner's skills that are one tool call and what to make of its result."""

from collections.abc import Sequence
from typing import Any

from langchain_core.tools import BaseTool

from quoth.documents.passage import Passage
from quoth.planners.contract import Situation
from quoth.questions.parts import asks_for_listing, asks_for_summary, tidy
from quoth.selecting.finding import Call, Finding, Quote
from quoth.tools.step import Step

SUMMARY_WORDS = 160


def position_of(tool: str, arguments: dict[str, Any], steps: Sequence[Step]) -> int | None:
    """Where a call stands among the steps, if it has been made."""
    return next((at for at, step in enumerate(steps) if (step["tool"], step["arguments"]) == (tool, arguments)), None)


def brought_by(call: Call, situation: Situation) -> list[Passage] | None:
    """The passages that a call returned, or None if it is still to be made."""
    position = position_of(call.tool, call.arguments, situation.steps)
    if position is None:
        return None
    return [situation.evidence[at]["passage"] for at in situation.steps[position].get("evidence", [])]


def list_corpus(query: str, situation: Situation) -> Finding | Call | None:
    """Answer "what documents do you have?"."""
    if not asks_for_listing(query):
        return None
    call = Call("it asks about the corpus itself", "list_documents", {})
    if (listing := brought_by(call, situation)) is None:
        return call if call.tool in situation.tools else None
    return Finding(call.why, 1.0, [Quote.whole(passage) for passage in listing]) if listing else None


def summarise(query: str, situation: Situation) -> Finding | Call | None:
    """Quote the opening of each section of the named files, and then of each paragraph, while there is room."""
    if not (situation.scope and asks_for_summary(query)):
        return None
    quotes = []
    for source in situation.scope:
        call = Call(f"it asks for {source} as a whole", "read_document", {"source": source})
        passages = brought_by(call, situation)
        if passages is None and call.tool in situation.tools:
            return call
        quotes += _openings(passages or [], SUMMARY_WORDS // len(situation.scope))
    return Finding("the opening sentences stand for the whole", 0.9, quotes) if quotes else None


def search_first(query: str, situation: Situation) -> Call | None:
    """Search, when `retrieve` has left that to the planner."""
    arguments = {"query": query} | ({"source": situation.scope[0]} if len(situation.scope) == 1 else {})
    call = Call("nothing has been searched yet", "search_documents", arguments)
    due = situation.options.retrieval == "tool" and call.tool in situation.tools
    return call if due and brought_by(call, situation) is None else None


def is_lookup(tool: BaseTool) -> bool:
    """Whether the user marked a tool as one that takes a question and returns text about it."""
    return (tool.metadata or {}).get("lookup") is True and len(tool.args) >= 1


def look_outside(query: str, situation: Situation) -> Call | None:
    """Put a question that the corpus does not answer to the next lookup tool."""
    # A resolved follow-up may hold words of an earlier answer, which are a document's and must not leave.
    typed = tidy(situation.question)
    asked = query if query.rstrip("?") in typed else typed
    for tool in filter(is_lookup, situation.tools.values()):
        call = Call("the corpus has no answer", tool.name, {next(iter(tool.args)): asked})
        if not situation.scope and brought_by(call, situation) is None:
            return call
    return None


def _openings(passages: Sequence[Passage], room: int) -> list[Quote]:
    prose = [passage for passage in passages if passage["kind"] in ("prose", "list")] or list(passages)
    section_openers = {passage["heading"]: passage["position"] for passage in reversed(prose)}.values()
    chosen: list[Passage] = []
    for passage in sorted(prose, key=lambda passage: passage["position"] not in section_openers):
        room -= len(passage["sentences"][0]["plain"].split())
        if room < 0 and chosen:
            break
        chosen.append(passage)
    return [Quote(passage, [0]) for passage in sorted(chosen, key=lambda passage: passage["position"])]
