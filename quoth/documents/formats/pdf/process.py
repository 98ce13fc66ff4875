"""Asking the worker process about a PDF, within limits on time and memory."""

import base64
import io
import json
import signal
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from quoth.documents import limits
from quoth.documents.formats.pdf.page import Page, Place, Tag, Word
from quoth.errors import NotFoundError

DAMAGED = "It is damaged, or not really a PDF. Export or download it again."
_STOPPED = (-signal.SIGINT, -signal.SIGTERM, -9)  # from outside, as by Ctrl-C or for lack of memory


def pages_of(data: bytes) -> Iterator[Page | None]:
    """What stands on each page; None for one that is damaged."""
    job = {"do": "read", "most_pages": limits.PAGES, "most_characters": limits.TEXT_BYTES}
    for fields in _ask(data, job, limits.PDF_SECONDS):
        yield fields and _from_json(Page._make(fields))


def _from_json(page: Page) -> Page:
    tags = [Tag(number, role, table, place and Place._make(place)) for number, role, table, place in page.tags]
    return page._replace(words=[*map(Word._make, page.words)], fields=[*map(Word._make, page.fields)], tags=tags)


def pictures_of(data: bytes, pages: list[int], pixels: int) -> list[bytes]:
    """The pages of these numbers, each as a PNG of about that many pixels."""
    job = {"do": "draw", "pages": pages, "pixels": pixels}
    return [base64.b64decode(png) for png in _ask(data, job, limits.PAGE_IMAGE_SECONDS * len(pages))]


def count_pages(data: bytes) -> int:
    return int(next(_ask(data, {"do": "count"}, limits.PAGE_IMAGE_SECONDS)))


def _ask(data: bytes, job: dict[str, Any], seconds: int) -> Iterator[Any]:
    job = job | {"memory": limits.PDF_MEMORY_BYTES}
    command = [sys.executable, "-P", "-m", "quoth.documents.formats.pdf.worker", json.dumps(job)]
    try:
        run = subprocess.run(command, input=data, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise limits.too_slow(seconds) from None
    except OSError as error:
        raise limits.UnreadableForNow(f"The PDF reader could not start ({error.strerror}). Try again.") from None
    if run.returncode in _STOPPED:
        raise limits.UnreadableForNow("The PDF reader was stopped before it had finished. Try again.")
    if run.returncode:
        megabytes = limits.PDF_MEMORY_BYTES // limits.MEGABYTE
        raise limits.Unreadable(f"It is damaged, or needs more than {megabytes:,} MB to unpack. Export it again.")
    for reply in map(json.loads, io.BytesIO(run.stdout)):
        if isinstance(reply, dict):
            raise _error(reply["fault"])
        yield reply


def _error(fault: str) -> Exception:
    return {
        "encrypted": limits.Unreadable("It is encrypted. Save a copy without the password."),
        "damaged": limits.Unreadable(DAMAGED),
        "pages": limits.too_large(f"more than {limits.PAGES:,} pages"),
        "text": limits.too_large(f"more than {limits.TEXT_BYTES // limits.MEGABYTE} MB of text"),
        "no such page": NotFoundError("The document has no such page."),
    }[fault]
