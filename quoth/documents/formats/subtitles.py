"""SubRip and WebVTT subtitles as sentences, cited by time and speaker."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from quoth.documents.cutting.sentences import count_words, split_sentences, visible
from quoth.documents.structure.blocks import Draft, check_count
from quoth.documents.structure.extract import Extract

_CUE = re.compile(
    r"^[ \t]*+(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,]\d{1,7})?[ \t]*+-->[ \t]*+\d.*+((?:\n(?!\d++\n.*-->|.*-->).++)*+)",
    re.MULTILINE,
)
_VOICE = re.compile(r"<v(?:\.[\w.-]++)?\s([^<>]{1,60})>")
_NAMED = re.compile(r"(?:- ?|>> ?)?([A-ZÀ-Þ][\w.'’-]*+(?: [A-ZÀ-Þ\d][\w.'’-]*+){0,2}): (?=\S)")
_DASH = re.compile(r"(?:-|>>) ?(?!\d)")
_TAG = re.compile(r"<rt>[^<>]*+</rt>|</?[a-zA-Z\d][^<>]*+>|\{\\[^{}]*+\}")
_PASSAGE_WORDS = 30
_PAUSE_SECONDS = 20  # from one cue to the next; a sentence does not go on after it


class _Line(NamedTuple):
    seconds: int
    speaker: str
    turn: int  # goes up at each new speaker or long pause
    text: str


def read_subtitles(text: str) -> Draft:
    """A few sentences at a time, whatever cues they were spread over, each at the time when it begins."""
    check_count(text.count("-->"))
    out, places = Extract(), {}
    lines = list(_lines(text))
    if text.strip() and not lines and not text.startswith("WEBVTT"):
        raise ValueError("no cues")
    for _, turn in groupby(lines, lambda line: line.turn):
        said = list(turn)
        starts = list(accumulate((len(line.text) + 1 for line in said), initial=0))
        words = _PASSAGE_WORDS
        for sentence in split_sentences(" ".join(line.text for line in said)):
            line = said[bisect_right(starts, sentence["start"]) - 1]
            minutes, seconds = divmod(line.seconds, 60)
            place = ", ".join(filter(None, [f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}", line.speaker]))
            if words >= _PASSAGE_WORDS:
                out.place, words = place, 0
            words += count_words(sentence["plain"])
            if block := out.add("prose", sentence["plain"]):
                places[block.start] = place
    return replace(out.draft(), places=places)


def _lines(text: str) -> Iterator[_Line]:
    last = _Line(0, "", 0, "")
    for cue in _CUE.finditer(text):
        seconds = int(cue[1] or 0) * 3600 + int(cue[2]) * 60 + int(cue[3])
        for position, source in enumerate(cue[4].split("\n")[1:]):
            said = visible(html.unescape(_TAG.sub("", source)))
            voice, named, dash = _VOICE.search(source), _NAMED.match(said), _DASH.match(said)
            # A name may be a word such as "Warning", so it stays in the text as well.
            speaker = visible(voice[1]) if voice else named[1] if named else "" if dash else last.speaker
            said = said[dash.end() :] if dash else said
            if said and not (position == 0 and said == last.text and not voice):  # rolling captions repeat a line
                is_new = bool(dash) or speaker != last.speaker or seconds - last.seconds > _PAUSE_SECONDS
                last = _Line(seconds, speaker, last.turn + is_new, said)
                yield last
