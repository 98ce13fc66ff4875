"""Showing a check: each claim under its verdict, with its evidence."""

from collections.abc import Iterable

from quoth.checking.marking import marked
from quoth.checking.records import SIGNS, Check, Claim
from quoth.citations import reference
from quoth.cli.render import PREVIEW_CHARS, show_reference
from quoth.cli.terminal import StyledText, show, show_warnings
from quoth.cli.text import shortened

COLOURS = {"supported": "green", "contradicted": "red", "not_found": "yellow"}
MARGIN = "    "


def show_check(check: Check) -> None:
    """What makes no claim is left out."""
    for claim in check.claims:
        if claim.verdict != "no_claim":
            _show_claim(claim)
    thread = f" · thread {check.thread_id}" if check.thread_id else ""
    show((check.summary, "bold"), (f" · {check.seconds:.1f} s{thread}", "dim"))
    show_warnings(warning.message for warning in check.warnings)


def _show_claim(claim: Claim) -> None:
    verdict = (f"{SIGNS[claim.verdict]} {claim.label}: ", f"bold {COLOURS[claim.verdict]}")
    show(verdict, *_marked(claim.plain, (each.claimed for each in claim.differences)))
    for note in claim.notes:
        show((note, "italic"), margin=MARGIN)
    found = [each.found for each in claim.differences]
    for citation in (each for each in claim.citations if not each.header):  # a row's preview names its columns
        show(*_marked(citation.preview or citation.quote, found), margin=f"{MARGIN}> ")
        show_reference(reference(citation), MARGIN)
    for near in claim.nearest[:1]:
        show_reference(reference(near), f"{MARGIN}Nearest: ")
        show(shortened(near.preview or near.quote, PREVIEW_CHARS), margin=f"{MARGIN}> ")
    show()


def _marked(text: str, words: Iterable[str]) -> list[StyledText]:
    return [(piece, "reverse" if differs else "") for piece, differs in marked(" ".join(text.split()), words)]
