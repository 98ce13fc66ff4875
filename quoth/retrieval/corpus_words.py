"""Putting a question in the corpus's own words: its typos mended, its abbreviations and dates as written there."""

import re
from collections.abc import Iterator
from dataclasses import replace

from quoth.documents.passage import plain_text, searchable_text
from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms
from quoth.questions.dates import dates_in, spellings_of
from quoth.questions.query import Query
from quoth.scope.editions import files_dated

PASSAGES_READ = 30
MOST_ABBREVIATIONS = 3

_ABBREVIATION = r"[A-Z][A-Z&]{1,7}"
_DEFINITION = re.compile(rf"\(\W?({_ABBREVIATION})s?\W?\)|\b({_ABBREVIATION})s? (?:\(|stands for |means |[:=–—-] )")


def in_corpus_words(query: Query, index: SearchIndex) -> Query:
    """The same query, more likely to match."""
    query = _with_its_day(query, index) if len(query.when) == len("YYYY-MM-DD") and not query.across else query
    return replace(query, question=_with_both_forms(index.corrected(query.question), index))


def _with_its_day(query: Query, index: SearchIndex) -> Query:
    """A day as the documents spell it. If files are named after it, the question is put to them."""
    typed = next((mention.written for mention in dates_in(query.question)), query.when)
    hits = index.by_keywords(" ".join(spellings_of(query.when)), PASSAGES_READ, query.files)
    spelt = {
        passage["source"]: mention.written
        for passage in reversed(hits)
        for mention in dates_in(searchable_text(passage))
        if mention.iso == query.when
    }
    if named := files_dated(query.when, query.files or index.sources()):
        question = re.sub(rf" ?(?:\b(?:on|for|from|of) )?(?:the )?{re.escape(typed)}", "", query.question)
        if not set(content_terms(question)) - {"happen"}:
            return replace(query, files=tuple(named), wants="overview", subject="")
        return replace(query, question=question, files=tuple(dict.fromkeys([*named, *spelt])))
    if spelt and typed not in spelt.values():
        written = next(reversed(spelt.values()))
        return replace(
            query, question=query.question.replace(typed, written), subject=query.subject.replace(typed, written)
        )
    return query


def _with_both_forms(question: str, index: SearchIndex) -> str:
    """The question with an abbreviation's other form, where the corpus defines it and then uses that one more."""
    typed = re.findall(rf"\b({_ABBREVIATION})s?\b", question)[:MOST_ABBREVIATIONS]
    hits = [passage for text in (question, *typed) for passage in index.by_keywords(text, PASSAGES_READ)]
    texts = list(dict.fromkeys(map(plain_text, hits)))
    for short, long in dict(pair for text in texts for pair in _definitions(text)).items():
        has_short, has_long = (re.search(rf"\b{re.escape(form)}s?\b", question, re.I) for form in (short, long))
        if (found := has_short or has_long) and not (has_short and has_long) and content_terms(found[0]):
            alone = [text for text in texts if (short in text) != (long.lower() in text.lower())]
            with_short = sum(short in text for text in alone)
            if (len(alone) - with_short if has_short else with_short + 1) >= max(len(alone) / 2, 1):
                question = question.replace(found[0], f"{long} ({short})", 1)
    return question


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    """Each abbreviation that stands beside the words that it is made of, and those words."""
    for match in _DEFINITION.finditer(text):
        short = match[1] or match[2]
        near = text[max(match.start() - 150, 0) : match.start()] if match[1] else text[match.end() : match.end() + 150]
        words = re.findall(r"[^\W_]+(?:'s)?", near)
        for count in range(2, 2 * len(short)):
            some = words[-count:] if match[1] else words[:count]
            initials = ("".join(word[0] for word in each).upper() for each in (some, filter(content_terms, some)))
            spelt = re.search(r"\W+".join(some), near)
            if short.replace("&", "") in initials and spelt:
                yield short, spelt[0]
                break
