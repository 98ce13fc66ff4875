"""A model's choice against the encoders' opinion of it. The model casts a vote; it does not have the last word."""

from dataclasses import dataclass, replace

from quoth.documents.passage import Passage
from quoth.judging.confidence import SURE, threshold
from quoth.planners.chat.choice import Choice
from quoth.planners.contract import Decision, Planner, Situation
from quoth.questions.query import Query
from quoth.records import notice
from quoth.retrieval.evidence import Evidence
from quoth.retrieval.ranking import Searcher

IRRELEVANT = -6.0
VOTE = 2.0  # a model's choosing a sentence multiplies the odds that it is right by this
CLEAR_LEAD = 0.15  # the built-in answer stands if the encoders put it this far ahead of the model's
NOT_QUITE_SURE = SURE - 0.01
ON_TRUST = min(threshold(0.5), NOT_QUITE_SURE)  # answered at the default strictness, and marked for review


@dataclass(frozen=True)
class PartSupport:
    """How well a choice answers one part of the question."""

    query: str
    support: float  # the encoders' confidence in the chosen sentences alone
    confidence: float  # with the model's vote


def with_vote(support: float) -> float:
    """The encoders' confidence in some sentences, once a model has chosen them too. Only they can be sure."""
    return max(support, min(VOTE * support / (VOTE * support + 1 - support), NOT_QUITE_SURE))


def confidence_of(decision: Decision) -> float:
    """That of the answer given, or of the best one turned down."""
    return decision.get("confidence", 0.0)


def parts_unanswered(decision: Decision) -> int:
    """How many parts of the question an answer leaves out."""
    return sum(warning["code"] == "part_unanswered" for warning in decision.get("warnings", []))


class ChoiceVerifier:
    """Judges what a model chose by showing the built-in planner that and nothing else."""

    def __init__(self, builtin: Planner, searcher: Searcher) -> None:
        self._builtin = builtin
        self._searcher = searcher

    def weigh(self, choice: Choice, own: Decision, situation: Situation) -> Decision:
        """The model's answer, the built-in planner's (`own`) if that is clearly better, or a refusal."""
        needed = threshold(situation.options.strictness)
        parts = [self._part(query, choice, situation) for query in situation.queries]
        answered = [part for part in parts if part.confidence >= needed]
        weakest = min(answered or parts, key=lambda part: part.confidence)
        missing = [part.query for part in parts if part not in answered]

        if own["action"] == "answer":
            fewer_parts = len(missing) - parts_unanswered(own)
            # Arithmetic is beyond the encoders, so their low opinion of its operands says little.
            behind = confidence_of(own) - (weakest.confidence if choice.results else weakest.support) > CLEAR_LEAD
            if not answered or fewer_parts > 0 or (fewer_parts == 0 and behind):
                what = "The chat model chose other text, which fits the question less well."
                return own if _includes(choice, own) else overruled(own, what)
        signals = {"support": round(weakest.support, 3)}
        if not answered:
            why = f"the model's choice has confidence {weakest.confidence:.2f}, below {needed:.2f}"
            return {"action": "refuse", "by": "chat-model", "why": why, "reason": "not_answered", "signals": signals}
        return {
            **as_answer(choice, f"the model chose {len(set(choice.places))} sentences, {len(choice.results)} results"),
            "confidence": weakest.confidence,
            "signals": signals,
            "warnings": [notice("part_unanswered", f"No answer was found for this part: {part}") for part in missing],
        }

    def _part(self, query: Query, choice: Choice, situation: Situation) -> PartSupport:
        passages = _narrowed(choice, situation)
        evidence: list[Evidence] = [{"passage": passage, "scores": {}} for passage in passages]
        steps = [situation.steps[position] for position in choice.results]
        question = situation.question if len(situation.queries) == 1 else query.question
        alone = replace(situation, question=question, queries=[query], evidence=evidence, steps=steps, tools={})
        opinion = self._builtin.decide(alone)
        # Shown one row of a table, it may answer from another, which is no support for the row chosen.
        picked = [pick["evidence"] for pick in opinion.get("picks", [])]
        support = 0.0 if picked and min(picked) >= len(evidence) else confidence_of(opinion)
        confidence = with_vote(support)
        if confidence < ON_TRUST and self._is_taken_on_trust(query, choice, passages, situation):
            confidence = ON_TRUST
        return PartSupport(query.question, support, confidence)

    def _is_taken_on_trust(self, query: Query, choice: Choice, passages: list[Passage], situation: Situation) -> bool:
        """Where the encoders are poor judges, or the user has put the model in charge, being relevant is enough."""
        asked_for = {step["tool"] for step in situation.steps if step.get("by") == "chat-model"}
        if not passages or any(passage.get("tool") and passage["source"] in asked_for for passage in passages):
            return True  # a bare number or a tool's terse result reads as irrelevant to a reranker
        in_charge = situation.options.consult == "always" or situation.options.retrieval == "tool"
        return bool(in_charge or choice.results) and max(self._searcher.score(query.text, passages)) > IRRELEVANT


def as_answer(choice: Choice, why: str) -> Decision:
    """A choice as a decision. What was stripped stays as a pick of nothing, which `answer` drops and reports."""
    picks = choice.picks
    if choice.stripped:
        picks.append({"evidence": -1, "sentences": [0]})
    return {"action": "answer", "by": "chat-model", "why": why, "picks": picks, "results": choice.results}


def overruled(own: Decision, what_the_model_did: str) -> Decision:
    """The built-in planner's answer, saying that the model did not agree."""
    warning = notice("model_overruled", f"{what_the_model_did} This is the built-in planner's answer.")
    return {**own, "why": f"{own['why']}; the model is overruled", "warnings": [*own.get("warnings", []), warning]}


def _includes(choice: Choice, own: Decision) -> bool:
    """Whether the model chose the built-in planner's sentences and then some, which is no disagreement."""
    places = {(pick["evidence"], sentence) for pick in own.get("picks", []) for sentence in pick["sentences"]}
    return bool(places) and places <= set(choice.places) and not (choice.stripped or choice.results)


def _narrowed(choice: Choice, situation: Situation) -> list[Passage]:
    """The chosen passages, holding only the chosen sentences."""
    passages = []
    for pick in choice.picks:
        passage = situation.evidence[pick["evidence"]]["passage"].copy()
        passage["sentences"] = [passage["sentences"][position] for position in pick["sentences"]]
        passages.append(passage)
    return passages
