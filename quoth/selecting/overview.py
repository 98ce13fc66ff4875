"""An overview of a whole document: what it is for, and its main points or decisions from start to end."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from quoth.documents.passage import Passage, is_property
from quoth.index.protocol import Library
from quoth.index.terms import content_terms
from quoth.scope.dating import is_envelope
from quoth.scope.profiles import attendance
from quoth.selecting.finding import Quote, Selection
from quoth.selecting.lists import announces
from quoth.selecting.sections import outline, path_of
from quoth.selecting.sentences import points_back

LONGEST_DOCUMENT = 3_000  # passages
PARTS = 8  # of equal length, so that every stretch of the document has its say
LEAST_WORTH = 0.0  # of any sentence past that many
SHORTEST, LONG = 5, 45  # words in a sentence

# What makes a sentence worth a place. `CUES` has the wordings.
WORTH = {
    "central": 2.0,
    "decision": 2.0,
    "finding": 1.5,
    "purpose": 1.0,
    "main_term": 1.5,
    "condition": -1.2,
    "figure": 0.8,
    "opens_section": 1.0,
    "in_summary": 1.5,
    "formality": -2.5,
    "points_back": -1.0,
    "fragment": -1.5,
    "row": -0.8,
    "list_item": -1.0,  # it needs its lead-in, and the other items
    "length": -0.03,  # for each word past `LONG`
    "same_part": -1.0,  # for each sentence already taken from there
    "same_section": -0.7,
}
CUES = {
    "decision": r"\b(?:decided|resolved|approved|voted|carried|adopted|rejected|elected|appointed|decision"
    r"|(?<!parties have )agreed(?! (?:by|in|between|price))|motion by)\b",
    "finding": r"\b(?:(?:we|results?|findings|data|study|analysis) (?:\w+ )?(?:f[io]u?nd|show|conclude|suggest|indicate"
    r"|demonstrate|recommend)|outperform|in conclusion)",
    "purpose": r"\b(?:purpose|aims? (?:of|to|is)|objective|(?:in )?this (?:paper|study|report|document|guide|policy) "
    r"|we (?:propose|present|introduce|describe|study|investigate|report)|(?:made|entered into)\b.{0,60}\bbetween)",
    "main_term": r"\b(?:term of|initial term|(?:rent|fees?|price|salary|deposit)\b.{0,25}(?:[£$€]|\b(?:is|of)\b)"
    r"|(?:shall|will|agrees to) (?:pay|provide|supply|deliver)|may (?:terminate|end)"
    r"|liability\b.{0,30}(?:limited|exceed))",
    "condition": r"^[\d.]* ?(?:if|should|where|unless|in (?:the event|addition)|notwithstanding|on the)\b",
    "figure": r"[£$€%]|\b(?:\d+|one|two|three|six|ten|twelve|thirty|sixty)\)? (?:\w+ )?(?:day|week|month|year)s?\b",
    "formality": r"\b(?:minutes of\b.{0,40}\b(?:approved|agreed|accepted|signed)|apologi|call(?:ed)? to order"
    r"|meeting (?:was )?(?:closed|opened|adjourned)|thank"
    r"|counterparts|severab|headings are|entire agreement|in witness|all rights reserved|figure \d|table \d|et al)|@",
}
_SUMMARY = r"(?i)\b(?:abstract|summary|conclusions?|decisions?|key (?:points|findings|terms)|recommendations)\b"
_BACK_MATTER = (
    r"(?i)\W*[\d.]* ?(?:references|bibliography|acknowledge?ments?|(?:table of )?contents|index|apologies"
    r"|declarations|competing interests)\W*$"
)


class _Line(NamedTuple):
    passage: Passage
    at: int
    opens_section: bool

    @property
    def quote(self) -> Quote:
        return Quote(self.passage, [self.at])


def overview(passages: Sequence[Passage], room: int, library: Library) -> Selection:
    """About `room` words, in the document's order, each run of them under its heading."""
    lines = list(_lines(passages))
    if not lines or all(line.passage["kind"] == "row" for line in lines):
        return outline(passages, room, library)
    if sum(line.quote.words for line in lines) <= room:
        return Selection(_under_headings(lines))
    count = len(lines)
    # Sentences that differ only in their numbers would otherwise look like the main theme.
    unlike: dict[str, _Line] = {}
    for line in [line for line in lines if not announces(line.quote.plain)] or lines:
        unlike.setdefault(re.sub(r"\d+", "", line.quote.plain), line)
    lines = [*unlike.values()]
    chosen = _choose(lines, room, library)
    note = f"This is an overview: {len(chosen)} of {count:,} sentences in {passages[0]['source']}."
    return Selection(_under_headings([lines[at] for at in sorted(chosen)]), note)


