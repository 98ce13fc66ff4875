"""The proper names in a text, going by their capitals."""

import re

from quoth.index.terms import content_terms

_NAME = r"(?<!\w)[A-ZÀ-Þ][\w'’-]*(?:\.(?=\w)[\w'’-]+)*(?: (?:(?:of|the|de|von|van|&) ){0,3}[A-ZÀ-Þ0-9][\w'’-]*)*"


def names_in(text: str) -> list[str]:
    """Runs of capitalised words, each once, without a stop word that merely opens the sentence."""
    names = []
    for run in re.findall(_NAME, text):
        words = re.sub(r"['’]s$", "", run).split()
        while words and not content_terms(words[0]):
            del words[0]
        names += [" ".join(words)] if words else []
    return list(dict.fromkeys(names))


def sure_names_in(text: str) -> list[str]:
    """The names, less a single word that may owe its capital to opening the text."""
    return [name for name in names_in(text) if " " in name or not text.startswith(name)]
