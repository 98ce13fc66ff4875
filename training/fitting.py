"""The training loop. It saves its progress, and goes on from there when it is started again."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from training.groups import Group, Pair
from training.network import JudgeNetwork
from training.swaps import names_in, swapped

QUESTIONS_A_STEP = 6
LEARNING_RATE = 4e-4
WARM_UP_STEPS = 30
COOL_DOWN = 0.6  # the share of the steps over which the rate falls to nothing
NEGATIVES = 2
SAVE_EVERY = 50  # steps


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


def fit(network: JudgeNetwork, lessons: Sequence[Lesson], saved: Path) -> Iterator[tuple[int, float]]:
    """Train. After each step, yield how many lessons are done, and the step's loss."""
    trained = network.adapter
    optimiser = torch.optim.AdamW(trained.values(), weight_decay=0.0, betas=(0.9, 0.98), fused=True)
    first, steps = 0, len(lessons) // QUESTIONS_A_STEP
    if saved.exists():
        progress = torch.load(saved)
        for name, value in progress["trained"].items():
            trained[name].data = value.data
        optimiser.load_state_dict(progress["optimiser"])
        first = progress["step"]
    for step in range(first + 1, steps + 1):
        pace = min(step / WARM_UP_STEPS, 1, (steps + 1 - step) / (COOL_DOWN * steps))
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * pace
        loss = _loss(network, lessons[(step - 1) * QUESTIONS_A_STEP : step * QUESTIONS_A_STEP])
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        if step % SAVE_EVERY == 0 or step == steps:
            partial = saved.with_suffix(".partial")
            torch.save({"trained": trained, "optimiser": optimiser.state_dict(), "step": step}, partial)
            partial.replace(saved)
        yield step * QUESTIONS_A_STEP, loss.item()


def _loss(network: JudgeNetwork, lessons: Sequence[Lesson]) -> Tensor:
    outputs = iter(network([network.tokens(lesson.question, pair) for lesson in lessons for pair in lesson.pairs]))
    terms = []
    for lesson in lessons:
        passages, sentences = zip(*(next(outputs) for _ in lesson.pairs), strict=True)
        odds = torch.stack(passages)
        terms.append(cross_entropy(odds, torch.tensor([float(pair["answers"]) for pair in lesson.pairs])))
        if lesson.pairs[0]["answers"]:
            terms.append(-0.5 * odds.log_softmax(0)[0])  # it must also beat the others
            terms.append(0.7 * _sentence_loss(sentences[0], lesson.pairs[0]["marks"]))
    return torch.stack(terms).sum() / len(lessons)


def _sentence_loss(odds: Sequence[Tensor | None], marks: Sequence[bool | None]) -> Tensor:
    """Sentences are taught only in a passage that answers, so their odds say which one does, if any does."""
    known = [(its, float(mark)) for its, mark in zip(odds, marks, strict=True) if its is not None and mark is not None]
    if not known:
        return torch.tensor(0.0)
    return cross_entropy(torch.stack([its for its, _ in known]), torch.tensor([mark for _, mark in known]))
