"""The smallest unit that answers whole: a sentence, a paragraph, a list with its lead-in, or a section."""

import re
from collections.abc import Sequence
from itertools import accumulate

from quoth.documents.passage import Passage, plain_text
from quoth.index.protocol import Library
from quoth.questions.query import Wants
from quoth.selecting.finding import Quote, Selection
from quoth.selecting.lists import (
    LONG_ITEM,
    MOST_WORDS,
    announces,
    are_clauses,
    as_far_as_fits,
    cut_short,
    has_short_items,
    is_procedure,
    list_around,
)
from quoth.selecting.sections import Section, outline, path_of

REACH = 12  # passages looked at on each side
ALL_POINTS = ("list", "procedure", "explanation", "comparison", "overview")  # a part of these misleads

# How a paragraph shows that it belongs to the one before: as its next point, or as its exception.
_GOES_ON = (
    r"(?:(?:the )?(?:second|third|fourth|fifth|next|last|final|other)(?:ly)?|then|after(?:wards)?|also|another|step \d+"
    r"|however|but|unless|except|otherwise|this|these|note|if (?:not|so))\b|\(?\w[.)] "
)


def expand_quote(quote: Quote, room: int, wants: Wants, library: Library) -> Selection:
    """The quote with what it cannot do without, and with as much of its section as belongs to it and fits `room`.

    A list or code is quoted whole, and a lead-in brings what it announces, even beyond the room.
    """
    passage = quote.passage
    if passage.get("tool"):
        return Selection([quote])
    if passage["kind"] == "row":
        return Selection((_small_table(passage, room, library) if wants in ("list", "overview") else []) or [quote])
    if are_clauses(passage) and wants not in ("list", "procedure") and not announces(quote.plain):
        return Selection([quote])
    if listed := _whole_list(quote, wants, library):
        return listed
    whole = Quote.whole(passage)
    is_lead_in = any(announces(passage["sentences"][at]["plain"]) for at in quote.sentences)
    is_clauses = passage["kind"] == "list" and whole.words > LONG_ITEM * len(whole.sentences)
    is_one_piece = passage["kind"] != "prose" and not is_clauses
    if whole.words <= (MOST_WORDS if is_one_piece or is_lead_in or wants in ALL_POINTS else room):
        quote = whole
    # One clause of a contract is no part of a list that was cut short.
    is_a_part = passage["kind"] == "list" and (wants in ("list", "procedure") or has_short_items([whole]))
    if quote.sentences[-1] != whole.sentences[-1]:
        return Selection([quote], _cut_short([quote], []) if is_a_part else "")
    whole_section = Section(passage, path_of(passage))
    near = whole_section.passages(library, REACH)
    section = [each for each in near if path_of(each) == path_of(passage)]
    if wants != "fact" and passage in section and sum(Quote.whole(each).words for each in section) <= room:
        quotes = [Quote.whole(each) for each in section]
    else:
        quotes = _with_what_follows([*_lead_in(quote, section), quote], section, room, wants in ALL_POINTS)
    last = quotes[-1].passage
    after = [each for each in near if each["position"] > last["position"]]
    if after and path_of(after[0]) != path_of(passage) and announces(quotes[-1].plain):
        below = [each for each in whole_section.passages(library) if each["position"] > last["position"]]
        parts = outline(below, MOST_WORDS - sum(each.words for each in quotes), library)
        return Selection([*quotes, *parts.quotes], parts.note)
    return Selection(
        quotes, _cut_short(quotes, after) if is_a_part or last["kind"] != "list" or last is not passage else ""
    )


def _whole_list(quote: Quote, wants: Wants, library: Library) -> Selection | None:
    """The list that a quote is in or announces, from its start, if a part of it would not do."""
    items = list_around(quote.passage, library)
    if not items:
        return None
    if items[0].passage["position"] == quote.passage["position"]:
        if not set(quote.sentences) & set(items[0].sentences):
            return None  # it is another sentence of the paragraph that ends in the lead-in
        items[0] = Quote(quote.passage, sorted({*quote.sentences, *items[0].sentences}), label=items[0].label)
    is_announced = announces(quote.plain) and quote.passage["position"] == items[0].passage["position"]
    if is_announced or (wants in ("procedure", "list") and is_procedure(items)):
        return as_far_as_fits(items)
    if not has_short_items(items):
        return None
    start = as_far_as_fits(items)
    shown = {(each.passage["position"], at) for each in start.quotes for at in each.sentences}
    return start if all((quote.passage["position"], at) in shown for at in quote.sentences) else None


def _small_table(row: Passage, room: int, library: Library) -> list[Quote]:
    """Every row of the table, if they all fit."""
    near = library.stretch(row["source"], row["position"] - REACH, row["position"] + REACH)
    rows = [Quote.whole(each) for each in near if each["block"] == row["block"]]
    return rows if len(rows) <= REACH and sum(each.words for each in rows) <= room else []


def _lead_in(quote: Quote, section: Sequence[Passage]) -> list[Quote]:
    """What opens a list or code: its earlier parts if they fit, and the sentence that announces it."""
    passage = quote.passage
    before = [each for each in section if each["position"] < passage["position"]]
    earlier = [Quote.whole(each) for each in before if each["block"] == passage["block"]]
    if passage["kind"] == "prose" or quote.sentences[0] or sum(each.words for each in [*earlier, quote]) > MOST_WORDS:
        return []
    before = before[: len(before) - len(earlier)]
    if before and before[-1]["kind"] == "prose" and "lead" in (earlier[0].passage if earlier else passage):
        return [Quote(before[-1], [len(before[-1]["sentences"]) - 1]), *earlier]
    return earlier


def _with_what_follows(quotes: list[Quote], section: Sequence[Passage], room: int, eager: bool) -> list[Quote]:
    for following in (each for each in section if each["position"] > quotes[-1].passage["position"]):
        last, used = quotes[-1].passage, sum(quote.words for quote in quotes)
        same_list = last["kind"] != "prose" and following["block"] == last["block"]
        needed = same_list or announces(plain_text(last))
        belongs = following["kind"] != "prose" or re.match(_GOES_ON, plain_text(following), re.I)
        if needed:
            sizes = accumulate(Quote(following, [at]).words for at in range(len(following["sentences"])))
            fitting = sum(used + size <= MOST_WORDS for size in sizes)
            quotes += [Quote(following, range(fitting))] if fitting else []
            if fitting < len(following["sentences"]):
                break
        elif (belongs or used < room / 3) and used + Quote.whole(following).words <= (
            MOST_WORDS if eager and belongs else room
        ):
            quotes.append(Quote.whole(following))
        else:
            break
    return quotes


def _cut_short(quotes: Sequence[Quote], after: Sequence[Passage]) -> str:
    """How much of a list, a table or code is left out, and where it stands."""
    last = quotes[-1]
    if last.passage["kind"] == "prose":
        rest = [Quote.whole(each) for each in after if each["block"] == after[0]["block"] and announces(last.plain)]
    else:
        unquoted = [at for at in range(len(last.passage["sentences"])) if at not in last.sentences]
        rest = [Quote(last.passage, unquoted)] if unquoted else []
        rest += [Quote.whole(each) for each in after if each["block"] == last.passage["block"]]
    return cut_short(rest, is_all=len(after) < REACH or rest[-1].passage is not after[-1]) if rest else ""
