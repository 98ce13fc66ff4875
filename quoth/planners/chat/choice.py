"""From what a model says it chose to sentences and calculations that exist."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import SequenceMatcher

from quoth.claims.figures import numbers_in
from quoth.documents.cutting.sentences import split_sentences
from quoth.index.terms import words
from quoth.planners.chat.moves import MOST_IDS, Respond
from quoth.planners.chat.prompt import Prompt
from quoth.planners.contract import Pick, Situation
from quoth.tools.calculator import as_text

RETYPED = 0.8  # the share of a retyped sentence's words that must stand in the source, in order
# Counts, percentages and units of time, which a calculation may use though no text states them.
CONSTANTS = frozenset(map(Decimal, [*range(13), 24, 52, 60, 100, 365, 1_000]))

Place = tuple[int, int]  # positions in the evidence and in the passage


@dataclass
class Choice:
    """What survives of a model's answer."""

    places: list[Place] = field(default_factory=list)
    results: list[int] = field(default_factory=list)  # positions in the steps
    stripped: bool = False

    @property
    def picks(self) -> list[Pick]:
        """The sentences by passage, in the order chosen."""
        passages = dict.fromkeys(position for position, _ in self.places)
        return [{"evidence": at, "sentences": sorted({s for held, s in self.places if held == at})} for at in passages]


def resolve(answer: Respond, prompt: Prompt, situation: Situation) -> Choice:
    """Keep what the model was shown, snap what it retyped, and strip the rest."""
    choice = Choice()
    named = list(dict.fromkeys(answer.chosen))[:MOST_IDS] or ([answer.text] if answer.text else [])
    for number in (number for item in named for number in _numbers_of(item, prompt, situation)):
        if number in prompt.sentences:
            choice.places.append(prompt.sentences[number])
        elif number in prompt.calculations:
            choice.results.append(prompt.calculations[number])
        else:
            choice.stripped = True
    # A model that has calculated tends to name only the operands.
    wanted, choice.results = choice.results or list(prompt.calculations.values())[-1:], []
    for position in wanted:
        if grounds := _grounds(position, choice.places, prompt, situation):
            choice.places += grounds.places
            choice.results = sorted({*choice.results, *grounds.results})
        else:
            choice.stripped = True
    return choice


def _numbers_of(item: int | str, prompt: Prompt, situation: Situation) -> Iterator[int]:
    """The line numbers that an item means; 0 for text that is in no line."""
    if isinstance(item, int):
        yield item
    elif re.fullmatch(r"[\[\], ]*(?:\d{1,4}\b[\[\], ]*)+", item, re.ASCII):
        yield from map(int, re.findall(r"\d+", item))
    else:
        lines = {number: words(_sentence(place, situation)) for number, place in prompt.sentences.items()}
        for retyped in split_sentences(re.sub(r"\[\d+\]", "", item))[:MOST_IDS]:
            typed = words(retyped["plain"])
            likeness = {number: _likeness(typed, line) for number, line in lines.items()}
            best = max(likeness, key=likeness.__getitem__, default=0)
            yield best if best and likeness[best][0] >= RETYPED else 0


def _likeness(typed: list[str], line: list[str]) -> tuple[float, float]:
    """How much of the typed text the line has, and then how much of the line that is."""
    shared = sum(block.size for block in SequenceMatcher(None, typed, line, autojunk=False).get_matching_blocks())
    return shared / max(len(typed), 1), shared / max(len(line), 1)


def _grounds(position: int, chosen: list[Place], prompt: Prompt, situation: Situation) -> Choice | None:
    """A calculation with the sentences and calculations that its operands come from; None if one is made up."""
    grounds = Choice(results=[position])
    given = numbers_in(" ".join([situation.question, *(exchange["question"] for exchange in situation.conversation)]))
    given |= {number for turn in situation.conversation if turn["value"] for number in _forms(turn["value"])}
    given |= {number / 100 for number in given}  # 15% as 0.15
    for operand in sorted(numbers_in(situation.steps[position]["arguments"]["expression"]) - given):
        stating = [place for place in [*chosen, *prompt.sentences.values()] if _states(place, operand, situation)]
        earlier = [at for at, step in enumerate(situation.steps[:position]) if operand in _forms(step.get("value", 0))]
        if operand in CONSTANTS:
            continue  # cited only if the model chose its sentence: any "two" or "100" would match
        if stating:
            grounds.places.append(stating[0])
        elif earlier and (inner := _grounds(earlier[-1], chosen, prompt, situation)):
            grounds.places += inner.places
            grounds.results += inner.results
        else:
            return None
    return grounds


def _states(place: Place, operand: Decimal, situation: Situation) -> bool:
    sentence = _sentence(place, situation)
    stated = numbers_in(sentence)
    return operand in stated or ("%" in sentence and operand * 100 in stated)


def _forms(value: int | float) -> set[Decimal]:
    return {abs(Decimal(as_text(value))), abs(Decimal(str(round(value, 2))))}


def _sentence(place: Place, situation: Situation) -> str:
    return situation.evidence[place[0]]["passage"]["sentences"][place[1]]["plain"]
