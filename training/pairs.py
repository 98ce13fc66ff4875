"""From examples to pairs of a question and a passage: those that answer it, and those that quoth mistakes for them."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from quoth.app import App
from quoth.documents.passage import Passage, context_of, passage_key
from quoth.questions.follow_ups import Earlier, in_context
from quoth.questions.parse import parse
from quoth.questions.query import Query
from quoth.retrieval.corpus_words import in_corpus_words
from quoth.retrieval.evidence import relevance
from quoth.settings import Settings
from training.examples import Example, Folder, Place
from training.groups import Group, Pair

RANKED = 6  # passages kept for each question
AS_FOLLOW_UP = 0.05  # this share of the questions carries the topic of another, as follow-ups do


def groups_of(folder: Folder, work: Path) -> list[Group]:
    """The folder's groups. They are kept in `work`, since finding them takes minutes."""
    path = work / "pairs" / f"{folder.name}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with App(Settings(corpus=folder.docs, home=work / "home", passages=RANKED)) as app:
            app.index.refresh()
            path.write_text(json.dumps([*_search(folder, app)]), encoding="utf-8")
    groups: list[Group] = json.loads(path.read_text(encoding="utf-8"))
    return groups


def _search(folder: Folder, app: App) -> Iterator[Group]:
    chance, earlier = random.Random(folder.name), dict[str, Query]()
    for example in folder.examples:
        query, *other_parts = parse(example.question, app.index, () if example.whole_folder else [example.source])
        if other_parts or not query.needs_search:
            continue
        before, earlier[example.source] = earlier.get(example.source), query
        if before and chance.random() < AS_FOLLOW_UP:
            query = in_context(query, Earlier(before)) or query
            query = query if query.topic else earlier[example.source]  # a wrongly filled pronoun changes the answer
        query = in_corpus_words(query, app.index)
        found = app.searcher.rank(query, app.searcher.candidates(query), at_least=RANKED)
        scores = {passage_key(item["passage"]): relevance(item) for item in found}
        sources = sorted({place.source for place in example.answers})
        labelled = [
            each
            for source in sources
            for each in app.index.passages(source)
            if any(marked_sentences(each, example.answers))
        ]
        passages = {passage_key(each): each for each in [*(item["passage"] for item in found), *labelled]}
        pairs = [_pair(passage, example, scores.get(key)) for key, passage in passages.items()]
        if labelled or not example.answers:
            yield {"folder": folder.name, "question": query.text, "pairs": [pair for pair in pairs if pair]}


def _pair(passage: Passage, example: Example, score: float | None) -> Pair | None:
    """None if it is arguable whether the passage answers."""
    answering, arguable = marked_sentences(passage, example.answers), marked_sentences(passage, example.arguable)
    if any(arguable) and not any(answering):
        return None
    unknown = any(answering) and not example.marks_sentences
    return {
        "source": passage["source"],
        "context": context_of(passage),
        "sentences": [sentence["plain"] for sentence in passage["sentences"]],
        "answers": any(answering),
        "marks": [None if unknown or doubt else mark for mark, doubt in zip(answering, arguable, strict=True)],
        "relevance": score,
    }


def marked_sentences(passage: Passage, places: Sequence[Place]) -> list[bool]:
    """For each sentence, whether it overlaps one of the places."""
    here = [
        (place.start - passage["offset"], place.end - passage["offset"])
        for place in places
        if place.source == passage["source"]
    ]
    return [any(start < each["end"] and each["start"] < end for start, end in here) for each in passage["sentences"]]