def _lines(passages: Sequence[Passage]) -> Iterator[_Line]:
    """The sentences that say something: no heading, list of those present, code or back matter."""
    present = {(passage["position"], at) for passage, listed in attendance(passages) for at in listed}
    for path, section in groupby(passages, path_of):
        opens = True
        for passage in section:
            if is_property(passage) or passage["kind"] == "code" or any(re.match(_BACK_MATTER, name) for name in path):
                continue
            for at, sentence in enumerate(passage["sentences"]):
                if _is_heading(sentence["plain"], passage):
                    opens = True
                elif (passage["position"], at) not in present:
                    yield _Line(passage, at, opens)
                    opens = False


def _is_heading(text: str, passage: Passage) -> bool:
    words = text.split()
    is_short = len(words) < 2 * SHORTEST or (sum(word.istitle() for word in words) > len(words) / 2 and ":" not in text)
    is_unfinished = passage["kind"] == "prose" and not re.search(r"[.!?:;,)\"”。]| (?:and|or)$", text)
    return (
        text == passage["title"]
        or (passage["kind"] != "row" and is_envelope(text))
        or (is_short and (text.isupper() or is_unfinished))
    )


def _choose(lines: Sequence[_Line], room: int, library: Library) -> list[int]:
    """The sentence that says what the document is for, and then the worthiest, spread over its parts."""
    worth, words = _worth(lines, library), [line.quote.words for line in lines]
    opening = [at for at in range(min(len(lines), 12)) if 2 * SHORTEST <= words[at] <= room / 2]
    stated = [at for at in opening if re.search(CUES["purpose"], lines[at].quote.plain, re.I)]
    fair = [at for at in opening if worth[at] > WORTH["opens_section"] and lines[at].quote.plain.endswith(".")]
    chosen: list[int] = []
    left = [at for at in range(len(lines)) if words[at] <= room] or [words.index(min(words))]
    best = next(iter(stated or fair), max(left, key=worth.__getitem__))
    while True:
        chosen.append(best)
        room -= words[best]
        for at in left:
            if at * PARTS // len(lines) == best * PARTS // len(lines):
                worth[at] += WORTH["same_part"]
            if lines[at].passage["heading"] == lines[best].passage["heading"]:
                worth[at] += WORTH["same_section"]
        left.remove(best)
        # Stopping here, and not looking for one that fits, keeps scraps out.
        if (
            not left
            or words[best := max(left, key=worth.__getitem__)] > room
            or (worth[best] < LEAST_WORTH and len(chosen) >= min(PARTS, len(lines) / 2))
        ):
            return chosen


def _worth(lines: Sequence[_Line], library: Library) -> list[float]:
    terms = [set(content_terms(line.quote.plain.lower())) for line in lines]
    counts = Counter(term for own in terms for term in own)
    repeated = [term for term, count in counts.most_common(300) if count > 1]
    weight = {term: math.log(counts[term]) * math.sqrt(rarity) for term, rarity in library.rarity(repeated).items()}
    central = [sum(weight.get(term, 0.0) for term in own) / math.sqrt(len(own) + SHORTEST) for own in terms]
    most, worth = max(central) or 1.0, []
    for line, closeness in zip(lines, central, strict=True):
        text, words = line.quote.plain, line.quote.words
        signals = {
            **{name: bool(re.search(cue, text, re.I)) for name, cue in CUES.items()},
            "central": closeness / most,
            "opens_section": line.opens_section,
            "in_summary": bool(
                re.search(_SUMMARY, " ".join([*path_of(line.passage)[-1:], line.passage.get("lead", "")]))
            ),
            "points_back": points_back(text),
            "fragment": words < SHORTEST or text[0].islower() or text[0] == "(" or text.endswith("?"),
            "row": line.passage["kind"] == "row" and len(line.passage.get("cells", [])) > 2,
            "list_item": line.passage.get("lead", "").endswith(":"),
            "length": max(words - LONG, 0),
        }
        worth.append(sum(WORTH[name] * float(value) for name, value in signals.items()))
    return worth


def _under_headings(lines: Sequence[_Line]) -> list[Quote]:
    quotes, last = [], ""
    for _, run in groupby(lines, lambda line: line.passage["position"]):
        first, *others = run
        heading = "".join(path_of(first.passage)[-1:])
        is_said = heading in (last, first.passage["title"]) or first.quote.plain.startswith(heading)
        quotes.append(Quote(first.passage, [first.at, *(line.at for line in others)], label="" if is_said else heading))
        last = heading
    return quotes
