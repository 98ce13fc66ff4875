"""A pretrained RoBERTa reader in PyTorch, with a low-rank update and a head for passages and sentences.

All the pairs of a step stand in one matrix, a token to a row, so no time goes on padding.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from quoth.models.judge_input import judge_text, tokens_by_sentence
from training.adapting import AdaptedNetwork
from training.groups import Pair

LONGEST = 320  # tokens
_PROJECTIONS = ("attention.self.query", "attention.self.key", "attention.self.value")


class Tokens(NamedTuple):
    """A pair as the model reads it."""

    ids: list[int]
    sentences: list[list[int]]  # the positions of each one's tokens; none unless its sentences are taught


class JudgeNetwork(AdaptedNetwork):
    """For a pair, the log-odds that the passage answers, and those of each sentence."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        super().__init__(files)
        self._tokenizer.enable_truncation(LONGEST)
        # The reader points at an answer's words, or at its first token if there is none. So the head starts from that.
        pointing = 0.25 * self._frozen["qa_outputs.weight"].sum(0)
        head = {"verdict.weight": torch.stack([-pointing, pointing]), "verdict.bias": torch.ones(2)}
        self._adapt(head, self._config["num_hidden_layers"] // 4, _PROJECTIONS)

    def tokens(self, question: str, pair: Pair) -> Tokens:
        text, spans = judge_text(pair["context"], pair["sentences"])
        encoded = self._tokenizer.encode(question, text)
        first = encoded.sequence_ids.index(1)
        sentences = tokens_by_sentence(encoded.offsets[first:-1], spans) if pair["answers"] else []
        return Tokens(encoded.ids, [[first + at for at in sentence] for sentence in sentences])

    def __call__(self, pairs: Sequence[Tokens]) -> list[tuple[Tensor, list[Tensor | None]]]:
        """A sentence that was cut off has no odds."""
        lengths = [len(pair.ids) for pair in pairs]
        starts = [0, *accumulate(lengths)]
        read = [
            start + at
            for start, pair in zip(starts, pairs, strict=False)
            for positions in [[0], *pair.sentences]
            for at in positions
        ]
        hidden, last = self._embeddings(pairs), self._config["num_hidden_layers"] - 1
        for number in range(last + 1):
            hidden = self._layer(hidden, f"encoder.layer.{number}", lengths, read if number == last else None)
        odds = functional.linear(hidden, self.adapter["verdict.weight"], self.adapter["verdict.bias"])
        parts = iter(odds.split([len(positions) for pair in pairs for positions in [[0], *pair.sentences]]))
        return [(next(parts)[0, 0], [_mean(next(parts)[:, 1]) for _ in pair.sentences]) for pair in pairs]

    def _embeddings(self, pairs: Sequence[Tokens]) -> Tensor:
        words = self._frozen["embeddings.word_embeddings.weight"][[each for pair in pairs for each in pair.ids]]
        places = [2 + at for pair in pairs for at in range(len(pair.ids))]  # RoBERTa counts from 2
        placed = words + self._frozen["embeddings.position_embeddings.weight"][places]
        return self._normalise(placed + self._frozen["embeddings.token_type_embeddings.weight"], "embeddings")

    def _layer(self, hidden: Tensor, name: str, lengths: list[int], only: list[int] | None) -> Tensor:
        projected = [self._dense(hidden, f"{name}.{part}").split(lengths) for part in _PROJECTIONS]
        attended = torch.cat([self._attend(*pair) for pair in zip(*projected, strict=True)])
        return self._after_attention(hidden, attended, name, only)

    def _attend(self, *projected: Tensor) -> Tensor:
        query, key, value = map(self._by_head, projected)
        weights = (query * query.shape[-1] ** -0.5 @ key.transpose(1, 2)).softmax(-1)
        return (weights @ value).transpose(0, 1).flatten(1)


def _mean(odds: Tensor) -> Tensor | None:
    return odds.mean() if len(odds) else None
