"""From a question and the conversation to queries that stand alone, and the evidence for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from quoth.documents.passage import searchable_text
from quoth.index.terms import content_terms
from quoth.questions.arithmetic import as_expression
from quoth.questions.conversation import Exchange
from quoth.questions.follow_ups import Earlier, has_pronoun, in_context, is_follow_up
from quoth.questions.parts import asks_for_listing, asks_for_summary, named_files, split_parts, tidy
from quoth.questions.wording import Asked
from quoth.retrieval.evidence import Evidence, best_score, merge
from quoth.retrieval.ranking import Searcher

STANDS_ALONE = 3.0  # a question that scores this well by itself needs no context
CONTEXT_BONUS = 1.0  # what any passage on the old topic gains when the topic is added to a query
LEAST_OWN_COVERAGE = 0.3
FOLLOW_UP_CANDIDATES = 4  # a follow-up is worded loosely, so its first hits are trusted less
FEW_TERMS = 2  # with a pronoun and no more words than this, whatever matches by itself does so by chance
UNCLEAR_OPERAND = "I cannot tell which number you mean. Ask again with the number in the question."


@dataclass
class Gathered:
    """What `retrieve` hands to a planner."""

    queries: list[str] = field(default_factory=list)
    scope: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    needs_no_evidence: bool = False
    advice: str = ""  # for a refusal, when there is something more exact to say than "nothing was found"


def gather(question: str, conversation: Sequence[Exchange], searcher: Searcher, search: bool) -> Gathered:
    """Resolve each part of the question and, if `search`, look for it."""
    rest, scope = named_files(tidy(question), searcher.index.sources())
    gathered = Gathered(scope=scope)
    earlier_value = conversation[-1]["value"] if conversation else None
    earlier = _last_topic(conversation)
    for part in split_parts(rest):
        expression = as_expression(part, earlier_value)
        if expression or asks_for_listing(part) or (scope and asks_for_summary(part)):
            gathered.queries.append(expression or part)
            gathered.needs_no_evidence = True
            continue
        if as_expression(part, earlier=1):  # a sum on "that", which a search would take for the old topic
            gathered.queries.append(part)
            gathered.advice = UNCLEAR_OPERAND
            continue
        query = searcher.index.corrected(part)
        resolved = in_context(query, earlier) if earlier else None
        if search:
            query, found = _better_reading(query, resolved, scope, searcher)
            gathered.evidence = merge(gathered.evidence, found)
        elif resolved and is_follow_up(query):
            query = resolved
        gathered.queries.append(query)
        earlier = Earlier(query)
    return gathered


def _last_topic(conversation: Sequence[Exchange]) -> Earlier | None:
    """The latest turn that was about something: not a sum, a "thank you" or a blocked message."""
    for exchange in reversed(conversation):
        about_something = exchange["sources"] or len(content_terms(exchange["query"])) > 1
        if about_something and not as_expression(exchange["query"]):
            return Earlier(exchange["query"], exchange["answer"] if exchange["sources"] else "")
    return None


def _better_reading(
    query: str, resolved: str | None, scope: Sequence[str], searcher: Searcher
) -> tuple[str, list[Evidence]]:
    """Search for the question as typed and, if that may not be all of it, in its context."""
    points_back = is_follow_up(query)
    if resolved and points_back and len(content_terms(query)) <= FEW_TERMS and has_pronoun(query):
        return resolved, searcher.search(resolved, scope)
    alone = searcher.search(query, scope, at_least=FOLLOW_UP_CANDIDATES if resolved else 0)
    if resolved is None or not alone or (best_score(alone[0]) >= STANDS_ALONE and not points_back):
        return query, alone
    found = searcher.search(resolved, scope)
    gain = best_score(found[0]) - best_score(alone[0])
    # The old topic alone makes a passage score well, so it must have the new question's own words too.
    asked = Asked.of(query, searcher.index)
    own, before = (asked.coverage(searchable_text(items[0]["passage"])) for items in (found, alone))
    if points_back:
        fits = gain > -CONTEXT_BONUS and own >= before - LEAST_OWN_COVERAGE
    else:
        fits = gain > CONTEXT_BONUS and own >= max(before, LEAST_OWN_COVERAGE)
    return (resolved, found) if fits else (query, alone)
