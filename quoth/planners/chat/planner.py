"""When the chat model is asked, how often, and what becomes of its move."""

from typing import Any

from langchain_core.tools import BaseTool

from quoth.judging.confidence import SURE, threshold
from quoth.models.chat import Chat, ChatFailure, PromptTooLong, Reply
from quoth.planners.chat.choice import resolve
from quoth.planners.chat.moves import Answer, Invalid, Move, UseTool, json_schema, native_tools, read_move
from quoth.planners.chat.prompt import Prompt, build_prompt, may_use_own_words
from quoth.planners.chat.verifying import (
    ChoiceVerifier,
    as_answer,
    confidence_of,
    overruled,
    parts_unanswered,
    with_vote,
)
from quoth.planners.contract import Decision, Planner, Situation
from quoth.records import Reason, notice
from quoth.retrieval.ranking import Searcher
from quoth.tools.registry import BUILT_IN

TRIES = 2  # the call, and one corrective retry
UNSOURCED = 0.3  # the confidence given to a model's own words, which nothing can check


class ChatPlanner:
    """A chat model over the built-in planner, which goes first and checks the model's choices."""

    def __init__(self, chat: Chat, builtin: Planner, searcher: Searcher, native_only: bool = False) -> None:
        self._chat = chat
        self._builtin = builtin
        self._verifier = ChoiceVerifier(builtin, searcher)
        self._native_only = native_only

    def can_use(self, tool: BaseTool) -> bool:
        return True

    def decide(self, situation: Situation) -> Decision:
        own = self._builtin.decide(situation)
        if not self._needs_model(own, situation):
            return own
        calls: list[dict[str, Any]] = []
        try:
            move, prompt = self._consult(situation, calls)
        except ChatFailure as failure:
            return {**_refusal(failure.reason, "the model gave no decision"), "message": str(failure), "calls": calls}
        decision = self._checked(move, prompt, own, situation)
        if prompt.left_out:
            message = "Some of the evidence did not fit the chat model's context window. Raise context_tokens."
            decision["warnings"] = [*decision.get("warnings", []), notice("context_full", message)]
        return {**decision, "calls": calls}

    def _needs_model(self, own: Decision, situation: Situation) -> bool:
        options = situation.options
        if options.consult == "always" or _led_by_model(situation):
            return True
        if own["action"] == "tool":
            return options.retrieval == "tool" and own["tool"] == "search_documents"
        if own["action"] == "answer":
            return confidence_of(own) < SURE or parts_unanswered(own) > 0
        added = (tool for name, tool in situation.tools.items() if name not in BUILT_IN)
        if options.retrieval == "off" or any(not self._builtin.can_use(tool) for tool in added):
            return True
        # Below this, even the model's vote would not make an answer of the best on offer.
        return with_vote(confidence_of(own)) >= threshold(options.strictness)

    def _consult(self, situation: Situation, calls: list[dict[str, Any]]) -> tuple[Move, Prompt]:
        """The model's move. Each call is added to `calls`, whether or not it ends well."""
        native, room, correction = self._chat.calls_tools(), self._chat.prompt_tokens, ""
        own_words = may_use_own_words(situation)
        for retries_left in reversed(range(TRIES)):
            prompt = build_prompt(situation, native, room, correction)
            calls.append({"saw": [str(message.text) for message in prompt.messages]})
            try:
                if native:
                    reply = self._chat.ask(prompt.messages, tools=native_tools(situation.tools, own_words))
                else:
                    reply = self._chat.ask(prompt.messages, schema=json_schema(prompt.ids, situation.tools, own_words))
                calls[-1]["said"] = _said(reply)
                return read_move(reply, prose_allowed=own_words), prompt
            except PromptTooLong:
                if not retries_left:
                    raise
                room //= 2  # the model's tokeniser is hungrier than the estimate
            except Invalid as fault:
                calls[-1]["fault"] = correction = str(fault)
                native = self._native_only  # a model that fumbles a tool call can still be held to a schema
        advice = "Raise output_tokens" if reply.cut_off else "Try a larger model, or none"
        raise ChatFailure("invalid_output", f"The chat model twice gave a reply that could not be used. {advice}.")

    def _checked(self, move: Move, prompt: Prompt, own: Decision, situation: Situation) -> Decision:
        has_own_answer = own["action"] == "answer"
        if isinstance(move, UseTool):
            if has_own_answer and not situation.tools:
                return overruled(own, "The chat model ran out of steps.")
            call: Decision = {"action": "tool", "by": "chat-model", "why": "the model asks for it"}
            return {**call, "tool": move.tool, "arguments": move.arguments}
        if isinstance(move, Answer) and move.text and may_use_own_words(situation):
            why = "the model answers in its own words"
            return {"action": "answer", "by": "chat-model", "why": why, "text": move.text, "confidence": UNSOURCED}
        if isinstance(move, Answer):
            choice = resolve(move, prompt, situation)
            if choice.is_indiscriminate(prompt) and own["action"] != "tool" and not _led_by_model(situation):
                return {**own, "why": f"{own['why']}; the model chose most of the lines, which is no choice"}
            if choice.places or choice.results:
                return self._verifier.weigh(choice, own, situation)
            if choice.stripped and has_own_answer:
                return overruled(own, "The chat model chose nothing that was retrieved.")
            if choice.stripped:
                return as_answer(choice, "the model chose nothing that was retrieved")
        if has_own_answer and confidence_of(own) >= SURE:
            return overruled(own, "The chat model found no answer.")
        if situation.steps and situation.steps[-1]["failed"]:
            return _refusal("tool_failed", "the model gives up after a failed call")
        return _refusal("not_answered" if situation.evidence else "no_evidence", "the model finds no answer")


def _led_by_model(situation: Situation) -> bool:
    return any(step.get("by") == "chat-model" for step in situation.steps)


def _refusal(reason: Reason, why: str) -> Decision:
    return {"action": "refuse", "by": "chat-model", "why": why, "reason": reason}


def _said(reply: Reply) -> str:
    calls = (ascii(call)[:2_000] for call in reply.tool_calls)
    return "\n".join(filter(None, [reply.text, *calls]))
