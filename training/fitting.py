"""The training loop. It saves its progress, and goes on from there when it is started again."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor

from training.adapting import AdaptedNetwork

T = TypeVar("T")

LEARNING_RATE = 4e-4
WARM_UP_STEPS = 30
COOL_DOWN = 0.6  # the share of the steps over which the rate falls to nothing
SAVE_EVERY = 50  # steps


def fit(
    network: AdaptedNetwork, lessons: Sequence[T], loss_of: Callable[[Sequence[T]], Tensor], a_step: int, saved: Path
) -> Iterator[tuple[int, float]]:
    """Train. After each step, yield how many lessons are done, and the step's loss."""
    trained = network.adapter
    optimiser = torch.optim.AdamW(trained.values(), weight_decay=0.0, betas=(0.9, 0.98), fused=True)
    first, steps = 0, len(lessons) // a_step
    if saved.exists():
        progress = torch.load(saved)
        for name, value in progress["trained"].items():
            trained[name].data = value.data
        optimiser.load_state_dict(progress["optimiser"])
        first = progress["step"]
    for step in range(first + 1, steps + 1):
        pace = min(step / WARM_UP_STEPS, 1, (steps + 1 - step) / (COOL_DOWN * steps))
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * pace
        loss = loss_of(lessons[(step - 1) * a_step : step * a_step])
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        if step % SAVE_EVERY == 0 or step == steps:
            partial = saved.with_suffix(".partial")
            torch.save({"trained": trained, "optimiser": optimiser.state_dict(), "step": step}, partial)
            partial.replace(saved)
        yield step * a_step, loss.item()
