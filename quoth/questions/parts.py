"""Reading a question as text: its parts, the files it names, and whether it is about the corpus itself."""

import re
import unicodedata
from collections.abc import Sequence

from quoth.index.terms import content_terms
from quoth.questions.arithmetic import as_expression

MOST_PARTS = 4

_WH = r"what|what's|whats|who|who's|whose|where|when|why|how|which"
_AUXILIARY = r"is|are|was|were|do|does|did|can|could|will|would|should|has|have"
_ASKS = rf"(?:{_WH}|{_AUXILIARY})\b"
_BETWEEN_PARTS = (
    rf"(?<=\?)\s+(?:and\s+|also,?\s+)*|[,;]\s*(?:and|also)\s+(?:also\s+)?(?={_ASKS})"
    rf"|\s+and\s+(?=(?:{_WH})\b|(?:{_AUXILIARY})\s+(?:it|they|he|she|there|i|we|you)\b)"
)
_FILE_NAME = r"\w\.[a-z][a-z0-9]{0,7}\b"
_FILLER = r",?\s*\b(?:according to|based on|in|from) (?:my|our|the|these|your) (?:notes|documents|docs|files)\b,?"
_SMALL_TALK = (
    r"^(?:(?:yes|no|ok|okay|sure|thanks|thank you|got it|sorry|well|hi|hello|hey|please|i mean|i meant)[,.!]+ +|please "
    r"|(?:(?:can|could|would) you (?:please )?)?(?:tell me|let me know)(?: more)?(?: about)? |do you know(?: about)? "
    r"|i(?:'d like| would like| want| wish| need| am interested|'m interested) (?:to know(?: more)?(?: about)?|in) )+"
    r"|,? please(?=\W*$)"
)
_ABOUT_THE_CORPUS = (
    r"(?:please )?(?:(?:what|which|how many) (?:documents|docs|files|sources|notes)"
    r"(?: (?:do|can|are|have|is|you|i|we|there|got|see|read|know|about|search|access|to|indexed|available|loaded"
    r"|in|the|this|my|your|corpus|folder|index))*"
    r"|(?:list|show)(?: (?:me|all|of|the|my|your|indexed|available))* (?:documents|docs|files|sources|notes)"
    r"|what(?:'s| is) in (?:the|this|my|your) (?:corpus|folder|index))"
)
_WANTS_SUMMARY = (
    r"(?:(?:please|can you|could you|give me|an?) )*(?:summari[sz]e|summary(?: of| for)?|overview(?: of)?|tl;?dr"
    r"|describe|read|show(?: me)?|what(?:'s| is)(?: in| about)?|what does(?: say| contain| cover)|)(?: it| please)?"
)


def tidy(question: str) -> str:
    """One line in one Unicode form, without small talk or words that only say "look in the documents"."""
    text = " ".join(unicodedata.normalize("NFC", question).replace("’", "'").split())
    if text.isupper():
        text = text.capitalize()  # the reader tells upper case from lower, and has seen few shouted questions
    shorter = re.sub(f"{_SMALL_TALK}|{_FILLER}", "", text, flags=re.I).strip()
    return shorter if content_terms(shorter) and not asks_for_listing(text) else text


def split_parts(question: str) -> list[str]:
    """The separate questions in a message; most have one."""
    parts = [part.strip() for part in re.split(_BETWEEN_PARTS, question, flags=re.I) if part.strip()]
    stand_alone = (as_expression(part, 0) or (re.match(_ASKS, part, re.I) and content_terms(part)) for part in parts)
    if not 1 < len(parts) <= MOST_PARTS or not all(stand_alone):
        return [question]
    return [part if part.endswith("?") else f"{part}?" for part in parts]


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
        mention = (
            rf"(?:\b(?:in|from|according to|per|using) )?(?:the file )?[\"'`]?(?<![\w.-]){spelt}(?!\w)[\"'`]?[,:]?"
        )
        question, count = re.subn(mention, " ", question, flags=re.I)
        named += [source for form, source in present if form == name and count]
    return re.sub(r" (?=[?.!]$)", "", " ".join(question.split())), list(dict.fromkeys(named))


def asks_for_listing(question: str) -> bool:
    """Whether it asks which documents there are."""
    return bool(re.fullmatch(_ABOUT_THE_CORPUS, question.rstrip("?.! "), re.I))


def asks_for_summary(rest: str) -> bool:
    """Whether what is left of a question, with the file names taken out, asks for the file as a whole."""
    return bool(re.fullmatch(_WANTS_SUMMARY, rest.strip("?.! "), re.I))


def _composed(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", name)
