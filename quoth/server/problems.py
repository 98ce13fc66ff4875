"""Every HTTP error has one shape: a code for programs, and a line with the cause and the fix."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from quoth.errors import InvalidInputError, NotFoundError, QuothError, UnavailableError

STATUSES = {
    "unreadable": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "wrong_method": 405,
    "conflict": 409,
    "cancelled": 409,
    "too_large": 413,
    "invalid_request": 422,
    "rate_limited": 429,
    "internal": 500,
    "busy": 503,
    "unavailable": 503,
}
_SEND_JSON = "Send a JSON object in UTF-8, with the header Content-Type: application/json."
_FRAMEWORK_FAULTS = {
    404: ("not_found", "There is no such route. /openapi.json lists them."),
    405: ("wrong_method", "This route takes another method. /openapi.json lists them."),
    413: ("too_large", "The body is too large. Shorten it."),
}
_LONGEST_MESSAGE = 1_000

log = logging.getLogger(__name__)


class Problem(BaseModel):
    """Why a request was not carried out. A refusal is not one of these: it is a record, with status 200."""

    code: str
    message: str


class Rejected(Exception):
    """Raised to end a request with one of the `STATUSES`."""

    def __init__(self, code: str, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.code, self.headers = code, headers

    def body(self) -> str:
        """The `Problem` as JSON. It is all ASCII, since it may repeat a name that UTF-8 cannot hold."""
        return json.dumps({"code": self.code, "message": str(self)[:_LONGEST_MESSAGE]})

    def response(self) -> Response:
        """The whole reply."""
        return Response(self.body(), STATUSES[self.code], self.headers, "application/json")


def rejection_for(error: BaseException) -> Rejected:
    """What a client is told of an exception."""
    match error:
        case Rejected():
            return error
        case NotFoundError():
            return Rejected("not_found", str(error))
        case UnavailableError():
            log.warning("%s", error)
            return Rejected("unavailable", str(error), {"Retry-After": "5"})
        case InvalidInputError():
            return Rejected("invalid_request", str(error))
        case QuothError():
            return Rejected("conflict", str(error))
        case RequestValidationError():
            return Rejected("invalid_request", _first_fault(error))
        case HTTPException():
            code, message = _FRAMEWORK_FAULTS.get(error.status_code, ("unreadable", _SEND_JSON))
            return Rejected(code, message, error.headers)
    return Rejected("internal", "quoth failed unexpectedly. The server's log has the cause.")


def handle_problems(app: FastAPI) -> None:
    """Answer every exception with a `Problem`. An unexpected one goes on to the log as well."""

    async def respond(request: Request, error: Exception) -> Response:
        return rejection_for(error).response()

    for kind in (Rejected, QuothError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, respond)


def problem_responses() -> dict[int | str, dict[str, Any]]:
    """The errors, for the OpenAPI description."""
    return {
        status: {"model": Problem, "description": " or ".join(c for c in STATUSES if STATUSES[c] == status)}
        for status in STATUSES.values()
    }


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid" or len(fault["loc"]) < 2:
        return f"The body is not valid. {_SEND_JSON}"
    name = ".".join(map(str, fault["loc"][1:]))
    return f"'{name}': {fault['msg'].removeprefix('Value error, ').rstrip('.')}. /openapi.json describes the request."
