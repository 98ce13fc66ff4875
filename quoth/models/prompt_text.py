"""Text on its way into a prompt: made inert, and measured."""

import re

TEMPLATE_TOKENS = 40  # what a chat template puts round the messages

_PIECES = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|[^ ]")
# The marks with which chat templates open and close a turn. A server reads them as such wherever they stand.
_TEMPLATE_MARKS = re.compile(
    r"<(?=[|｜]|/?(?:s|think|tool_\w+|start_of_turn|end_of_turn|bos|eos|<SYS>)>)|\[(?=/?[A-Z_]{4,}\])"
)


def inert(text: str) -> str:
    """One line that can pass neither for a turn of the conversation nor for a numbered line."""
    line = _TEMPLATE_MARKS.sub(r"\g<0> ", " ".join(text.split()))
    return re.sub(r"\[(\d+)\]", r"(\1)", line)


def count_tokens(text: str) -> int:
    """A high guess that needs no tokeniser: a token for each short run of letters, digit, sign or wide byte pair."""
    return len(_PIECES.findall(text)) + (len(text.encode(errors="replace")) - len(text)) // 2
