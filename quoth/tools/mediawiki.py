"""A client of the MediaWiki Action API that keeps its rules: name yourself, ask in series, and wait when told to."""

import json
import threading
import time
from typing import Any
from urllib.parse import urlsplit

import httpx
from langchain_core.tools import ToolException

from quoth import __version__
from quoth.settings import Settings
from quoth.settings.files import is_loopback

_TRIES = 3
_FIRST_PAUSE = 1.0  # seconds, doubled each time, when the server names none
_LONGEST_PAUSE = 3_600.0
_MOST_BYTES = 4_000_000
_SLOW_DOWN = ("ratelimited", "maxlag")


class MediaWiki:
    """Every fault is a `ToolException` of one line."""

    def __init__(self, settings: Settings) -> None:
        self._url = settings.wikipedia_url
        self._host = urlsplit(self._url).hostname
        contact = settings.wikipedia_contact or "answers questions from documents"
        self._agent = f"quoth/{__version__} ({contact}) httpx/{httpx.__version__}"
        advice = ", and set wikipedia_contact to your email address: Wikimedia allows more to those who give one"
        self._advice = "" if settings.wikipedia_contact else advice
        self._one_at_a_time = threading.Lock()
        self._not_before = 0.0  # outlasts a turn, so that the next one does not ask too early either

    def pages(self, deadline: float, **parameters: str | int) -> list[dict[str, Any]]:
        """The pages of an `action=query`; none if nothing matched. `deadline` is on the monotonic clock."""
        return list(self._ask({"action": "query", **parameters}, deadline).get("query", {}).get("pages", []))

    def article(self, page_id: int, deadline: float) -> dict[str, Any]:
        """A page's `title`, its `text` as HTML, and the `revid` of that very text."""
        asked: dict[str, str | int] = {"action": "parse", "pageid": page_id, "prop": "text|revid", "redirects": 1}
        page = self._ask(asked | {"disableeditsection": 1, "disabletoc": 1}, deadline).get("parse")
        if not isinstance(page, dict) or not isinstance(page.get("text"), str) or not {"title", "revid"} <= page.keys():
            raise ToolException(f"{self._host} gave no article text. Check wikipedia_url.")
        return page

    def _ask(self, parameters: dict[str, str | int], deadline: float) -> dict[str, Any]:
        if not self._one_at_a_time.acquire(timeout=max(deadline - time.monotonic(), 0)):
            raise ToolException(f"Other lookups on {self._host} took all the time. Try again.")
        try:
            reply = self._patiently({"format": "json", "formatversion": 2, **parameters}, deadline)
        finally:
            self._one_at_a_time.release()
        if error := reply.get("error"):  # these come with status 200
            raise ToolException(f"{self._host} gave the error {error.get('code')}: {str(error.get('info'))[:200]}")
        return reply

    def permanent_url(self, revision: int) -> str:
        """The address of one revision, which never shows other text."""
        return str(httpx.URL(self._url).join(f"index.php?oldid={revision}").copy_with(userinfo=b""))

    def _patiently(self, parameters: dict[str, str | int], deadline: float) -> dict[str, Any]:
        for attempt in range(_TRIES):
            if self._not_before >= deadline:
                break
            time.sleep(max(self._not_before - time.monotonic(), 0))
            response, reply = self._get(parameters, deadline)
            if response.status_code not in (429, 503) and reply.get("error", {}).get("code") not in _SLOW_DOWN:
                return reply
            asked = response.headers.get("Retry-After", "")
            pause = min(float(asked), _LONGEST_PAUSE) if asked.isdecimal() else _FIRST_PAUSE * 2**attempt
            self._not_before = time.monotonic() + pause
        wait = max(self._not_before - time.monotonic(), 1)
        raise ToolException(f"{self._host} is limiting requests. Try again in {wait:.0f} seconds{self._advice}.")

    def _get(self, parameters: dict[str, str | int], deadline: float) -> tuple[httpx.Response, dict[str, Any]]:
        body, seconds = bytearray(), max(deadline - time.monotonic(), 0.01)
        client = httpx.Client(
            headers={"User-Agent": self._agent}, timeout=seconds, trust_env=not is_loopback(self._host)
        )
        try:
            with client, client.stream("GET", self._url, params=parameters) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                        raise ToolException(f"The reply from {self._host} was too long or too slow. Try again.")
        except httpx.HTTPError as error:
            raise ToolException(f"{self._host} did not answer ({type(error).__name__}). Check the network.") from None
        return response, {} if response.status_code in (429, 503) else self._parsed(response.status_code, body)

    def _parsed(self, status: int, body: bytearray) -> dict[str, Any]:
        if status == 403:
            raise ToolException(f"{self._host} refused (403). Set QUOTH_WIKIPEDIA_CONTACT to your email address.")
        if status >= 500:
            raise ToolException(f"{self._host} failed ({status}). Try again later.")
        try:
            reply = json.loads(body)
        except ValueError:
            reply = None
        if status != 200 or not isinstance(reply, dict) or not isinstance(reply.get("error", {}), dict):
            raise ToolException(f"{self._host} did not reply as MediaWiki's api.php ({status}). Check wikipedia_url.")
        return reply
