"""From a model's move to a decision: its choice is weighed by the built-in planner, which sees only that."""

from typing import NamedTuple

from quoth.documents.passage import Passage, passage_key
from quoth.judging.confidence import PROBABLE, SURE, Grounds, confidence, threshold
from quoth.planners.chat.choice import Choice, resolve
from quoth.planners.chat.moves import Move, Respond, UseTool
from quoth.planners.chat.prompt import Prompt, may_use_own_words
from quoth.planners.chat.votes import overruled, with_vote
from quoth.planners.chat.yes_no import PLAIN_WORD
from quoth.planners.contract import Answer, Decision, Leads, Planner, Refusal, Situation, explained
from quoth.questions.query import Query
from quoth.records import Reason, notice
from quoth.retrieval.evidence import IRRELEVANT, Evidence, is_relevant, relevance
from quoth.retrieval.ranking import Searcher

CLEAR_LEAD = 0.15  # a sure built-in answer stands if it is this far ahead of the model's


class PartSupport(NamedTuple):
    """How well a choice answers one part of the question."""

    question: str
    support: float  # the built-in planner's confidence in the chosen sentences alone
    grounds: Grounds  # with the model's vote

    @property
    def confidence(self) -> float:
        """The chance that it is right."""
        return confidence(self.grounds)


class MoveVerifier:
    """Holds a model to what it was shown, and keeps it from spoiling a sure answer."""

    def __init__(self, builtin: Planner, searcher: Searcher) -> None:
        self._builtin = builtin
        self._searcher = searcher

    def check(self, move: Move, prompt: Prompt, own: Decision, situation: Situation) -> Decision:
        """The model's decision, or the built-in planner's (`own`) with a warning."""
        has_own_answer = own["action"] == "answer"
        if isinstance(move, UseTool):
            out_of_steps = has_own_answer and not situation.tools
            return overruled(own, "The chat model ran out of steps.") if out_of_steps else move.as_decision()
        if isinstance(move, Respond) and move.text and may_use_own_words(situation):
            answer: Answer = {"action": "answer", "by": "chat-model", "why": "the model answers in its own words"}
            answer["text"] = move.text
            return explained(answer, Grounds("own_words"))
        if isinstance(move, Respond):
            choice = resolve(move, prompt, situation)
            if choice.places or choice.results:
                return self._weighed(choice, own, situation)
            if choice.stripped and has_own_answer:
                return overruled(own, "The chat model chose nothing that was retrieved.")
            if choice.stripped:
                return _as_answer(choice, "the model chose nothing that was retrieved")
        if has_own_answer and confidence_of(own) >= SURE:
            return overruled(own, "The chat model found no answer.")
        if situation.steps and situation.steps[-1]["failed"]:
            return refusal("tool_failed", "the model gives up after a failed call")
        return refusal("not_answered" if situation.evidence else "no_evidence", "the model finds no answer")

    def _weighed(self, choice: Choice, own: Decision, situation: Situation) -> Decision:
        needed = threshold(situation.options.strictness)
        parts = [self._part(query, choice, situation) for query in situation.queries]
        answered = [part for part in parts if part.confidence >= needed]
        weakest = min(answered or parts, key=lambda part: part.confidence)
        missing = [part.question for part in parts if part not in answered]

        if own["action"] == "answer":
            fewer_parts = len(missing) - parts_unanswered(own)
            # Arithmetic is beyond the judge, so its low opinion of the operands says little.
            lead = confidence_of(own) - (weakest.confidence if choice.results else weakest.support)
            behind = confidence_of(own) >= SURE and lead > CLEAR_LEAD
            if not answered or fewer_parts > 0 or (fewer_parts == 0 and behind):
                agrees = _places(own) and _places(own) <= {*choice.places} and not (choice.stripped or choice.results)
                return own if agrees else overruled(own, "The chat model chose other text, which fits less well.")
        if not answered:
            why = f"the model's choice has confidence {weakest.confidence:.2f}, below {needed:.2f}"
            return explained(refusal("not_answered", why), weakest.grounds)
        answer = _as_answer(choice, f"the model chose {len({*choice.places})} sentences, {len(choice.results)} results")
        answer["warnings"] = [
            notice("part_unanswered", f"No answer was found for this part: {part}") for part in missing
        ]
        return explained(answer, weakest.grounds)

    def _part(self, query: Query, choice: Choice, situation: Situation) -> PartSupport:
        passages = _narrowed(choice, situation)
        evidence: list[Evidence] = [{"passage": passage, "scores": {}} for passage in passages]
        steps = [situation.steps[position] for position in choice.results]
        question = situation.question if len(situation.queries) == 1 else query.question
        # A table's answer from another row is no support for the row chosen.
        looked_up = situation.leads.get(query.text, Leads()).finding
        rests_on = {passage_key(quote.passage) for quote in looked_up.quotes} if looked_up else set()
        leads = {query.text: Leads(looked_up)} if rests_on and rests_on <= set(map(passage_key, passages)) else {}
        evidence = self._searcher.with_scores([query], evidence)
        alone = Situation(question, [query], situation.options, situation.conversation, evidence, steps, leads=leads)
        support = confidence_of(self._builtin.decide(alone))
        grounds = with_vote(Grounds.carried(support), PLAIN_WORD)
        if confidence(grounds) < PROBABLE and self._is_taken_on_trust(query, choice, passages, situation):
            grounds = Grounds("on_trust")
        return PartSupport(query.question, support, grounds)

    def _is_taken_on_trust(self, query: Query, choice: Choice, passages: list[Passage], situation: Situation) -> bool:
        """Where the judge is at a loss, or the user has put the model in charge, being relevant is enough."""
        asked_for = {step["tool"] for step in situation.steps if step.get("by") == "chat-model"}
        if not passages or any(passage.get("tool") and passage["source"] in asked_for for passage in passages):
            return True  # a bare number or a tool's terse result reads as irrelevant to a reranker
        in_charge = situation.options.consult == "always" or situation.options.retrieval == "tool"
        if not (in_charge or choice.results):
            return False
        return any(map(is_relevant, self._searcher.weigh(_as_searched(query, situation), passages)))


