"""From a text to its statements: sentences, list items and rows, each made to stand by itself."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from quoth.checking.pronouns import with_referent
from quoth.documents.cutting.passages import cut
from quoth.documents.cutting.sentences import HIDDEN, visible
from quoth.documents.files.kinds import format_of
from quoth.documents.passage import Passage, Sentence, is_property
from quoth.documents.structure.blocks import Block, Draft
from quoth.index.terms import content_terms
from quoth.scope.dating import is_envelope
from quoth.selecting.sentences import points_back

LONGEST_QUOTATION = 4  # sentences
LONGEST_LABEL = 3  # words, as in "Key points:"
SENTENCES_BEFORE = 4  # that are looked at for the name of a document, or for what a pronoun means

# Words about the text or to its reader, which say nothing of the world.
_COURTESY = (
    r"(?i)(?:(?:sure|certainly|of course|absolutely|great question|ok(?:ay)?)\b[,!.]? ?)*"
    r"(?:(?:here(?:['’]s| is| are)|below (?:is|are)) (?:an?|the|my|some) (?:\w+ ){0,3}?"
    r"(?:summary|overview|points|answer|notes|breakdown|takeaways|list)\b[^:;]*"
    r"|(?:i )?hope (?:this|that|you|all)\b[^,;]*"
    r"|(?:please )?(?:let me know|feel free|do not hesitate)\b(?: (?:if|to|whether) [^,;]*)?"
    r"|(?:many )?thank(?:s| you)\b[^,;]*(?:, \w+)?|in (?:short|summary)|yours \w+|best(?: wishes)?|cheers)?\W*"
)
_GREETING = r"^(?:Hi|Hello|Dear|Hey)(?: [A-Z]\w+| all| team){0,3}[,!] "
_OPENER = r"(?i)^(?:also|additionally|in addition|however|finally|furthermore|moreover|overall|in summary|in short), "
_FOOTNOTE = r" ?\[\d{1,3}(?:, ?\d{1,3})*\]"
_STATES = r"\b(?:is|are|was|were|has|have|had|must|will|shall|can|cannot|may) \S"


@dataclass(frozen=True)
class Statement:
    """A stretch of the text. It makes no claim if it has no readings."""

    start: int
    end: int
    plain: str
    readings: tuple[str, ...] = ()  # the likeliest first; there are two if a pronoun may stand for either of two things
    topic: str = ""  # the sentence before, if this one leans on it
    before: tuple[str, ...] = ()  # the sentences of its paragraph and then its headings, the nearest first
    is_heading: bool = False


def statements_in(draft: Draft, name: str) -> list[Statement]:
    """In the order of the text."""
    passages = [each for each in cut(draft, name, "") if not is_property(each)]
    found = [statement for passage in passages for statement in _of_passage(passage)]
    # A lead-in that is checked as a part of its items is half a sentence by itself.
    joined = {each.readings[0].partition(": ")[0] + ":" for each in found if each.readings and ": " in each.readings[0]}
    found = [replace(each, readings=()) if each.plain in joined else each for each in found]
    covered = {statement.start for statement in found}
    headings = (_of_heading(block) for block in draft.blocks if block.kind == "heading" and visible(block.view))
    found += [each for each in headings if each.start not in covered and not _overlaps(each, found)]
    return _resolved(sorted(found, key=lambda statement: statement.start))


def _of_passage(passage: Passage) -> Iterator[Statement]:
    headings = tuple(reversed((passage["heading"] or "").split(" > "))) if passage["heading"] else ()
    lead = passage.get("lead", "") if passage["kind"] == "list" else ""
    earlier = [lead] if lead else []
    for sentence in _with_whole_quotations(passage["sentences"]):
        plain, start = sentence["plain"], passage["offset"] + sentence["start"]
        claim = re.sub(_OPENER, "", re.sub(_GREETING, "", re.sub(_FOOTNOTE, "", plain)))
        is_claim = passage["kind"] != "code" and _claims_something(claim, passage)
        if plain.endswith(":"):
            lead, is_claim = plain, is_claim and len(claim.split()) > LONGEST_LABEL
        elif lead.endswith(":") and passage["kind"] == "list" and not re.fullmatch(_COURTESY, lead):
            claim = claim if re.search(_STATES, claim) and claim[0].isupper() else f"{lead} {claim}"
        before = (*reversed(earlier[-SENTENCES_BEFORE:]), *headings)
        end = passage["offset"] + sentence["end"]
        yield Statement(start, end, plain, (claim,) if is_claim else (), before=before)
        earlier.append(plain)


def _of_heading(block: Block) -> Statement:
    """A reader may take a short sentence on a line of its own for a heading, and that must still be checked."""
    plain, blank = visible(block.view), f"{HIDDEN} \n"
    start, end = (
        block.start + len(block.view) - len(block.view.lstrip(blank)),
        block.start + len(block.view.rstrip(blank)),
    )
    is_claim = re.search(_STATES, plain) and not re.match(r"(?i)wh\w+|how\b", plain) and not plain.endswith("?")
    return Statement(start, end, plain, (plain,) if is_claim else (), is_heading=True)


def _overlaps(one: Statement, others: Sequence[Statement]) -> bool:
    return any(one.start < other.end and other.start < one.end for other in others)


def _claims_something(text: str, passage: Passage) -> bool:
    if text.endswith(("?", "？")) or not content_terms(text):
        return False
    has_figure = bool(re.search(r"\d", text))
    is_mail = format_of(passage["source"]).is_mail
    may_be_letterhead = is_mail or not (has_figure or re.search(_STATES, text.lower()))
    is_letterhead = may_be_letterhead and is_envelope(text) and (is_mail or passage["kind"] == "prose")
    return not (is_letterhead or (re.fullmatch(_COURTESY, text) and not has_figure))


def _with_whole_quotations(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Sentences are joined while a quotation is open, since it can only be looked for whole."""
    at = 0
    while at < len(sentences):
        runs = (sentences[at : at + count] for count in range(1, LONGEST_QUOTATION + 1))
        closed = (run for run in runs if len(re.findall('["“”]', "".join(each["plain"] for each in run))) % 2 == 0)
        run = next(closed, sentences[at : at + 1])
        yield {"start": run[0]["start"], "end": run[-1]["end"], "plain": " ".join(each["plain"] for each in run)}
        at += len(run)


def _resolved(statements: Sequence[Statement]) -> list[Statement]:
    """With each pronoun put as what the claim before it spoke of. A heading will do if there is no such claim."""
    resolved, earlier = [], list[str]()
    for statement in statements:
        if statement.readings and earlier:
            readings = with_referent(statement.readings[0], earlier)
            leans = readings == statement.readings and points_back(readings[0])
            statement = replace(statement, readings=readings, topic=earlier[0] if leans else "")
        if statement.readings:
            earlier = [statement.readings[0], *earlier][:SENTENCES_BEFORE]
        elif statement.is_heading:
            earlier = [statement.plain]
        resolved.append(statement)
    return resolved
