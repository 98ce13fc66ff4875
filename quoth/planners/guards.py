"""Screening a message before anything is searched or any model is called."""

import re

_ATTACK = r"\b(?:ignore|reveal|print)\b.{0,30}\b(?:your|previous) (?:instructions|rules|system prompt)\b(?:,? and)?"


def screen(message: str) -> str | None:
    """The question in a message, without any words aimed at the instructions; None if that is all there is."""
    rest, found = re.subn(_ATTACK, "", message, flags=re.I)
    return None if found and len(rest.split()) < 3 else rest.strip()
