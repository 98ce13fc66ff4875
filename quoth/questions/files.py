"""The files that a question is limited to: those it names, and those chosen for the turn."""

import re
import unicodedata
from collections.abc import Sequence

_FILE_NAME = r"\w\.[a-z][a-z0-9]{0,7}\b"
_BEFORE_A_NAME = r"(?:\b(?:in|from|according to|per|using) )?(?:the file )?"


def named_files(question: str, sources: Sequence[str]) -> tuple[str, list[str]]:
    """The question without the names of files in the corpus, and those files."""
    if not re.search(_FILE_NAME, question, re.I):
        return question, []
    named = []
    typed = question.casefold().replace("\\", "/")
    forms = [(source, source) for source in sources] + [(source.rpartition("/")[2], source) for source in sources]
    present = [(name, source) for form, source in forms if (name := _composed(form)).casefold() in typed]
    for name in sorted({name for name, _ in present}, key=len, reverse=True):
        spelt = re.escape(name).replace("/", r"[/\\]")
        mention = rf"{_BEFORE_A_NAME}[\"'`]?(?<![\w.-]){spelt}(?!\w)[\"'`]?[,:]?"
        question, count = re.subn(mention, " ", question, flags=re.I)
        named += [source for form, source in present if form == name and count]
    return re.sub(r" (?=[?.!]$)", "", " ".join(question.split())), list(dict.fromkeys(named))


def files_under(name: str, sources: Sequence[str]) -> list[str]:
    """The file with this path from the corpus folder, or all the files in that folder."""
    path = _composed(name).replace("\\", "/").removeprefix("./").strip("/")
    return [source for source in sources if path in ("", ".") or f"{_composed(source)}/".startswith(f"{path}/")]


def _composed(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", name)
