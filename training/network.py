"""A pretrained RoBERTa reader or reranker in PyTorch, with a low-rank update and a head for passages and sentences.

All the pairs of a step stand in one matrix, a token to a row, so no time goes on padding.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from quoth.models.judge_input import judge_text, tokens_by_sentence
from training.adapting import AdaptedNetwork
from training.groups import Pair

LONGEST = 320  # tokens
_PROJECTIONS = ("attention.self.query", "attention.self.key", "attention.self.value")
_POINTERS = ("qa_outputs.weight", "qa_outputs.bias")


class Tokens(NamedTuple):
    """A pair as the model reads it."""

    ids: list[int]
    sentences: list[list[int]]  # the positions of each one's tokens; none unless its sentences are taught
    short: tuple[int, int] | None  # where the short answer starts and ends, among the tokens in `Odds.pointers`


class Odds(NamedTuple):
    """What the model makes of a pair."""

    answers: Tensor
    sentences: list[Tensor | None]  # a sentence that was cut off has none
    pointers: Tensor  # that the short answer starts, and ends, at the first token and at each token of the sentences


class JudgeNetwork(AdaptedNetwork):
    """For a pair, the log-odds that the passage answers, that each sentence does, and where the short answer is."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        super().__init__(files)
        self._tokenizer.enable_truncation(LONGEST)
        if "qa_outputs.weight" in self._frozen:
            self._adapt(self._head_from_reader(), self._config["num_hidden_layers"] // 4, _PROJECTIONS)
        else:
            self._adapt(self._head_from_reranker(), self._config["num_hidden_layers"] // 3, _PROJECTIONS)

    def start_second_pass(self) -> None:
        """Train the reader's own head too, which points at the short answer. Leave the lower half, to save time."""
        self._after_first_pass = {name: value.detach().clone() for name, value in self.adapter.items()}
        self.adapter |= {name: nn.Parameter(self._frozen[name].clone()) for name in _POINTERS}
        lower = tuple(f"encoder.layer.{number}." for number in range(self._config["num_hidden_layers"] // 2))
        for name, value in self.adapter.items():
            value.requires_grad = not name.startswith(lower)

    def end_second_pass(self) -> None:
        """Go halfway back to the first pass. The twins are short and tidy, and alone they cost real documents."""
        for name, earlier in self._after_first_pass.items():
            self.adapter[name].data = (self.adapter[name].data + earlier) / 2

    def forget_short_answers(self) -> None:
        """A reranker learns too little of them: it points at half of one. With these zeros it points at none."""
        for name in _POINTERS:
            self.adapter[name].data.zero_()

    def tokens(self, question: str, pair: Pair) -> Tokens:
        text, spans = judge_text(pair["context"], pair["sentences"])
        encoded = self._tokenizer.encode(question, text)
        first = encoded.sequence_ids.index(1)
        offsets = encoded.offsets[first:-1]
        sentences = tokens_by_sentence(offsets, spans) if pair["answers"] else []
        short = (0, 0) if "short" in pair else None  # pointing at the first token means that there is none
        if labelled := pair.get("short"):
            start = text.index(labelled[1], spans[labelled[0]][0])
            read = [offsets[at] for sentence in sentences for at in sentence]
            inside = [
                at for at, (left, right) in enumerate(read, 1) if left < start + len(labelled[1]) and start < right
            ]
            short = (inside[0], inside[-1])
        return Tokens(encoded.ids, [[first + at for at in sentence] for sentence in sentences], short)

    def __call__(self, pairs: Sequence[Tokens]) -> list[Odds]:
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
        pointers = functional.linear(hidden, *map({**self._frozen, **self.adapter}.get, _POINTERS))
        counts = [[1, *map(len, pair.sentences)] for pair in pairs]
        outputs = torch.cat([odds, pointers], dim=1).split([*map(sum, counts)])
        return [
            Odds(output[0, 0], [*map(_mean, output[:, 1].split(its)[1:])], output[:, 2:])
            for output, its in zip(outputs, counts, strict=True)
        ]

    def _head_from_reader(self) -> dict[str, Tensor]:
        """A reader points at an answer's words, or at its first token if there is none."""
        pointing = 0.25 * self._frozen["qa_outputs.weight"].sum(0)
        return {"verdict.weight": torch.stack([-pointing, pointing]), "verdict.bias": torch.ones(2)}

    def _head_from_reranker(self) -> dict[str, Tensor]:
        """A reranker's two last layers as one give a first verdict. It knows nothing of sentences or short answers."""
        (relevance,) = 0.15 * self._frozen["classifier.out_proj.weight"] @ self._frozen["classifier.dense.weight"]
        return {
            "verdict.weight": torch.stack([relevance, torch.zeros_like(relevance)]),
            "verdict.bias": torch.zeros(2),
            "qa_outputs.weight": torch.zeros(2, len(relevance)),
            "qa_outputs.bias": torch.zeros(2),
        }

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
