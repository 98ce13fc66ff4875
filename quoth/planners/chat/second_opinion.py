"""A chat model's yes or no on what the built-in planner would quote."""

from dataclasses import replace

from quoth.judging.confidence import SURE, confidence, threshold
from quoth.models.chat import PromptTooLong, Reply
from quoth.models.prompt_text import TEMPLATE_TOKENS, count_tokens
from quoth.planners.builtin import BuiltinPlanner
from quoth.planners.chat.calls import Calls
from quoth.planners.chat.moves import Invalid, Refuse, UseTool, read_move
from quoth.planners.chat.reliability import Reliability
from quoth.planners.chat.votes import STRONGEST, context_full, overruled, with_vote
from quoth.planners.chat.yes_no import PLAIN_WORD, as_lines, odds_of_yes, opening, yes_no_prompt
from quoth.planners.contract import Decision, Situation
from quoth.questions.query import Query
from quoth.selecting.finding import Finding


class SecondOpinion:
    """One decision: the built-in planner's, with each unsure part put to the model in one short call."""

    def __init__(self, situation: Situation, calls: Calls, reliability: Reliability) -> None:
        self._situation = situation
        self._calls = calls
        self._reliability = reliability
        self._needed = threshold(situation.options.strictness)
        self._followed: list[bool] = []  # for each vote, whether the outcome is the one voted for
        self._wanted_tool: UseTool | None = None
        self._too_long = False
        self._decided = False  # it gave a whole decision, as a script does, which is not asked for twice

    def decide(self, builtin: BuiltinPlanner) -> Decision:
        """Raises `ChatFailure` if the model was needed and gave no reply."""
        decision = builtin.decide(self._situation, self._review)
        if self._wanted_tool and self._situation.tools:
            return self._wanted_tool.as_decision()
        if self._too_long:
            return context_full(decision)
        if not self._followed or self._reliability.failed:
            return decision
        if all(self._followed):
            decision["by"] = "chat-model"
        elif decision["action"] == "answer":
            return overruled(decision, "The chat model leans the other way, but not firmly enough.")
        return decision

    def _review(self, query: Query, finding: Finding) -> Finding:
        if not self._is_open(query, finding) or not (odds := self._vote(query, finding)):
            return finding
        voted = replace(finding, grounds=with_vote(finding.grounds, odds))
        self._followed.append((voted.confidence >= self._needed) == (odds > 0))
        overturns = (voted.confidence >= self._needed) != (finding.confidence >= self._needed)
        why = f"{finding.why}; the chat model says {'yes' if odds > 0 else 'no'} ({odds:.1f})"
        return replace(voted if overturns and self._reliability.passes(self._calls) else finding, why=why)

    def _is_open(self, query: Query, finding: Finding) -> bool:
        """Whether quotes are on offer for a question, and a vote could settle it either way."""
        quoted = finding.quotes and not (finding.expression or finding.computed or query.goes_on)
        lowest, highest = (confidence(with_vote(finding.grounds, odds)) for odds in (-STRONGEST, STRONGEST))
        in_doubt = finding.confidence < SURE and lowest < self._needed <= highest
        return bool(quoted) and in_doubt and not self._reliability.failed

    def _vote(self, query: Query, finding: Finding) -> float:
        """The model's log-odds on the opening of the quotes, but it must see them all to take an answer away."""
        first, whole = as_lines([*opening(finding.quotes)]), as_lines(finding.quotes)
        odds = self._odds(query, first)
        vetoes = confidence(with_vote(finding.grounds, odds)) < self._needed <= finding.confidence
        return self._odds(query, whole) if vetoes and first != whole and not self._decided else odds

    def _odds(self, query: Query, text: str) -> float:
        messages = yes_no_prompt(query.text, text)
        try:
            if TEMPLATE_TOKENS + sum(count_tokens(each.text) for each in messages) > self._calls.chat.prompt_tokens:
                raise PromptTooLong
            reply = self._calls.ask(messages, one_word=True)
        except PromptTooLong:
            self._too_long = True
            return 0.0
        return odds_of_yes(reply) or self._odds_of_move(reply)

    def _odds_of_move(self, reply: Reply) -> float:
        """A whole decision, such as a scripted model gives, counts too."""
        try:
            move = read_move(reply, prose_allowed=False)
        except Invalid:
            return 0.0
        self._decided = True
        if isinstance(move, UseTool):
            self._wanted_tool = move
            return 0.0
        return -PLAIN_WORD if isinstance(move, Refuse) else PLAIN_WORD
