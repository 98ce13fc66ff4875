"""Lists and procedures, whole and in order, however their items were cut into passages."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise

from quoth.documents.citing import excerpts
from quoth.documents.passage import Passage, plain_text
from quoth.index.protocol import Library
from quoth.selecting.finding import Quote, Selection
from quoth.selecting.sections import path_of

MOST_WORDS = 190  # of a list, or of whatever else must not be cut
LONG_ITEM = 25  # words; items that are longer, as a contract's clauses are, each stand by themselves
REACH = 60  # passages looked at on each side
BETWEEN_ITEMS = 2  # passages, such as a step's code and a remark on it

_MARKER = re.compile(r"^[ \t>*_]{0,12}(?:step (\d{1,3})\b|\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)][*_]{0,2}\s)", re.I | re.M)
_ANY_ITEM = re.compile(rf"{_MARKER.pattern}|^[ \t]*[-*+•] ", re.I | re.M)
_STEP = re.compile(r"step (\d{1,3})\b", re.I)
_STATEMENT = re.compile(r"(?:The|This|These|An?|Any|All|No|Each|Either|Neither|Both|If) ")  # where a step has a verb
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"]


def announces(text: str) -> bool:
    """Whether a text ends by saying that something follows."""
    following = r"\b(?:as follows|the following(?: \w+){0,2}|below)\.$"
    return text.endswith((":", "：")) or bool(re.search(following, text[-60:]))


def list_around(passage: Passage, library: Library) -> list[Quote]:
    """All of the list that a passage is in or announces, after its lead-in; nothing if there is no such list."""
    if passage["kind"] == "prose" and not any(map(_may_be_item, _around(passage, BETWEEN_ITEMS + 1, library))):
        return []  # most prose is near no list, and this spares reading far around it
    near = _around(passage, REACH, library)
    for run in _runs(near):
        before = near[: near.index(run[0])][-1:]
        leads = [each for each in before if _leads_into(each, run[0])]
        if any(each["position"] == passage["position"] for each in [*leads, *run]):
            lead_in = [Quote(each, [len(each["sentences"]) - 1]) for each in leads]
            return [*lead_in, *(Quote(each, range(len(each["sentences"])), label=_label(each, run)) for each in run)]
    return []


def is_procedure(quotes: Sequence[Quote]) -> bool:
    """Whether its items are called steps, or are numbered under a lead-in."""
    passages = [quote.passage for quote in quotes]
    if any(_step_heading(each) or _STEP.match(each["text"].lstrip("*_")) for each in passages):
        return True
    has_lead_in = announces(passages[0]["sentences"][quotes[0].sentences[0]]["plain"])
    return has_lead_in and any(map(_markers, passages))


def has_short_items(quotes: Sequence[Quote]) -> bool:
    """Whether an item is too little to stand by itself."""
    items = sum(max(len(_ANY_ITEM.findall(quote.passage["text"])), 1) for quote in quotes)
    sentences = sum(len(quote.sentences) for quote in quotes if quote.passage["kind"] == "list")
    is_marked = any(_ANY_ITEM.search(quote.passage["text"]) for quote in quotes)
    return sum(quote.words for quote in quotes) <= LONG_ITEM * (items if is_marked else max(sentences, 1))


def are_clauses(passage: Passage) -> bool:
    """Whether its items are paragraphs that only happen to be numbered, each on a subject of its own."""
    sentences = [passage.get("lead", ""), *(each["plain"] for each in passage["sentences"])]
    has_lead_in = any(each.endswith(":") for each in sentences)
    items = [passage["text"][found.end() :].lstrip() for found in _ANY_ITEM.finditer(passage["text"])]
    stand_alone = len(passage["sentences"]) >= 2 * len(items) or all(map(_STATEMENT.match, items))
    return len(_markers(passage)) > 1 and not has_lead_in and stand_alone


def same_item(passage: Passage, at: int) -> list[int]:
    """The sentences of the item that this one is in."""
    starts = [found.start() for found in _ANY_ITEM.finditer(passage["text"])]
    items = [bisect(starts, sentence["start"]) for sentence in passage["sentences"]]
    return [number for number, item in enumerate(items) if item == items[at]]


def as_far_as_fits(quotes: Sequence[Quote]) -> Selection:
    """From the start, with a line on how much is left."""
    room, taken = MOST_WORDS, list[Quote]()
    for number, quote in enumerate(quotes):
        fitting: list[int] = []
        for at in quote.sentences:
            room -= Quote(quote.passage, [at]).words
            if room < 0 and (taken or fitting):
                break
            fitting.append(at)
        taken += [Quote(quote.passage, fitting, label=quote.label)] if fitting else []
        if len(fitting) < len(quote.sentences):
            return Selection(
                taken, cut_short([Quote(quote.passage, quote.sentences[len(fitting) :]), *quotes[number + 1 :]])
            )
    return Selection(taken)


def cut_short(rest: Sequence[Quote], is_all: bool = True) -> str:
    """How much is left out, where it stands, and how to get it."""
    count = sum(len(each.sentences) for each in rest)
    place = excerpts(rest[0].passage, rest[0].sentences[:1])[-1].citation.place
    amount = (
        f"{'' if is_all and len(rest) < REACH - 20 else 'at least '}{count} more {'lines' if count > 1 else 'line'}"
    )
    return f"This is cut short: {amount}, from {place}. Say “Go on” for the rest."


def _around(passage: Passage, reach: int, library: Library) -> list[Passage]:
    return library.stretch(passage["source"], max(passage["position"] - reach, 0), passage["position"] + reach)


def _may_be_item(passage: Passage) -> bool:
    is_numbered = passage["kind"] == "prose" and _markers(passage)
    return bool(passage["kind"] == "list" or is_numbered or _step_heading(passage))


def _runs(passages: Sequence[Passage]) -> list[list[Passage]]:
    """Each list among them: one block, or items whose numbers or letters follow on."""
    runs: list[list[Passage]] = []
    between: list[Passage] = []
    for passage in passages:
        run = runs[-1] if runs else []
        if run and len(between) <= BETWEEN_ITEMS and _goes_on(run, passage, is_next=not between):
            run += [*between, passage]
            between = []
        elif _may_be_item(passage):
            runs.append([passage])
            between = []
        else:
            between.append(passage)
    return [run for run in runs if run[0]["kind"] == "list" or sum(len(_markers(each)) for each in run) > 1]


def _goes_on(run: Sequence[Passage], passage: Passage, is_next: bool) -> bool:
    last = run[-1]
    if _step_heading(last):
        step = _step_heading(passage)
        return path_of(passage)[:-1] == path_of(last)[:-1] and step - _step_heading(last) in (0, 1)
    if path_of(passage) != path_of(last):
        return False
    if is_next and (passage["block"] == last["block"] or (passage["kind"] == "code" and announces(plain_text(last)))):
        return True
    seen = {marker for each in run[-BETWEEN_ITEMS - 2 :] for marker in _markers(each)}
    return any(_comes_after(marker, earlier) for marker in _markers(passage)[:1] for earlier in seen)


def _comes_after(marker: str, earlier: str) -> bool:
    if marker.isdigit() or earlier.isdigit():
        return marker.isdigit() and earlier.isdigit() and int(marker) == int(earlier) + 1
    is_next_letter = len(marker) == len(earlier) == 1 and ord(marker) == ord(earlier) + 1
    return is_next_letter or (earlier, marker) in pairwise(_ROMAN)


def _markers(passage: Passage) -> list[str]:
    if step := _step_heading(passage):
        return [str(step)]
    return [] if passage["kind"] in ("code", "row") else [(a or b).lower() for a, b in _MARKER.findall(passage["text"])]


def _step_heading(passage: Passage) -> int:
    """The number of the step that it stands under; 0 if its heading is no step."""
    found = _STEP.match("".join(path_of(passage)[-1:]))
    return int(found[1]) if found else 0


def _leads_into(passage: Passage, first: Passage) -> bool:
    above = path_of(first)[:-1] if _step_heading(first) else path_of(first)
    is_lead_in = announces(plain_text(passage)) or (first["kind"] == "list" and "lead" in first)
    return passage["kind"] == "prose" and path_of(passage) == above and is_lead_in


def _label(passage: Passage, run: Sequence[Passage]) -> str:
    """A step's heading, on its first passage."""
    is_first = passage is next(each for each in run if each["heading"] == passage["heading"])
    return path_of(passage)[-1] if _step_heading(passage) and is_first else ""
