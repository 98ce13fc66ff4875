"""The same questions put to a chat model that has no documents, tools or checks."""

import re
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from quoth.errors import UnavailableError
from quoth.evals.cases import Case
from quoth.evals.checks import holds_any, missing_content
from quoth.evals.matching import numbers, same_figure
from quoth.models.chat import Chat, ChatFailure
from quoth.progress import Progress

INSTRUCTIONS = "Answer in a few sentences. If you do not know the answer, say only: I don't know."
_DECLINES = re.compile(r"\W*(?:(?:i['’]m |i am )?sorry\W+(?:but )?)?i (?:don['’]?t|do not) know\b", re.IGNORECASE)


def baseline_fields(chat: Chat, cases: Sequence[Case], progress: Progress) -> dict[str, dict[str, Any]]:
    """The baseline's part of each outcome, by id. A case that labels only files has nothing to hold it to."""
    fit = [case for case in cases if case.labels_content or case.expect == "refuse"]
    fields = {}
    for done, case in enumerate(fit):
        progress("Asking the chat model alone", done, len(fit))
        try:
            answer = _converse(chat, [*case.history, case.question])
            passed = _is_right(case, answer)
        except ChatFailure as failure:
            if failure.reason == "model_unavailable":
                raise UnavailableError(f"The baseline cannot be measured. {failure}") from None
            answer, passed = str(failure), False
        fields[case.id] = {"baseline_answer": answer, "baseline_passed": passed}
    progress("Asking the chat model alone", len(fit), len(fit))
    return fields


def _converse(chat: Chat, questions: Sequence[str]) -> str:
    messages: list[BaseMessage] = [SystemMessage(INSTRUCTIONS)]
    for question in questions:
        messages.append(HumanMessage(question))
        answer = chat.ask(messages).text
        messages.append(AIMessage(answer))
    return answer


def _is_right(case: Case, answer: str) -> bool:
    """It cites nothing, so it is held only to what the case says of the answer's content."""
    declined = _DECLINES.match(answer) is not None
    if declined or case.expect == "refuse":
        return declined and case.expect == "refuse"
    if case.number is not None and not any(same_figure(float(number), case.number) for number in numbers(answer)):
        return False
    return missing_content(case, answer) is None and (not case.answer or holds_any(answer, case.answer, case))
