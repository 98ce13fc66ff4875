"""Quoting a timeline: the newest word first, and then what it overtakes."""

from collections.abc import Sequence
from datetime import date

from quoth.questions.dates import days_ahead, in_words
from quoth.retrieval.timeline import Mention
from quoth.selecting.finding import Quote, Selection

MOST_MENTIONS = 4
NEWEST_WORDS = 60
EARLIER_WORDS = 35


def newest_first(mentions: Sequence[Mention]) -> Selection:
    """Each under its date."""
    newest, *earlier = mentions[:MOST_MENTIONS]
    quotes = [dated_quote(newest, NEWEST_WORDS), *(dated_quote(each, EARLIER_WORDS, "Earlier") for each in earlier)]
    if not (left := mentions[MOST_MENTIONS:]):
        return Selection(quotes)
    return Selection(quotes, f"Earlier mentions: {len(left)} more, back to {in_words(left[-1].date)}.")


def dated_quote(mention: Mention, room: int, word: str = "") -> Quote:
    """As much as fits `room` words."""
    passage, count = mention.passage, 1
    while count < len(mention.sentences) and Quote(passage, mention.sentences[: count + 1]).words <= room:
        count += 1
    return Quote(passage, mention.sentences[:count], label=", ".join(filter(None, [word, in_words(mention.date)])))


def has_passed(text: str, written_on: str = "") -> str:
    """A line that says so, if every date that a text announces is before today."""
    days = days_ahead(text, written_on)
    if not days or max(days) >= date.today().isoformat()[: len(max(days))]:
        return ""
    return f"That date, {in_words(max(days))}, has passed, and I found no later one."
