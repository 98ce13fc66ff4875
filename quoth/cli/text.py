"""Text made fit to show: with nothing that a terminal would obey, shortened, or as a local time."""

import json
import re
from datetime import datetime
from typing import Any

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_ESCAPES = re.compile(rf"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[{_CONTROLS}]")


def safe(text: str) -> str:
    """The text without escape codes, or anything else that a terminal would obey."""
    return _ESCAPES.sub("", text)


def safe_json(value: Any) -> str:
    """One line of JSON, with every control character escaped."""
    line = json.dumps(value, ensure_ascii=False)
    return re.sub(rf"[{_CONTROLS}\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line)


def shortened(text: str, width: int) -> str:
    """On one line, and no longer than `width`. It is cut between words, unless that would lose half of it."""
    line = " ".join(text.split())
    if len(line) <= width:
        return line
    space = line.rfind(" ", width // 2, width)
    return line[: space if space > 0 else width - 1] + "…"


def local_time(moment: datetime) -> str:
    """To the minute, in the user's time zone."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
