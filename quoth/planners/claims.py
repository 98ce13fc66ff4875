"""Deciding on a claim. It is answered with the sentences that support or contradict it, or refused as not found."""

from collections.abc import Sequence
from dataclasses import replace

from langchain_core.tools import BaseTool

from quoth.claims.evidence import excerpts_of
from quoth.claims.paraphrase import judged_evidence, needs_the_judge
from quoth.claims.verdict import Ruling, rule_on, word_for_word
from quoth.documents.passage import passage_key
from quoth.models.protocols import Readers
from quoth.planners.contract import Answer, Decision, Leads, Pick, Planner, Refusal, Situation, explained
from quoth.questions.query import Query
from quoth.records import notice
from quoth.selecting.finding import Finding, Quote
from quoth.selecting.sentences import points_back

NOT_FOUND = "The documents neither support nor contradict all of this."
BY_WORDS = (
    "There is no checker model, so only a claim in nearly the documents' own words is found. "
    "The checker needs the setting `judge`, and reads only English."
)
_WORST_FIRST = ("contradicted", "not_found", "supported")


class ClaimPlanner:
    """It rules on claims, and leaves questions to another planner. No chat model sees a claim."""

    def __init__(self, for_questions: Planner, readers: Readers) -> None:
        self._for_questions = for_questions
        self._readers = readers

    def can_use(self, tool: BaseTool) -> bool:
        return self._for_questions.can_use(tool)

    def decide(self, situation: Situation) -> Decision:
        if [query.wants for query in situation.queries] != ["claim"]:
            return self._for_questions.decide(situation)
        query, warnings = situation.queries[0], []
        first, *others = situation.leads.get(query.text, Leads()).to_check or [Finding.nothing("there is no evidence")]
        quotes, passages = first.quotes, [item["passage"] for item in situation.evidence]
        if needs_the_judge(query.question, quotes, passages) and (judge := self._readers.judge):
            quotes = judged_evidence(query.question, quotes, passages, judge)
        ruling = self._ruling(query, quotes)
        for other in others if ruling.verdict == "supported" or query.across else ():
            # "Each" is as good as its worst document. Otherwise these are later ones, which may overtake the first.
            its = self._ruling(query, other.quotes)
            is_worse = _WORST_FIRST.index(its.verdict) < _WORST_FIRST.index(ruling.verdict)
            if is_worse and query.across:
                ruling, quotes = its, other.quotes
            elif its.verdict == "contradicted":
                earlier, later = quotes[0].passage["source"], other.quotes[0].passage["source"]
                warnings.append(notice("overtaken", f"{earlier} supports this, but {later} is newer and does not."))
                ruling, quotes = replace(its, grounds=its.grounds.plus(overtaken=True)), other.quotes
            elif query.across and its.verdict == ruling.verdict == "supported":
                shift = sum(len(quote.sentences) for quote in quotes)
                cited = [*ruling.cited, *(shift + at for at in its.cited)]
                ruling = replace(min(ruling, its, key=lambda each: each.confidence), cited=cited)
                quotes = [*quotes, *other.quotes]
        if ruling.grounds.kind == "by_words":
            warnings += self._readers.warnings("check") or [notice("no_judge", BY_WORDS)]
        decision = _decision(ruling, quotes, situation)
        decision["warnings"] = warnings
        return decision

    def _ruling(self, query: Query, quotes: Sequence[Quote]) -> Ruling:
        if not quotes:
            return Ruling("not_found", Finding.nothing("").grounds, [])
        # The words that named the document are true of it, though its text may never use them.
        excerpts = [
            (". ".join(filter(None, [query.named, quote.label, context])), sentences)
            for quote, (context, sentences) in zip(quotes, excerpts_of(quotes), strict=True)
        ]
        # A list's item or a "this" means something else without what comes before.
        alone = [
            sentence if quote.passage["kind"] == "prose" and not points_back(sentence) else ""
            for quote, (_, sentences) in zip(quotes, excerpts, strict=True)
            for sentence in sentences
        ]
        return word_for_word(query.question, alone) or rule_on(query.question, excerpts, self._readers.checker)


def _decision(ruling: Ruling, quotes: Sequence[Quote], situation: Situation) -> Answer | Refusal:
    positions = {passage_key(item["passage"]): at for at, item in enumerate(situation.evidence)}
    read = [(positions[passage_key(quote.passage)], at) for quote in quotes for at in quote.sentences]
    picks: list[Pick] = [{"evidence": read[at][0], "sentences": [read[at][1]]} for at in ruling.cited]
    differences = [{"kind": each.kind, "claimed": each.claimed, "found": each.found} for each in ruling.unmet]
    why = ruling.verdict.replace("_", " ") + "".join(
        f"; the {each.kind} “{each.claimed}” is unmet" for each in ruling.unmet
    )
    if ruling.verdict == "not_found":
        refusal: Refusal = {"action": "refuse", "by": "built-in", "why": why, "reason": "not_answered"}
        refusal.update({"message": NOT_FOUND, "verdict": "not_found", "differences": differences})
        if picks:
            refusal["guess"] = picks[0]["evidence"]
        return explained(refusal, ruling.grounds)
    answer: Answer = {"action": "answer", "by": "built-in", "why": why, "picks": picks}
    answer.update({"verdict": ruling.verdict, "differences": differences})
    return explained(answer, ruling.grounds)
