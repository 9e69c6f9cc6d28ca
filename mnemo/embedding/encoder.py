"""A sentence-embedding model, run by ONNX Runtime."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten
from mnemo.embedding.files import ModelFiles

Vector = NDArray[np.float32]
PIECE_TOKENS = 126  # these models were trained on short texts, and blur longer ones
OVERLAP_TOKENS = 16
_PEAK_STEPS = 255 * 255 - 1
_UNRELATED = ("The invoice is due on Monday.", "Wolves hunt in packs.", "Compile it with debug symbols.")


class Encoder:
    """Threads may share it. Texts go through one at a time: a quantised model's results depend on the whole batch."""

    def __init__(self, files: ModelFiles) -> None:
        with ThreadPoolExecutor(1) as pool:  # the two take about as long, and neither holds Python up meanwhile
            tokenizer = pool.submit(_load_tokenizer, files.tokenizer)
            self._session, self._tokenizer = _load_session(files.weights), tokenizer.result()
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._marks = self._tokens("", marks=True)  # what the model expects before and after a text
        samples = np.stack([self.embed(text) for text in _UNRELATED])
        # Some models call any two texts 0.7 alike. This is what "nothing in common" scores with this one.
        self.baseline = max(0.0, float((samples @ samples.T)[np.triu_indices(len(samples), 1)].mean()))
        self.identity = files.identity

    def embed(self, text: str) -> Vector:
        """The unit vector of a text's opening."""
        return self._run(self._tokens(text[: PIECE_TOKENS * 16])[:PIECE_TOKENS])

    def embed_pieces(self, text: str) -> list[bytes]:
        """A vector for each piece of a text, as stored: a byte for each dimension, then their scale."""
        tokens = self._tokens(text)
        starts = range(0, max(len(tokens) - OVERLAP_TOKENS, 1), PIECE_TOKENS - OVERLAP_TOKENS)
        return [pack(self._run(tokens[start : start + PIECE_TOKENS])) for start in starts]

    def _tokens(self, text: str, marks: bool = False) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=marks, padding=None, truncation=None).ids)

    def _run(self, tokens: list[int]) -> Vector:
        ids = np.array([[*self._marks[:1], *tokens, *self._marks[1:]]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        mean: Vector = output.reshape(-1, output.shape[-1]).mean(axis=0, dtype=np.float32)
        return mean / np.linalg.norm(mean)


def _load_session(weights: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])


def _load_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(path)).compile()


_loaded, _loading = lru_cache(1)(Encoder), threading.Lock()


def load_encoder(files: ModelFiles) -> Encoder:
    """Every store and thread of a process shares one."""
    try:
        with _loading:
            return _loaded(files)
    except Exception as error:  # neither library has a common base for its errors
        raise MnemoError(f"cannot load the model in {files.tokenizer.parent}: {shorten(str(error), 160)}") from error


def unpack(joined: bytes, count: int) -> tuple[NDArray[np.int8], Vector]:
    """From so many stored vectors, end to end: their rows of whole numbers, and the scale of each."""
    table = np.frombuffer(joined, np.uint8).reshape(count, -1)
    peaks = (table[:, -2:] - 1).astype(np.float32) @ np.array([255, 1], np.float32) / _PEAK_STEPS
    return (table[:, :-2] ^ 0x80).view(np.int8), (peaks / 127).astype(np.float32)


def pack(vector: Vector) -> bytes:
    """No byte is zero, so that any version of SQLite can join vectors as if they were text."""
    peak = float(np.abs(vector).max())
    digits = divmod(round(min(peak, 1) * _PEAK_STEPS), 255)
    return bytes((np.rint(vector * 127 / peak) + 128).astype(np.uint8)) + bytes(digit + 1 for digit in digits)
