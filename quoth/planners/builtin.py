"""The planner that needs no chat model: each part of a question goes to the first skill that fits it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from langchain_core.tools import BaseTool

from quoth.documents.passage import Passage, passage_key
from quoth.index.protocol import SearchIndex
from quoth.judging.confidence import threshold
from quoth.models.protocols import Readers
from quoth.planners.contract import Answer, Decision, Pick, Refusal, Situation
from quoth.planners.quoting import Quoter
from quoth.planners.structure_skills import going_on, mentions, named_section, release
from quoth.planners.tool_skills import is_lookup, list_corpus, look_outside, position_of, search_first
from quoth.questions.query import Query
from quoth.records import notice
from quoth.retrieval.evidence import merge, relevance
from quoth.retrieval.ranking import Searcher
from quoth.selecting.finding import Call, Finding, Quote
from quoth.tables.skill import from_tables

Review = Callable[[Query, Finding], Finding]

UNCLEAR_OPERAND = "I cannot tell which number you mean. Ask again with the number in the question."


class BuiltinPlanner:
    """It keeps nothing between calls: after each tool call it decides afresh from the same situation
    with one more step in it, so a turn can be resumed from any checkpoint.
    """

    def __init__(self, searcher: Searcher, readers: Readers) -> None:
        self._index = searcher.index
        self._readers = readers
        self._quoter = Quoter(searcher, readers)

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
        if missing_models := self._readers.warnings():
            decision["warnings"] = [*decision.get("warnings", []), *missing_models]
        return decision

    def _consider(self, query: Query, situation: Situation) -> Finding | Call:
        outcome = (
            _calculation(query)
            or list_corpus(query, situation)
            or search_first(query, situation)
            or (self._from_the_index(query, situation) if situation.options.retrieval != "off" else None)
            or self._quoter.answer(query, situation)
            or Finding("there is nothing to quote", 0.0)
        )
        if isinstance(outcome, Call):
            return outcome
        if not _is_enough(outcome, situation):
            return look_outside(query, situation) or outcome
        if outcome.expression and _calculated(outcome, situation) is None:
            return Call(outcome.why, "calculator", {"expression": outcome.expression})
        return outcome

    def _from_the_index(self, query: Query, situation: Situation) -> Finding | None:
        found = _found(query, situation)
        return (
            going_on(query, situation.conversation, self._index)
            or mentions(query, self._index)
            or release(query, found, self._index)
            or _from_tables(query, found, self._index)
            or named_section(query, found, self._index)
        )


def _from_tables(query: Query, found: Sequence[Passage], index: SearchIndex) -> Finding | None:
    finding = from_tables(query, found, index) if query.wants != "overview" else None
    # With nothing to quote, its reason is what the table lacks, which the user can act on.
    return replace(finding, advice=f"{finding.why.rstrip('.')}.") if finding and not finding.quotes else finding


def _found(query: Query, situation: Situation) -> list[Passage]:
    """The corpus's passages in the evidence, the best for this query first."""
    items = [item for item in situation.evidence if not item["passage"].get("tool")]
    items.sort(key=lambda item: -relevance(item, query.text) if query.text in item["scores"] else 0.0)
    return [item["passage"] for item in items]


def _calculation(query: Query) -> Finding | None:
    if query.wants != "calculation":
        return None
    return (
        Finding("it is arithmetic", 1.0, expression=query.expression)
        if query.expression
        else Finding("the operand is unclear", 0.0, advice=UNCLEAR_OPERAND)
    )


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
    return {
        "action": "answer",
        "by": "built-in",
        "why": "; ".join(finding.why for finding in kept),
        "picks": [_pick(quote, positions[passage_key(quote.passage)]) for quote in quotes],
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
    return {**refusal, "reason": "not_answered", "why": why, "confidence": best.confidence, "signals": best.signals}
