"""What the judge is taught: questions with a few of their pairs, and the loss on them."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from quoth.index.terms import content_terms
from training.groups import Group, Pair
from training.network import JudgeNetwork
from training.swaps import names_in, swapped

QUESTIONS_A_STEP = 6
NEGATIVES = 2
REVISED = 800  # questions of the first pass that are mixed into the second, so that long passages are not forgotten


class Lesson(NamedTuple):
    """A question and a few of its pairs. If one answers, it is the first."""

    question: str
    pairs: list[Pair]


def lessons_from(groups: Sequence[Group], epochs: int) -> list[Lesson]:
    """Each epoch takes the questions in a new order, and draws their pairs afresh."""
    chance, lessons = random.Random(0), []
    folders = {group["folder"] for group in groups}
    names = {folder: names_in([group for group in groups if group["folder"] == folder]) for folder in folders}
    for _ in range(epochs):
        for group in chance.sample(list(groups), len(groups)):
            if pairs := _drawn(group, names[group["folder"]], chance):
                lessons.append(Lesson(group["question"], pairs))
    return lessons


def twin_lessons(twins: Sequence[Group], earlier: Sequence[Lesson] = ()) -> list[Lesson]:
    """The second pass. A wrong twin that shares few of the question's words teaches little, and is often left out."""
    chance, lessons = random.Random(1), []
    for group in twins:
        right = [pair for pair in group["pairs"] if pair["answers"]]
        wrong = [pair for pair in group["pairs"] if not pair["answers"]]
        nearest = max(wrong, key=lambda pair: _shared_words(group["question"], pair))
        tempts = not right or _shared_words(group["question"], nearest) >= _shared_words(group["question"], right[0])
        lessons.append(Lesson(group["question"], [*right, nearest] if tempts else right))
    lessons += chance.sample(list(earlier), min(REVISED, len(earlier)))
    return chance.sample(lessons, len(lessons))


def _shared_words(question: str, pair: Pair) -> int:
    return len({*content_terms(question)} & {*content_terms(" ".join([pair["context"], *pair["sentences"]]))})


def _drawn(group: Group, names: Sequence[str], chance: random.Random) -> list[Pair]:
    right = [pair for pair in group["pairs"] if pair["answers"]]
    wrong = [pair for pair in group["pairs"] if not pair["answers"]]
    # The higher retrieval ranked a wrong passage, the likelier it is drawn.
    order = sorted(range(len(wrong)), key=lambda rank: chance.expovariate(0.5**rank))
    negatives = [wrong[rank] for rank in order[:NEGATIVES]]
    if not right:
        return negatives
    answer = chance.choice(right)
    if twin := swapped(group["question"], answer, names, chance):
        negatives = [*negatives[: NEGATIVES - 1], twin]
    return [answer, *negatives]


def loss_of(network: JudgeNetwork, lessons: Sequence[Lesson]) -> Tensor:
    tokens = [network.tokens(lesson.question, pair) for lesson in lessons for pair in lesson.pairs]
    outputs, terms = iter(zip(tokens, network(tokens), strict=True)), []
    for lesson in lessons:
        (first, *_), read = zip(*(next(outputs) for _ in lesson.pairs), strict=True)
        odds = torch.stack([each.answers for each in read])
        terms.append(cross_entropy(odds, torch.tensor([float(pair["answers"]) for pair in lesson.pairs])))
        if lesson.pairs[0]["answers"]:
            terms.append(-0.5 * odds.log_softmax(0)[0])  # it must also beat the others
            terms.append(0.7 * sentence_loss(read[0].sentences, lesson.pairs[0]["marks"]))
        if first.short:
            terms.append(-0.1 * read[0].pointers.log_softmax(0)[first.short, (0, 1)].sum())
    return torch.stack(terms).sum() / len(lessons)


def sentence_loss(odds: Sequence[Tensor | None], marks: Sequence[bool | None]) -> Tensor:
    """Sentences are taught only in a passage that answers, so their odds say which one does, if any does."""
    known = [(its, float(mark)) for its, mark in zip(odds, marks, strict=True) if its is not None and mark is not None]
    if not known:
        return torch.tensor(0.0)
    return cross_entropy(torch.stack([its for its, _ in known]), torch.tensor([mark for _, mark in known]))
