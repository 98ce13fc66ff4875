"""One encoder, ready to run: its tokenizer and its ONNX session."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import onnxruntime
from tokenizers import Regex, Tokenizer, pre_tokenizers

from quoth.models.protocols import Vectors


@dataclass(frozen=True)
class Window:
    """Tokens that fit one run. `offsets` places the text's own tokens, which begin at `first`."""

    ids: list[int]
    types: list[int]
    first: int
    offsets: list[tuple[int, int]]


@dataclass
class _Shared:
    """A tokenizer, in a form that can be referred to weakly."""

    tokenizer: Tokenizer


# Two of the multilingual models have the same tokenizer, which takes most of a second to load.
_tokenizers: WeakValueDictionary[bytes, _Shared] = WeakValueDictionary()


def _shared_tokenizer(path: Path) -> _Shared:
    saved = path.read_bytes()
    if shared := _tokenizers.get(key := hashlib.sha256(saved).digest()):
        return shared
    tokenizer = Tokenizer.from_buffer(saved)
    # Some tokenizer files ask for padding and for truncation at 128 tokens.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text
    # SentencePiece vocabularies also hold "</s>" or "[SEP]" as an ordinary piece, so it is cut in two.
    cut = pre_tokenizers.Split(Regex(r"<(?=/?\w{1,12}>)|\[(?=(?:CLS|SEP|PAD|UNK|MASK)\])"), "merged_with_previous")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([tokenizer.pre_tokenizer, cut])
    return _tokenizers.setdefault(key, _Shared(tokenizer))


class Network:
    """Cuts text into windows that fit the model, so that nothing is dropped unseen, and runs them."""

    def __init__(self, folder: Path, window: int, threads: int = 1) -> None:
        self._window = window
        self._shared = _shared_tokenizer(folder / "tokenizer.json")
        self._tokenizer = self._shared.tokenizer
        frame = self._tokenizer.encode("a", "a")  # which may be more than one token
        first, second = ([at for at, its in enumerate(frame.sequence_ids) if its == text] for text in (0, 1))
        self._opening, self._between = frame.ids[: first[0]], frame.ids[first[-1] + 1 : second[0]]
        self._closing = frame.ids[second[-1] + 1 :]

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # every run has another length
        # The graph is already fused where that helps; the optimiser would undo the rest.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Spinning threads gain little on an idle machine and stall a busy one.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])

    def windows(self, text: str) -> list[Window]:
        """A text alone."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        room = self._window - len(self._opening) - len(self._closing)
        framed = ([*self._opening, *ids[part], *self._closing] for part in _slices(len(ids), room, overlap=0))
        return [Window(ids, [0] * len(ids), len(self._opening), []) for ids in framed]

    def pair_windows(self, query: str, text: str) -> list[Window]:
        """A query followed by a text. Windows overlap, so that an answer is whole in one of them."""
        asked = self._tokenizer.encode(query, add_special_tokens=False).ids
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        ids, offsets = encoded.ids, encoded.offsets
        windows = []
        for query_part in _slices(len(asked), self._window // 3, overlap=0):
            head = [*self._opening, *asked[query_part], *self._between]
            room = self._window - len(head) - len(self._closing)
            for part in _slices(len(ids), room, overlap=room // 4):
                tail = [*ids[part], *self._closing]
                windows.append(Window(head + tail, [0] * len(head) + [1] * len(tail), len(head), offsets[part]))
        return windows

    def rank_of(self, word: str) -> int | None:
        """Its place in the vocabulary; None unless it is one token."""
        ids: list[int] = self._tokenizer.encode(word, add_special_tokens=False).ids
        return ids[0] if len(ids) == 1 else None

    def text_then_claim(self, text: str, claim: str) -> Window:
        """One window. The text's end is cut if they do not fit, and the claim's if it alone takes half of it."""
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        claimed = self._tokenizer.encode(claim, add_special_tokens=False).ids[: self._window // 2]
        tail = [*self._between, *claimed, *self._closing]
        room = self._window - len(self._opening) - len(tail)
        ids = [*self._opening, *encoded.ids[:room], *tail]
        return Window(ids, [0] * len(ids), len(self._opening), encoded.offsets[:room])

    def run(self, window: Window) -> Vectors:
        """The model's output for one window."""
        feed = {"ids": _row(window.ids), "types": _row(window.types)}
        output: Vectors = self._session.run(None, feed)[0][0]
        return output


def _row(values: Sequence[int]) -> np.ndarray:
    return np.array([values], dtype=np.int64)


def _slices(length: int, room: int, overlap: int) -> Iterator[slice]:
    for start in range(0, max(length - overlap, 1), room - overlap):
        yield slice(start, start + room)
