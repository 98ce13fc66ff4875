"""The parameters of a request that a server may reject, and which of them its error is about."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import openai

from quoth.models.chat import Request
from quoth.models.served import ALTERNATIVES
from quoth.settings import Settings

# What an error calls each. A limit is never given up, only sent under the other name if the server asks for that.
_NAMED_BY = {
    "max_tokens": r"max_completion_tokens",
    "temperature": r"temperature",
    "top_p": r"top_p\b",
    "top_k": r"top_k\b",
    "stream_options": r"stream_options|include_usage",
    "logprobs": r"log.?prob",
    "response_format": r"response.format|json.schema|structured.output|grammar",
}
_REJECTIONS = (400, 403, 422)  # 403 where a model may not give odds, 422 from servers that validate with pydantic


def parameters(request: Request, settings: Settings, limit: int, rejected: Collection[str]) -> dict[str, Any]:
    """What is sent beside the messages and tools, to a server that has rejected these."""
    held = {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}
    wanted = {
        "temperature": settings.temperature,
        "top_p": settings.top_p,
        "top_k": settings.top_k,
        "stream_options": {"include_usage": True},
        "logprobs": request.one_word or None,
        "response_format": held if request.schema else None,
    }
    sent = {name: value for name, value in wanted.items() if value is not None and name not in rejected}
    odds = {"top_logprobs": ALTERNATIVES} if "logprobs" in sent else {}
    # Reasoning models take only the newer name, which most other servers ignore.
    return {**sent, **odds, "max_completion_tokens" if "max_tokens" in rejected else "max_tokens": limit}


def rejected_by(error: openai.APIStatusError, sent: Collection[str]) -> set[str]:
    """Those of the parameters that the error names; none if it is about something else."""
    if error.status_code not in _REJECTIONS:
        return set()
    said = complaint(error)
    return {name for name, words in _NAMED_BY.items() if name in sent and re.search(words, said, re.IGNORECASE)}


def complaint(error: openai.APIError) -> str:
    """The server's own words, without any copy of the request that came with them."""
    return " ".join(_words(error.body)) or error.message


def _words(body: object) -> Iterator[str]:
    if isinstance(body, dict):
        body = [body.get(key) for key in ("error", "message", "detail", "msg", "loc", "param")]
    if isinstance(body, list):
        for part in body:
            yield from _words(part)
    elif isinstance(body, str):
        yield body
