"""Who is asking, and whether they may ask again yet."""

import hmac
import math
import re
import time
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from quoth.errors import QuothError
from quoth.server.problems import Rejected
from quoth.settings import Settings
from quoth.storage.ids import checked_id

_TOKEN = re.compile(r"[!-~]{16,}")
MAKE_A_TOKEN = "python -c 'import secrets; print(secrets.token_urlsafe())'"


class Access:
    """Finds a request's owner by its token, and limits their rate. With no tokens, all are the settings' owner."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        _check_tokens(settings)
        self._settings = settings
        self._clock = clock
        self._allowances: dict[str, tuple[float, float]] = {}  # by owner: requests in hand, and when

    def admit(self, token: str | None) -> str:
        """The owner of a request, which is counted against their rate. Call it from one thread only."""
        owner = self._owner_of(token or "") if self._settings.api_tokens else self._settings.owner
        most, now = self._settings.requests_per_minute, self._clock()
        left, then = self._allowances.get(owner, (most, now))
        left = min(most, left + (now - then) * most / 60)
        if left < 1:
            wait = math.ceil((1 - left) * 60 / most)
            message = f"That is more than {most} requests a minute. Wait {wait} s, or raise requests_per_minute."
            raise Rejected("rate_limited", message, {"Retry-After": str(wait)})
        self._allowances[owner] = (left - 1, now)
        return owner

    def _owner_of(self, token: str) -> str:
        for owner, expected in self._settings.api_tokens.items():
            if hmac.compare_digest(token.encode(), expected.encode()):
                return owner
        message = "The token is missing or unknown. Send the header Authorization: Bearer TOKEN."
        raise Rejected("unauthorized", message, {"WWW-Authenticate": "Bearer"})


async def admitted_owner(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
) -> str:
    """The dependency of every route that needs a token."""
    return str(request.app.state.access.admit(bearer.credentials if bearer else None))


Owner = Annotated[str, Depends(admitted_owner)]


def _check_tokens(settings: Settings) -> None:
    tokens = settings.api_tokens
    if settings.allowed_hosts and not tokens:
        raise QuothError("allowed_hosts lets other machines in, so it needs tokens. Set QUOTH_API_TOKENS=owner:token.")
    for owner, token in tokens.items():
        if not _TOKEN.fullmatch(token):
            raise QuothError(
                f"The token of '{checked_id(owner, 'owner')}' must be 16 or more ASCII characters, with no spaces. "
                f"Make one with: {MAKE_A_TOKEN}"
            )
    if len(set(tokens.values())) < len(tokens):
        raise QuothError(f"Two owners have the same token. Make another with: {MAKE_A_TOKEN}")
