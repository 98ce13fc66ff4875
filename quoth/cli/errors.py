"""Any error as one line."""

from quoth.cli.text import shortened
from quoth.errors import QuothError
from quoth.tracing.redact import redact

_LONGEST = 300


def describe(error: BaseException) -> str:
    """The line to print for an error. A library's message is redacted and shortened, and ours is left as it is."""
    if isinstance(error, QuothError):
        return str(error)
    cause = shortened(redact(f"{type(error).__name__}: {error}"[: 10 * _LONGEST]), _LONGEST).rstrip(":.")
    return f"Unexpected error: {cause}. Try `quoth doctor`, or add --traceback to see where."
