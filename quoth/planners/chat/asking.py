"""Asking a chat model for a move, with one corrective retry, or for other words to search with."""

from langchain_core.messages import HumanMessage

from quoth.models.chat import ChatFailure, PromptTooLong
from quoth.models.prompt_text import inert
from quoth.planners.chat.calls import Calls
from quoth.planners.chat.moves import Invalid, Move, Respond, UseTool, json_schema, native_tools, read_move
from quoth.planners.chat.prompt import Prompt, build_prompt, may_use_own_words
from quoth.planners.contract import Situation

TRIES = 2
REWORD = "A search found nothing for this question. Reply with only the same question, in other and more formal words."
_LONGEST_QUERY = 300


def ask_for_move(situation: Situation, calls: Calls, native_only: bool) -> tuple[Move, Prompt]:
    """The model's move, and the prompt that its line numbers refer to. Raises `ChatFailure` if it makes none."""
    native, room, correction = calls.chat.calls_tools(), calls.chat.prompt_tokens, ""
    own_words = may_use_own_words(situation)
    for retries_left in reversed(range(TRIES)):
        prompt = build_prompt(situation, native, room, correction)
        try:
            if native:
                reply = calls.ask(prompt.messages, tools=native_tools(situation.tools, own_words))
            else:
                reply = calls.ask(prompt.messages, schema=json_schema(prompt.ids, situation.tools, own_words))
            return read_move(reply, prose_allowed=own_words), prompt
        except PromptTooLong:
            if not retries_left:
                raise
            room //= 2  # the model's tokeniser is hungrier than the estimate
        except Invalid as fault:
            calls.made[-1]["fault"] = correction = str(fault)
            native = native_only  # a model that fumbles a tool call can still be held to a schema
    advice = "Raise output_tokens or, if it thinks, context_tokens" if reply.cut_off else "Try a larger model, or none"
    raise ChatFailure("invalid_output", f"The chat model twice gave a reply that could not be used. {advice}.")


def ask_for_search(situation: Situation, calls: Calls) -> UseTool | None:
    """A search in the model's words; None if it gives none, which leaves the refusal as true as it was."""
    asked = " ".join(query.text for query in situation.queries)
    try:
        move = read_move(calls.ask([HumanMessage(f"{REWORD}\n\nQuestion: {inert(asked)}")]), prose_allowed=True)
    except (ChatFailure, Invalid):
        return None
    if isinstance(move, Respond) and any(map(str.isalnum, query := move.text.partition("\n")[0][:_LONGEST_QUERY])):
        return UseTool("search_documents", {"query": query})
    return move if isinstance(move, UseTool) else None
