"""Which documents a grid has rows for."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from quoth.errors import InvalidInputError
from quoth.index.protocol import Library
from quoth.index.report import IndexReport
from quoth.questions.files import files_under


class RowSources(NamedTuple):
    """The files in scope."""

    names: list[str]  # in the order of a file manager, so that "lease-2" comes before "lease-10"
    problems: dict[str, str]  # why each of those that could not be read was not
    left_out: list[str]  # exports and lists of questions


def row_sources(files: Sequence[str], library: Library, report: IndexReport, own_files: Collection[str]) -> RowSources:
    """Raises `InvalidInputError` for a name in `files` that is no file or folder of the corpus."""
    readable = library.sources()
    problems = {name: report.skipped[name] for name in report.problems}
    problems |= {name: report.skipped[name] for name in files if name in report.skipped}
    known, names = [*dict.fromkeys([*readable, *problems])], set[str]()
    for name in files or ["."]:
        if not (under := files_under(name, known)):
            raise InvalidInputError(f"No file or folder is called '{name}'. Give its path from the corpus folder.")
        names.update(under)
    unnamed = names.difference(files, problems) if own_files else ()
    left_out = sorted(name for name in unnamed if library.version(name).rpartition(" ")[2] in own_files)
    return RowSources(sorted(names.difference(left_out), key=_natural_order), problems, left_out)


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name
