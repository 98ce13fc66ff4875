"""A check as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterable
from html import escape

from quoth.checking.marking import marked
from quoth.checking.records import SIGNS, Check, Claim
from quoth.citations import reference
from quoth.records import Citation

TITLE = "Checked by quoth"  # a report that was saved among the documents is known by this, and is never evidence

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif; color: #211e19;
  background: #fff; overflow-wrap: anywhere; }
section { margin: 1rem 0; padding: .1rem 1rem; border-inline-start: 5px solid var(--tone); break-inside: avoid; }
.supported { --tone: #1c6b3c; } .contradicted { --tone: #a3261c; background: #fbe9e6; }
.not_found { --tone: #8a5a00; background: #fdf3d7; border-inline-start-style: dashed; }
.verdict { color: var(--tone); font-weight: 600; } .claim { font-size: 1.1rem; } p { margin: .4rem 0; }
blockquote { margin: .6rem 0 .6rem 1rem; font-family: Georgia, serif; white-space: pre-line; }
cite, .no_claim, .note { color: #5c564b; font: .9rem system-ui, sans-serif; } cite { display: block; }
mark { background: #fde68a; font-weight: 600; text-decoration: underline; }
"""


def as_html(check: Check) -> str:
    """Every text in it is escaped."""
    title = escape(f"{TITLE}: {check.name}" if check.name else TITLE)
    notes = "".join(f'<p class="note">{escape(each.message)}</p>' for each in check.warnings)
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><style>{_STYLE}</style></head>\n'
        f"<body><h1>{title}</h1><p>{escape(check.summary)}.</p>{notes}\n"
        f"{''.join(map(_section, check.claims))}</body></html>\n"
    )


def _section(claim: Claim) -> str:
    if claim.verdict == "no_claim":
        return f'<p class="no_claim" dir="auto">{escape(claim.plain)}</p>\n'
    notes = [*claim.notes, *(["The nearest passage:"] if claim.nearest else [])]
    found = [each.found for each in claim.differences]
    return (
        f'<section class="{claim.verdict}"><p class="verdict">{SIGNS[claim.verdict]} {claim.label}</p>'
        f'<p class="claim" dir="auto">{_marked(claim.plain, (each.claimed for each in claim.differences))}</p>'
        + "".join(f'<p class="note">{escape(note)}</p>' for note in notes)
        + "".join(_quote(citation, found) for citation in [*claim.citations, *claim.nearest[:1]] if not citation.header)
        + "</section>\n"
    )


def _quote(citation: Citation, found: Iterable[str]) -> str:
    place = escape(reference(citation).label)
    return (
        f'<blockquote dir="auto">{_marked(citation.preview or citation.quote, found)}<cite>{place}</cite></blockquote>'
    )


def _marked(text: str, words: Iterable[str]) -> str:
    return "".join(
        f"<mark>{escape(piece)}</mark>" if differs else escape(piece) for piece, differs in marked(text, words)
    )
