"""When the chat model is asked, what it is asked, and whose decision stands."""

from langchain_core.tools import BaseTool

from quoth.judging.confidence import SURE
from quoth.models.chat import Chat, ChatFailure
from quoth.planners.builtin import BuiltinPlanner
from quoth.planners.chat.asking import ask_for_move, ask_for_search
from quoth.planners.chat.calls import Calls
from quoth.planners.chat.reliability import Reliability
from quoth.planners.chat.second_opinion import SecondOpinion
from quoth.planners.chat.verifying import MoveVerifier, confidence_of, overturns, parts_unanswered, refusal
from quoth.planners.chat.votes import context_full, unreliable
from quoth.planners.contract import Decision, Situation
from quoth.retrieval.ranking import Searcher
from quoth.tools.registry import BUILT_IN


class ChatPlanner:
    """A chat model over the built-in planner: its second opinion by default, and in charge where the user says so."""

    def __init__(self, chat: Chat, builtin: BuiltinPlanner, searcher: Searcher, native_only: bool = False) -> None:
        self._chat = chat
        self._builtin = builtin
        self._verifier = MoveVerifier(builtin, searcher)
        self._reliability = Reliability(chat.trusted)
        self._native_only = native_only

    def can_use(self, tool: BaseTool) -> bool:
        return True

    def decide(self, situation: Situation) -> Decision:
        calls = Calls(self._chat)
        try:
            if self._may_choose(situation):
                decision = self._choice(situation, calls)
            else:
                decision = SecondOpinion(situation, calls, self._reliability).decide(self._builtin)
        except ChatFailure as failure:
            decision = refusal(failure.reason, "the model gave no decision", str(failure))
        if calls.made:
            decision["calls"] = calls.made
        return unreliable(decision) if self._reliability.failed and _is_left_in_doubt(decision) else decision

    def _may_choose(self, situation: Situation) -> bool:
        """Whether the model picks lines and tools itself, which takes a longer prompt than a yes or no."""
        options = situation.options
        in_charge = options.consult == "always" or options.retrieval != "prefix"
        return in_charge or _led_by_model(situation) or self._has_own_tools(situation)

    def _has_own_tools(self, situation: Situation) -> bool:
        return any(name not in BUILT_IN and not self._builtin.can_use(tool) for name, tool in situation.tools.items())

    def _choice(self, situation: Situation, calls: Calls) -> Decision:
        own = self._builtin.decide(situation)
        if not _needs_model(own, situation):
            return own
        searched_in_vain = own["action"] == "refuse" and situation.options.retrieval == "prefix"
        has_result = any("value" in step for step in situation.steps)
        if searched_in_vain and not (situation.evidence or has_result or self._has_own_tools(situation)):
            search = ask_for_search(situation, calls) if situation.tools and not situation.steps else None
            return search.as_decision() if search else own
        move, prompt = ask_for_move(situation, calls, self._native_only)
        decision = self._verifier.check(move, prompt, own, situation)
        if overturns(decision, own, situation) and not self._reliability.passes(calls):
            return own
        return context_full(decision) if prompt.left_out else decision


def _needs_model(own: Decision, situation: Situation) -> bool:
    if situation.options.consult == "always" or _led_by_model(situation):
        return True
    if own["action"] == "tool":
        return situation.options.retrieval == "tool" and own["tool"] == "search_documents"
    return own["action"] == "refuse" or confidence_of(own) < SURE or parts_unanswered(own) > 0


def _is_left_in_doubt(decision: Decision) -> bool:
    return decision["by"] == "built-in" and 0 < confidence_of(decision) < SURE


def _led_by_model(situation: Situation) -> bool:
    return any(step.get("by") == "chat-model" for step in situation.steps)
