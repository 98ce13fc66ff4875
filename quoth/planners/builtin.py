"""The planner that needs no chat model: each part of a question goes to the first skill that fits it."""

from collections.abc import Sequence

from langchain_core.tools import BaseTool

from quoth.documents.passage import Passage, passage_key
from quoth.judging.confidence import threshold
from quoth.models.protocols import Reader
from quoth.planners.contract import Decision, Pick, Situation
from quoth.planners.quoting import from_passages
from quoth.planners.tool_skills import is_lookup, list_corpus, look_outside, position_of, search_first, summarise
from quoth.questions.arithmetic import as_expression
from quoth.questions.query import Query
from quoth.records import notice
from quoth.retrieval.evidence import merge
from quoth.retrieval.ranking import Searcher
from quoth.selecting.finding import Call, Finding, Quote
from quoth.tables.skill import from_tables


class BuiltinPlanner:
    """A reranker, an extractive reader and a few general rules.

    It keeps nothing between calls: after each tool call it decides afresh from the same situation
    with one more step in it, so a turn can be resumed from any checkpoint.
    """

    def __init__(self, searcher: Searcher, reader: Reader | None) -> None:
        self._searcher = searcher
        self._reader = reader

    def can_use(self, tool: BaseTool) -> bool:
        return is_lookup(tool)

    def decide(self, situation: Situation) -> Decision:
        findings = []
        for query in situation.queries:
            outcome = self._consider(query, situation)
            if isinstance(outcome, Call):
                why, tool, arguments = outcome.why, outcome.tool, outcome.arguments
                return {"action": "tool", "by": "built-in", "why": why, "tool": tool, "arguments": arguments}
            findings.append(outcome)
        return _conclude(findings, situation)

    def _consider(self, query: str, situation: Situation) -> Finding | Call:
        outcome = (
            _calculation(query)
            or list_corpus(query, situation)
            or summarise(query, situation)
            or search_first(query, situation)
            or from_tables(Query(query, files=tuple(situation.scope)), _found(query, situation), self._searcher.index)
            or from_passages(query, situation, self._searcher, self._reader)
            or Finding("there is nothing to quote", 0.0)
        )
        if isinstance(outcome, Call):
            return outcome
        if outcome.confidence < threshold(situation.options.strictness):
            return look_outside(query, situation) or outcome
        if outcome.expression and _calculated(outcome, situation) is None:
            return Call(outcome.why, "calculator", {"expression": outcome.expression})
        return outcome


def _found(query: str, situation: Situation) -> list[Passage]:
    ranked = sorted(situation.evidence, key=lambda item: -item["scores"].get(query, 0.0))
    return [item["passage"] for item in ranked if not item["passage"].get("tool")]


def _calculation(query: str) -> Finding | None:
    expression = as_expression(query)
    return Finding("it is arithmetic", 1.0, expression=expression) if expression else None


def _calculated(finding: Finding, situation: Situation) -> int | None:
    return position_of("calculator", {"expression": finding.expression}, situation.steps)


def _conclude(findings: Sequence[Finding], situation: Situation) -> Decision:
    """Answer the parts that can be answered, and name those that cannot."""
    kept, results, warnings = [], [], []
    for query, finding in zip(situation.queries, findings, strict=True):
        step = _calculated(finding, situation) if finding.expression else None
        failed = step is not None and situation.steps[step]["failed"]
        if failed or finding.confidence < threshold(situation.options.strictness):
            warnings.append(notice("part_unanswered", f"No answer was found for this part: {query}"))
            continue
        kept.append(finding)
        results += [] if step is None else [step]
    if not kept:
        return _refusal(max(findings, key=lambda finding: finding.confidence), situation)

    quotes = [quote for finding in kept for quote in finding.quotes]
    evidence = merge(situation.evidence, ({"passage": quote.passage, "scores": {}} for quote in quotes))
    positions = {passage_key(item["passage"]): position for position, item in enumerate(evidence)}
    picks = [_pick(quote, positions[passage_key(quote.passage)]) for quote in quotes]
    weakest = min(kept, key=lambda finding: finding.confidence)
    return {
        "action": "answer",
        "by": "built-in",
        "why": "; ".join(finding.why for finding in kept),
        "picks": picks,
        "neighbours": evidence[len(situation.evidence) :],
        "results": results,
        "computed": [{"expression": each.computed[0], "value": each.computed[1]} for each in kept if each.computed],
        "notes": [finding.note for finding in kept if finding.note],
        "figure": kept[0].figure if len(kept) == 1 else None,
        "confidence": weakest.confidence,
        "signals": weakest.signals,
        "warnings": warnings,
    }


def _pick(quote: Quote, position: int) -> Pick:
    pick: Pick = {"evidence": position, "sentences": [*quote.sentences]}
    return {**pick, "cells": [*quote.cells]} if quote.cells else pick


def _refusal(best: Finding, situation: Situation) -> Decision:
    refusal: Decision = {"action": "refuse", "by": "built-in", "why": best.why, "reason": "no_evidence"}
    if failures := [step for step in situation.steps if step["failed"]]:
        step = failures[-1]
        return {**refusal, "reason": "tool_failed", "message": f"{step['tool']} failed: {step['output']}"}
    if not situation.evidence:
        return refusal
    needed = threshold(situation.options.strictness)
    why = f"the best on offer has confidence {best.confidence:.2f}, below {needed:.2f}: {best.why}"
    return {**refusal, "reason": "not_answered", "why": why, "confidence": best.confidence, "signals": best.signals}
