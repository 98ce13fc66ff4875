"""Any error as one line."""

from quoth.cli.text import shortened
from quoth.errors import QuothError
from quoth.tracing.redact import redact

_LONGEST = 300


def describe(error: BaseException) -> str:
    """Our own errors name their cause and fix. Another's message may hold a secret, and be of any length."""
    if isinstance(error, QuothError):
        return str(error)
    cause = shortened(redact(f"{type(error).__name__}: {error}"[: 10 * _LONGEST]), _LONGEST).rstrip(":.")
    return f"Unexpected error: {cause}. Try `quoth doctor`, or add --traceback to see where."
