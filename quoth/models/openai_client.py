"""OpenAI's client, pointed at the server in the settings, and kept from telling it what is meant for OpenAI."""

from urllib.parse import urlsplit

import httpx2
import openai
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import SecretStr

from quoth.models.served import connection
from quoth.settings import Settings


def open_client(settings: Settings) -> BaseChatOpenAI:
    """It sends no sampling and no limit of its own. Not `ChatOpenAI`, which changes requests by the model's name."""
    url = settings.openai_url or ""
    key = settings.openai_key or "none"  # never OPENAI_API_KEY, which is another host's
    elsewhere = not _is_openai(url)
    hooks = {"request": [_with_plain_headers] if elsewhere else []}
    return BaseChatOpenAI(
        model=settings.model or "",
        base_url=url,
        api_key=SecretStr(key),
        default_headers={"Authorization": f"Bearer {key}"} if elsewhere else None,  # over one in the environment
        temperature=None,
        timeout=settings.model_timeout,
        max_retries=0,
        stream_usage=False,
        use_responses_api=False,
        openai_proxy=None,
        http_client=openai.DefaultHttpxClient(**connection(url), event_hooks=hooks),
        http_socket_options=(),
    )


def _is_openai(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com")  # each region has a name


def _with_plain_headers(request: httpx2.Request) -> None:
    """The client adds an organisation, a project and any other header that `OPENAI_*` variables name."""
    kept = {name: request.headers[name] for name in ("Authorization", "Content-Length") if name in request.headers}
    ours = {"Host": request.url.netloc.decode(), "User-Agent": "quoth"}
    json = dict.fromkeys(("Accept", "Content-Type"), "application/json")
    request.headers = httpx2.Headers({**ours, **json, **kept})
