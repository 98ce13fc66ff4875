"""The words by which a question may refer to documents, such as "the hosting terms" or "each lease".

This only reads the question. Whether there is such a document is for `quoth.scope` to say.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from quoth.index.terms import content_terms
from quoth.questions.names import sure_names_in
from quoth.questions.sentences import SUMMARISE

MOST_DESCRIBING_WORDS = 6

# Each kind of document, and the nouns for one.
NOUNS = {
    "contract": ("agreement", "contract", "terms"),
    "lease": ("lease", "tenancy"),
    "nda": ("nda",),
    "licence": ("licence", "license"),
    "meeting": ("meeting", "minutes", "standup"),
    "notes": ("notes", "note", "update"),
    "mail": ("email", "e-mail", "mail", "message", "thread"),
    "letter": ("letter", "memo"),
    "policy": ("policy",),
    "manual": ("manual", "guide", "handbook", "leaflet"),
    "syllabus": ("syllabus",),
    "report": ("report",),
    "paper": ("paper", "study"),
    "bill": ("bill", "invoice"),
    "document": ("document", "doc", "file", "pdf", "one"),
}
KIND_OF = {noun: kind for kind, nouns in NOUNS.items() for noun in nouns}
_IRREGULAR = {"tenancies": "tenancy", "policies": "policy", "studies": "study", "syllabi": "syllabus"}
# "Each supplier" means each one's contract.
_COUNTERPARTS = ("supplier", "vendor", "provider", "tenant")
# In a folder of dated notes, "each week" means each week's.
PERIODS = ("week", "month")

_DETERMINERS = ("the", "our", "my", "this", "that", "these", "those", "their", "your", "both")
_FILLERS = r"\b(?:current|existing|signed|own|whole|entire|full|actual|written|new|two|three|four|five)\b"
_AS_SOURCE = rf"\b(?:in|under|according to|per|from|at|across|{SUMMARISE}|(?:summary|overview) (?:of|for)) $"
_SAYING = r" (?:say|state|mention|require|allow|cover|define|specify|tell)"
_TAIL = r" (?:(?:signed|made|written|sent) (?:in|on|by)|with|for|of|from|on|about|to|dated|between) (?:the |our |my )?"
_BEFORE_EACH = rf"(?:^|\b(?:of|in|for|under|from|at|with|across|does|do|did|is|are|was|there|{SUMMARISE}|\w+ing) )$"

Quantifier = Literal["", "each", "which", "count"]


@dataclass(frozen=True)
class Reference:
    """A phrase around a noun for a document. `start` and `end` are its place in the question."""

    noun: str  # in the singular, but for "terms", "minutes" and "notes"
    words: str  # those that describe it, before the noun and after
    start: int
    end: int
    plural: bool
    quantifier: Quantifier
    as_source: bool  # as in "under the lease" or "does the lease say": it can only mean the document
    definite: bool  # it opens with "the", "our" or a possessive
    link: str = ""  # the word that joins on those after the noun, such as "to"

    @property
    def kind(self) -> str:
        """One of `NOUNS`."""
        return KIND_OF.get(self.noun, "notes" if self.noun in PERIODS else "contract")


def references_in(question: str) -> Iterator[list[Reference]]:
    """For each noun for a document, the ways to read its phrase, the longest first."""
    for word in re.finditer(r"(?<![\w-])[A-Za-z-]+(?![\w-])", question):
        typed = word[0].lower()
        noun = typed if typed in KIND_OF else _IRREGULAR.get(typed, typed.removesuffix("s"))
        if noun in KIND_OF or noun in _COUNTERPARTS or noun in PERIODS:
            readings = _readings(question, word, noun, plural=noun != typed)
            quantifiers = ("each", "which") if noun in PERIODS and noun != typed else ("each",)
            yield [each for each in readings if noun in KIND_OF or each.quantifier in quantifiers]


def with_owner_named(question: str) -> str:
    """ "Did Al say so in his last email?" is about Al's last email, and "the note that Al wrote" is Al's note."""
    written = rf"\b[Tt]he ((?:\w+ )?(?:{'|'.join(KIND_OF)})s?) (?:that )?([A-Z]\w+) (?:wrote|sent)\b(?! to\b)"
    question = re.sub(written, r"\2's \1", question)
    found = re.search(rf"\b(?:his|her)(?= (?:\w+ ){{0,2}}(?:{'|'.join(KIND_OF)})s?\b)", question)
    names = sure_names_in(question[: found.start()]) if found else []
    return f"{question[: found.start()]}{names[-1]}'s{question[found.end() :]}" if found and names else question


def without_phrase(question: str, start: int, end: int) -> str | None:
    """The question without a phrase that only says where to look, such as "under the lease"; None for any other."""
    before, after = question[:start], question[end:]
    ends_it = not after.strip("?.! ")
    preposition = re.search(rf"(?:^|,? )(?:in|under|according to|per{'|for' if ends_it else ''}) $", before, re.I)
    shorter = f"{before[: preposition.start()]}{after}".lstrip(",: ") if preposition else ""
    return shorter if content_terms(shorter) else None


def describing_terms(words: str) -> frozenset[str]:
    """Those that tell one document from another."""
    return frozenset(content_terms(re.sub(_FILLERS, " ", words.lower())))


def _readings(question: str, word: re.Match[str], noun: str, plural: bool) -> Iterator[Reference]:
    starts = _starts(question, word.start())
    opening = _opening(question[: starts[0]])
    quantifier = _quantifier(opening, question[: starts[0] - len(opening)], plural or noun.endswith("s"))
    if opening and not (quantifier or opening.split()[0].lower() in _DETERMINERS):
        return  # "a lease" is any lease
    # After "the", every word describes the noun. With no such opening, the first may be a verb.
    for first in starts[:1] if opening else starts:
        before, start = question[first : word.start()], first - len(opening)
        for after, end in _tails(question, word.end()):
            framed = re.search(_AS_SOURCE, question[:start], re.I) or re.match(_SAYING, question[end:], re.I)
            definite = bool(opening) or "'s " in before
            words, link = f"{before}{after}".strip(), question[word.end() :].split()[0].lower() if after else ""
            yield Reference(noun, words, start, end, plural, quantifier, bool(framed), definite, link)


def _starts(question: str, noun: int) -> list[int]:
    """Where each of the describing words before the noun starts, and then where the noun does."""
    starts = [noun]
    for word in reversed([*re.finditer(r"\S+ ", question[:noun])][-MOST_DESCRIBING_WORDS:]):
        text = word[0].strip().lower()
        ends_a_clause = text.endswith((":", ";", "?")) or (text.endswith(",") and not text[0].isdigit())
        if word.end() != starts[0] or ends_a_clause or text == "every" or not content_terms(text):
            break
        starts.insert(0, word.start())
    return starts


def _opening(before: str) -> str:
    quantifier = r"each|every|all|any|which|what|how many"
    determiner = "|".join(_DETERMINERS)
    found = re.search(rf"\b(?:(?:{quantifier}) (?:of )?(?:(?:{determiner}) )?|(?:{determiner}|an?) )$", before, re.I)
    return found[0] if found else ""


def _quantifier(opening: str, before: str, plural: bool) -> Quantifier:
    first = opening.lower().partition(" ")[0]
    opens_the_question = re.fullmatch(r"(?:(?:and|so|in|at|under) )*", before, re.I)
    if first in ("each", "every", "all", "both") and re.search(_BEFORE_EACH, before, re.I):
        return "each"
    if first == "any" and re.fullmatch(r"(?:do|does|did|is|are) ", before, re.I):
        return "which"
    if opens_the_question and (first == "which" or (first == "what" and plural)):
        return "which"
    return "count" if opens_the_question and first == "how" else ""


def _tails(question: str, end: int) -> Iterator[tuple[str, int]]:
    """The words after the noun that may describe it, as in "the lease for Unit 7", and where they end."""
    if link := re.match(_TAIL, question[end:], re.I):
        start = end + link.end()
        words = [*re.finditer(r"[^\s?!;:,]+(?<!\.)", question[start:])][:MOST_DESCRIBING_WORDS]
        for word in (each for each in reversed(words) if describing_terms(each[0])):
            yield question[start : start + word.end()], start + word.end()
    yield "", end
