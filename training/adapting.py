"""What the judge and the checker share: frozen pretrained weights, and a low-rank update of the upper layers."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from quoth.models.download import WEIGHTS

RANK = 16


class AdaptedNetwork:
    """Only `adapter` is trained."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._config = json.loads(files["config.json"].read_text(encoding="utf-8"))
        self._tokenizer = Tokenizer.from_file(str(files["tokenizer.json"]))
        self._tokenizer.no_padding()
        self._frozen = {
            name.removeprefix("roberta.").removeprefix("deberta."): value.float()
            for name, value in load_file(files[WEIGHTS]).items()
        }
        self.adapter: dict[str, nn.Parameter] = {}

    def save(self, path: Path) -> None:
        """Write the adapter, at half precision."""
        save_file({name: value.detach().half() for name, value in self.adapter.items()}, path)

    def _adapt(self, head: Mapping[str, Tensor], first_layer: int, projections: Sequence[str]) -> None:
        """Start with a head, and with updates that change nothing."""
        adapter, chance = dict(head), torch.Generator().manual_seed(0)
        for number in range(first_layer, self._config["num_hidden_layers"]):
            for part in (*projections, "attention.output.dense", "intermediate.dense", "output.dense"):
                name = f"encoder.layer.{number}.{part}"
                outputs, inputs = self._frozen[f"{name}.weight"].shape
                adapter[f"{name}.down"] = torch.randn(RANK, inputs, generator=chance) / inputs**0.5
                adapter[f"{name}.up"] = torch.zeros(outputs, RANK)
        self.adapter = {name: nn.Parameter(value) for name, value in adapter.items()}

    def _after_attention(self, hidden: Tensor, attended: Tensor, name: str, only: list[int] | None) -> Tensor:
        """The rest of a layer, for `only` these tokens if no other is needed."""
        if only is not None:
            hidden, attended = hidden[only], attended[only]
        mixed = self._dense(attended, f"{name}.attention.output.dense")
        hidden = self._normalise(hidden + mixed, f"{name}.attention.output")
        widened = functional.gelu(self._dense(hidden, f"{name}.intermediate.dense"))
        return self._normalise(hidden + self._dense(widened, f"{name}.output.dense"), f"{name}.output")

    def _by_head(self, projected: Tensor) -> Tensor:
        return projected.unflatten(1, (self._config["num_attention_heads"], -1)).transpose(0, 1)

    def _dense(self, hidden: Tensor, name: str) -> Tensor:
        output = functional.linear(hidden, self._frozen[f"{name}.weight"], self._frozen[f"{name}.bias"])
        if f"{name}.up" in self.adapter:
            output.addmm_(hidden @ self.adapter[f"{name}.down"].T, self.adapter[f"{name}.up"].T)
        return output

    def _normalise(self, hidden: Tensor, name: str) -> Tensor:
        gain, bias = (self._frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(hidden, gain.shape, gain, bias, self._config["layer_norm_eps"])