def overturns(decision: Decision, own: Decision, situation: Situation) -> bool:
    """Whether a model's decision goes against the built-in planner's opinion of the documents."""
    if decision["by"] != "chat-model" or "tool" in (decision["action"], own["action"]):
        return False
    if decision["action"] != "answer":
        return own["action"] == "answer"
    quoted = [situation.evidence[position]["passage"] for position, _ in _places(decision) if position >= 0]
    from_documents = quoted and not (decision.get("results") or any(passage.get("tool") for passage in quoted))
    agrees = _places(own) & _places(decision) and confidence_of(own) - confidence_of(decision) <= CLEAR_LEAD
    return bool(from_documents) and not agrees


def refusal(reason: Reason, why: str, message: str = "") -> Refusal:
    """A refusal on the model's account."""
    return {"action": "refuse", "by": "chat-model", "why": why, "reason": reason, "message": message}


def confidence_of(decision: Decision) -> float:
    """That of the answer given, or of the best one turned down."""
    return decision.get("confidence", 0.0)


def parts_unanswered(decision: Decision) -> int:
    """How many parts of the question an answer leaves out."""
    return sum(warning["code"] == "part_unanswered" for warning in decision.get("warnings", []))


def _as_searched(query: Query, situation: Situation) -> Query:
    """The query, or the model's rewording of it if that alone found anything."""
    first = situation.steps[0] if situation.steps and situation.options.retrieval == "prefix" else None
    if first and first["tool"] == "search_documents" and 0 in first.get("evidence", []):
        best = situation.evidence[0]
        found_as_typed = query.text in best["scores"] and relevance(best, query.text) > IRRELEVANT
        return query if found_as_typed else Query(first["arguments"]["query"])
    return query


def _as_answer(choice: Choice, why: str) -> Answer:
    """What was stripped stays as a pick of nothing, which the `answer` node drops and reports."""
    picks = choice.picks
    if choice.stripped:
        picks.append({"evidence": -1, "sentences": [0]})
    return {"action": "answer", "by": "chat-model", "why": why, "picks": picks, "results": choice.results}


def _places(decision: Decision) -> set[tuple[int, int]]:
    picks = decision.get("picks", []) if decision["action"] == "answer" else []
    return {(pick["evidence"], sentence) for pick in picks for sentence in pick["sentences"]}


def _narrowed(choice: Choice, situation: Situation) -> list[Passage]:
    """The chosen passages, holding only the chosen sentences."""
    passages = []
    for pick in choice.picks:
        passage = situation.evidence[pick["evidence"]]["passage"].copy()
        passage["sentences"] = [passage["sentences"][position] for position in pick["sentences"]]
        passages.append(passage)
    return passages
