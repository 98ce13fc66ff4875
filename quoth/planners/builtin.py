"""The planner that needs no chat model: each part of a question goes to the skill for what it wants."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from langchain_core.tools import BaseTool

from quoth.documents.passage import passage_key
from quoth.judging.confidence import WORTH_A_LOOK, threshold
from quoth.planners.contract import Answer, Decision, Leads, Pick, Refusal, Situation, explained
from quoth.planners.quoting import Quoter
from quoth.planners.skills import SKILLS
from quoth.planners.tool_skills import is_lookup, look_outside, position_of, search_first
from quoth.questions.query import Query
from quoth.records import notice
from quoth.retrieval.evidence import merge
from quoth.selecting.finding import Call, Finding, Quote

Review = Callable[[Query, Finding], Finding]


class BuiltinPlanner:
    """It keeps nothing between calls: after each tool call it decides afresh from the same situation
    with one more step in it, so a turn can be resumed from any checkpoint.
    """

    def __init__(self, quoter: Quoter) -> None:
        self._quoter = quoter

    def can_use(self, tool: BaseTool) -> bool:
        return is_lookup(tool)

    def decide(self, situation: Situation, review: Review | None = None) -> Decision:
        """Choose the next move. `review` may change each finding's confidence, once no tool call is left to make."""
        findings = []
        for query in situation.queries:
            outcome = self._consider(query, situation)
            if isinstance(outcome, Call):
                why, tool, arguments = outcome.why, outcome.tool, outcome.arguments
                return {"action": "tool", "by": "built-in", "why": why, "tool": tool, "arguments": arguments}
            findings.append(outcome)
        if review:
            findings = list(map(review, situation.queries, findings))
        decision = _conclude(findings, situation)
        if missing_models := self._quoter.warnings():
            decision["warnings"] = [*decision.get("warnings", []), *missing_models]
        return decision

    def _consider(self, query: Query, situation: Situation) -> Finding | Call:
        move, leads = SKILLS[query.wants].move, situation.leads.get(query.text, Leads())
        outcome = (
            (move(query, situation) if move else None)
            or search_first(query, situation)
            or leads.finding
            or self._quoter.answer(query, leads, situation)
            or Finding.nothing("there is nothing to quote")
        )
        if isinstance(outcome, Call):
            return outcome
        if query.unknown:
            return replace(outcome, grounds=outcome.grounds.plus(unknown_document=True), advice=query.unknown)
        if not _is_enough(outcome, situation):
            return look_outside(query, situation) or outcome
        if outcome.expression and _calculated(outcome, situation) is None:
            return Call(outcome.why, "calculator", {"expression": outcome.expression})
        return outcome


def _calculated(finding: Finding, situation: Situation) -> int | None:
    return position_of("calculator", {"expression": finding.expression}, situation.steps)


def _is_enough(finding: Finding, situation: Situation) -> bool:
    offers_something = finding.quotes or finding.expression or finding.computed
    return bool(offers_something) and finding.confidence >= threshold(situation.options.strictness)


def _conclude(findings: Sequence[Finding], situation: Situation) -> Answer | Refusal:
    """Answer the parts that can be answered, and name those that cannot."""
    kept, results, warnings = [], [], []
    for query, finding in zip(situation.queries, findings, strict=True):
        step = _calculated(finding, situation) if finding.expression else None
        if (step is not None and situation.steps[step]["failed"]) or not _is_enough(finding, situation):
            warnings.append(notice("part_unanswered", f"No answer was found for this part: {query.question}"))
            continue
        kept.append(finding)
        warnings += finding.warnings
        results += [] if step is None else [step]
    if not kept:
        return _refusal(max(findings, key=lambda finding: finding.confidence), situation)

    quotes = [quote for finding in kept for quote in finding.quotes]
    evidence = merge(situation.evidence, ({"passage": quote.passage, "scores": {}} for quote in quotes))
    positions = {passage_key(item["passage"]): position for position, item in enumerate(evidence)}
    weakest = min(kept, key=lambda finding: finding.confidence)
    answer: Answer = {
        "action": "answer",
        "by": "built-in",
        "why": "; ".join(finding.why for finding in kept),
        "picks": [_pick(quote, positions[passage_key(quote.passage)]) for quote in quotes],
        "neighbours": evidence[len(situation.evidence) :],
        "results": results,
        "computed": [{"expression": each.computed[0], "value": each.computed[1]} for each in kept if each.computed],
        "notes": [finding.note for finding in kept if finding.note],
        "figure": kept[0].figure if len(kept) == 1 else None,
        "warnings": warnings,
    }
    if len(findings) == 1 and kept[0].short and situation.queries[0].wants in ("fact", "look-up"):
        answer["short"] = kept[0].short
    return explained(answer, weakest.grounds)


def _pick(quote: Quote, position: int) -> Pick:
    pick: Pick = {"evidence": position, "sentences": [*quote.sentences]}
    if quote.cells:
        pick["cells"] = [*quote.cells]
    if quote.label:
        pick["label"] = quote.label
    return pick


def _refusal(best: Finding, situation: Situation) -> Refusal:
    refusal: Refusal = {"action": "refuse", "by": "built-in", "why": best.why, "reason": "no_evidence"}
    if failures := [step for step in situation.steps if step["failed"]]:
        step = failures[-1]
        return {**refusal, "reason": "tool_failed", "message": f"{step['tool']} failed: {step['output']}"}
    if best.advice:
        refusal["message"] = best.advice
    if not situation.evidence:
        return refusal
    needed = threshold(situation.options.strictness)
    why = f"the best on offer has confidence {best.confidence:.2f}, below {needed:.2f}: {best.why}"
    refusal.update({"reason": "not_answered", "why": why})
    held = [passage_key(item["passage"]) for item in situation.evidence]
    quoted = (passage_key(quote.passage) for quote in best.quotes if not quote.plain.endswith(":"))
    if best.confidence >= WORTH_A_LOOK and (guess := next((key for key in quoted if key in held), None)):
        refusal["guess"] = held.index(guess)
    return explained(refusal, best.grounds)
