"""How long work tells whoever is watching how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much is done and the total. The work is over when the two are equal."""


def silent(label: str, done: int, total: int) -> None:
    """Show nothing."""
