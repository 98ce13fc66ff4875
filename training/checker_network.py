"""A pretrained DeBERTa inference model in PyTorch, with a low-rank update and a head for sentences."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from quoth.models.checker_input import Excerpts, checker_text, distance_buckets
from quoth.models.judge_input import tokens_by_sentence
from training.adapting import AdaptedNetwork
from training.network import Tokens

LONGEST = 384  # tokens
_PROJECTIONS = ("attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj")


class CheckerNetwork(AdaptedNetwork):
    """For a claim and its evidence, the logits of the three verdicts, and the log-odds that each sentence counts."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        super().__init__(files)
        self._tokenizer.enable_truncation(LONGEST, strategy="only_first")
        head = {name: self._frozen[name].clone() for name in ("classifier.weight", "classifier.bias")}
        head |= {"evidence.weight": torch.zeros(1, self._config["hidden_size"]), "evidence.bias": torch.zeros(1)}
        self._adapt(head, self._config["num_hidden_layers"] // 2, _PROJECTIONS)
        self._distances = self._normalise(self._frozen["encoder.rel_embeddings.weight"], "encoder")
        self._buckets = torch.from_numpy(distance_buckets(self._config, LONGEST))

    def tokens(self, claim: str, excerpts: Excerpts) -> Tokens:
        text, spans = checker_text(excerpts)
        encoded = self._tokenizer.encode(text, claim)
        sentences = tokens_by_sentence(encoded.offsets[1 : 1 + encoded.sequence_ids.count(0)], spans)
        return Tokens(encoded.ids, [[1 + at for at in sentence] for sentence in sentences])

    def __call__(self, pairs: Sequence[Tokens]) -> list[tuple[Tensor, list[Tensor | None]]]:
        """A sentence that was cut off has no odds."""
        lengths = [len(pair.ids) for pair in pairs]
        words = self._frozen["embeddings.word_embeddings.weight"][[each for pair in pairs for each in pair.ids]]
        hidden = self._normalise(words, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            hidden = self._layer(hidden, f"encoder.layer.{number}", lengths)
        pooled = functional.gelu(self._dense(hidden[[0, *accumulate(lengths[:-1])]], "pooler.dense"))
        verdicts = functional.linear(pooled, self.adapter["classifier.weight"], self.adapter["classifier.bias"])
        counts = functional.linear(hidden, self.adapter["evidence.weight"], self.adapter["evidence.bias"])
        return [
            (verdict, [odds[tokens].mean() if tokens else None for tokens in pair.sentences])
            for pair, verdict, odds in zip(pairs, verdicts, counts.split(lengths), strict=True)
        ]

    def _layer(self, hidden: Tensor, name: str, lengths: list[int]) -> Tensor:
        projected = [self._dense(hidden, f"{name}.{part}").split(lengths) for part in _PROJECTIONS]
        placed = [self._by_head(self._dense(self._distances, f"{name}.{part}")) for part in _PROJECTIONS[:2]]
        attended = torch.cat([self._attend(pair, *placed) for pair in zip(*projected, strict=True)])
        return self._after_attention(hidden, attended, name, None)

    def _attend(self, projected: Sequence[Tensor], as_query: Tensor, as_key: Tensor) -> Tensor:
        """A token attends to another's word, and to how far away it is; and that distance attends to the word."""
        query, key, value = map(self._by_head, projected)
        buckets = self._buckets[: query.shape[1], : query.shape[1]]
        used = slice(int(buckets.min()), int(buckets.max()) + 1)
        places = (buckets - used.start).expand(query.shape[0], -1, -1)
        to_distance = (query @ as_key[:, used].transpose(1, 2)).gather(2, places)
        from_distance = (as_query[:, used] @ key.transpose(1, 2)).gather(1, places)
        scores = (query @ key.transpose(1, 2) + to_distance + from_distance) * (3 * query.shape[-1]) ** -0.5
        return (scores.softmax(-1) @ value).transpose(0, 1).flatten(1)
