"""The built-in planner's skills that are one tool call and what to make of its result."""

from collections.abc import Sequence
from typing import Any

from langchain_core.tools import BaseTool

from quoth.documents.passage import Passage
from quoth.judging.confidence import Grounds
from quoth.planners.contract import Situation
from quoth.questions.query import Query
from quoth.selecting.finding import Call, Finding, Quote
from quoth.tools.step import Step

UNCLEAR_OPERAND = "I cannot tell which number you mean. Ask again with the number in the question."


def position_of(tool: str, arguments: dict[str, Any], steps: Sequence[Step]) -> int | None:
    """Where a call stands among the steps, if it has been made, or a person made another in its place."""
    for position, step in enumerate(steps):
        if {"tool": tool, "arguments": arguments} in (
            {"tool": step["tool"], "arguments": step["arguments"]},
            step.get("planned"),
        ):
            return position
    return None


def passages_from_call(call: Call, situation: Situation) -> list[Passage] | None:
    """The passages that a call returned, or None if it is still to be made."""
    position = position_of(call.tool, call.arguments, situation.steps)
    if position is None:
        return None
    return [situation.evidence[at]["passage"] for at in situation.steps[position].get("evidence", [])]


def calculate(query: Query, situation: Situation) -> Finding:
    """Offer a sum for the calculator."""
    if not query.expression:
        return Finding.nothing("the operand is unclear", UNCLEAR_OPERAND)
    return Finding("it is arithmetic", Grounds("exact"), expression=query.expression)


def list_corpus(query: Query, situation: Situation) -> Finding | Call | None:
    """Answer "what documents do you have?"."""
    call = Call("it asks about the corpus itself", "list_documents", {})
    if (listing := passages_from_call(call, situation)) is None:
        return call if call.tool in situation.tools else None
    return Finding(call.why, Grounds("exact"), [Quote.whole(passage) for passage in listing]) if listing else None


def search_first(query: Query, situation: Situation) -> Call | None:
    """Search, when `retrieve` has left that to the planner."""
    arguments = {"query": query.text} | ({"source": query.files[0]} if len(query.files) == 1 else {})
    call = Call("nothing has been searched yet", "search_documents", arguments)
    due = situation.options.retrieval == "tool" and query.needs_search and call.tool in situation.tools
    return call if due and passages_from_call(call, situation) is None else None


def is_lookup(tool: BaseTool) -> bool:
    """Whether the user marked a tool as one that takes a question and returns text about it."""
    return (tool.metadata or {}).get("lookup") is True and len(tool.args) >= 1


def look_outside(query: Query, situation: Situation) -> Call | None:
    """Put a question that the corpus does not answer to the next lookup tool."""
    # A resolved follow-up may hold words of an earlier answer, which are a document's and must not leave.
    asked = query.typed or situation.question
    for tool in filter(is_lookup, situation.tools.values()):
        call = Call("the corpus has no answer", tool.name, {next(iter(tool.args)): asked})
        if query.needs_search and not query.files and passages_from_call(call, situation) is None:
            return call
    return None
