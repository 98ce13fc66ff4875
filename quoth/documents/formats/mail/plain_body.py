"""The plain text of a message, without what mail programs add: quote marks, soft line breaks and a PGP signature."""

import re
from collections.abc import Iterator
from itertools import groupby

from quoth.documents.structure.numbering import MORE_THAN

_DEEPEST = 20  # quotations within quotations; marks beyond that are dropped all at once
_SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----\n"
_SIGNATURE = re.compile(
    r"^-----BEGIN PGP SIGNATURE-----\n(?:(?!-----).*+\n)*+-----END PGP SIGNATURE-----", re.MULTILINE
)
_ESCAPED_DASH = re.compile(r"^- ", re.MULTILINE)
_ATTRIBUTION = re.compile(r"\b(?:wrote|writes|said|schrieb|écrit|escribió)\b.{0,80}:\s*$|@.{0,80}:\s*$")


def plain_body(text: str, *, flowed: bool, deletes_space: bool) -> str:
    """`flowed` and `deletes_space` are the part's `format=flowed` and `delsp=yes`."""
    lines = _without_signature(text).split("\n")
    return "\n".join(_unquoted(list(_unwrapped(lines, deletes_space)) if flowed else lines)).strip()


def _without_signature(text: str) -> str:
    before, mark, signed = text.partition(_SIGNED)
    if not mark or not (signature := _SIGNATURE.search(signed)):
        return text
    words = ("\n" + signed[: signature.start()]).partition("\n\n")[2]  # after the lines that name the hash
    return before + _ESCAPED_DASH.sub("", words) + signed[signature.end() :]


def _unwrapped(lines: list[str], deletes_space: bool) -> Iterator[str]:
    """A line that ends in a space goes on in the next, if that is quoted as deeply (RFC 3676)."""
    for depth, alike in groupby(lines, lambda line: len(line) - len(line.lstrip(">"))):
        pieces: list[str] = []
        for line in alike:
            marks, said = line[:depth], line[depth:].removeprefix(" ")
            goes_on = said.endswith(" ") and said != "-- "
            if not pieces:  # the space that sets the text off from the marks, or shows that a ">" is none
                pieces.append(f"{marks} " if line[depth : depth + 1] == " " and (marks or said[:1] == ">") else marks)
            pieces.append(said[:-1] if goes_on and deletes_space else said)
            if not goes_on:
                yield "".join(pieces)
                pieces = []
        if pieces:
            yield "".join(pieces)


def _unquoted(lines: list[str], depth: int = 0) -> Iterator[str]:
    """Each quotation as paragraphs of its own. Lines that all begin like ">50" are none, unless someone "wrote:" it."""
    above = ""
    for is_marked, group in groupby(lines, lambda line: line.startswith(">")):
        run = list(group)
        if not is_marked:
            above = next((line for line in reversed(run) if line.strip()), "")
            yield from run
        elif all(map(MORE_THAN.match, run)) and not _ATTRIBUTION.search(above[-200:]):
            yield from run
        elif depth < _DEEPEST:
            yield from ["", *_unquoted([line[1:].removeprefix(" ") for line in run], depth + 1), ""]
        else:
            yield from (line.lstrip("> ") for line in run)
