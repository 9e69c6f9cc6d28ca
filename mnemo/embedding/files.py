"""Where a model's files are: in a folder that the person names, or in the Hugging Face cache."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mnemo.core.errors import MnemoError
from mnemo.core.text import digest, shorten

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


@dataclass(frozen=True, slots=True)
class ModelFiles:
    tokenizer: Path
    weights: Path

    @property
    def identity(self) -> str:
        """From the weights themselves, so a model that is only moved keeps its vectors."""
        with self.weights.open("rb") as file:
            size = file.seek(0, io.SEEK_END)
            file.seek(size // 2)
            return f"{digest(size, file.read(1 << 14).hex()) % 2**64:016x}"


def is_hub_name(model: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*/[\w.-]+", model) is not None


def in_folder(folder: Path) -> ModelFiles | None:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    return ModelFiles(folder / _TOKENIZER, weights) if weights and (folder / _TOKENIZER).is_file() else None


def in_cache(name: str) -> ModelFiles | None:
    """Follows the cache's documented layout, since importing the client would add 70 ms to every cold search."""
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    try:
        return in_folder(repository / "snapshots" / (repository / "refs" / "main").read_text(encoding="utf-8").strip())
    except OSError:
        return None


def download(name: str, on_progress: Callable[[int, int], None]) -> None:
    """`on_progress` gets the bytes done and due of the file in hand."""
    from huggingface_hub import hf_hub_download, logging
    from huggingface_hub.errors import RemoteEntryNotFoundError
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def display(self, *_: object, **__: object) -> None:
            on_progress(int(self.n), int(self.total or 0))

    def fetched(file: str) -> bool:
        try:
            return bool(hf_hub_download(name, file, tqdm_class=Progress))
        except RemoteEntryNotFoundError:
            return False

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        found = fetched(_TOKENIZER) and any(map(fetched, _WEIGHTS))
    except Exception as error:  # the client raises its own, its HTTP library's and the system's
        raise MnemoError(f"cannot download {name}: {shorten(str(error.__cause__ or error), 160)}") from error
    if not found:
        raise MnemoError(f"{name} lacks {_TOKENIZER} or ONNX weights")
