"""Showing a turn's record, and passages."""

from collections.abc import Iterable
from itertools import groupby

from quoth.citations import GUESS_NOTE, PROBABLE_NOTE, Reference, reference, references
from quoth.cli.terminal import show, show_warnings
from quoth.cli.text import shortened
from quoth.records import Citation, Result

PREVIEW_CHARS = 240
DISAGREEMENT = "sources_disagree"


def show_reference(entry: Reference, label: str = "") -> None:
    """Where a citation stands, with its heading."""
    show(label, (entry.place, "cyan"), (f"  {entry.heading}" if entry.heading else "", "dim"), wrap=False)


def show_passages(labelled: Iterable[tuple[str, Citation]]) -> None:
    """Each passage's label and place, and under them how it starts. A guess is shown whole."""
    for label, passage in labelled:
        show_reference(reference(passage), label)
        text = passage.preview or passage.quote
        show(text if passage.guess else shortened(text, PREVIEW_CHARS), margin=" " * max(len(label), 4))


def show_result(result: Result, *, numbered: bool = False) -> None:
    """An answer with its sources, or a refusal with the nearest passages, which `numbered` numbers too."""
    answered = result.status == "answered"
    if result.verdict:
        show((f"Checked as a claim{', with doubt' if result.needs_human_review else ''}.", "bold"))
    elif not answered:
        show((f"Refused ({result.reason}).", "bold"))
    elif result.needs_human_review:
        show((PROBABLE_NOTE, "bold yellow"))
    if result.limit:
        show((f"{result.limit}.", "cyan"))
    # This one changes how the answer must be read, so it stands with it, also in a pipe.
    for warning in result.warnings:
        if warning.code == DISAGREEMENT:
            show(("Sources disagree:", "bold reverse red"), (f" {warning.message}", "bold"))
    show((result.answer, "italic" if answered and result.needs_human_review else ""), "\n")
    for entry in references(result):
        if entry.number:
            show_reference(entry, f"[{entry.number}] ")
    labelled = [(f"[{at}] " if numbered else "  ", near) for at, near in enumerate(result.nearest, 1)]
    for is_guess, passages in groupby(labelled, lambda each: each[1].guess):
        show((f"{GUESS_NOTE}:", "bold yellow") if is_guess else "Nearest passages:")
        show_passages(passages)
    show((_footer(result), "dim"))
    rest = (warning for warning in result.warnings if warning.code != DISAGREEMENT)
    show_warnings(warning.message for warning in rest if warning.message not in result.answer)


def _footer(result: Result) -> str:
    facts = [" → ".join(event.node for event in result.trace)]
    if result.status == "answered":
        facts.append(f"confidence {result.confidence:.2f}")
    if result.model_calls:
        facts.append(f"decided by the {result.decided_by} planner")
    return " · ".join([*facts, f"{result.seconds:.2f} s", f"thread {result.thread_id}"])
