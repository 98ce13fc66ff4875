"""Moved to `quoth.decoding`."""

from quoth.decoding import decode

__all__ = ["decode"]
