"""Runs a published model that reads a question and a text together, on this machine."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clairfin.errors import LibraryError
from clairfin.library.cache import Cache
from clairfin.library.disk import key_of, writing
from clairfin.library.hub import cached, downloaded
from clairfin.library.tokenizing import Encode, load_tokenizer

CONVERSION_VERSION = 1
"""Raise it when `conversion` writes another graph."""
_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_LOADED = Cache[tuple[Encode, Any]](4)
"""Tokenizers and sessions, shared by every library in the process."""


@dataclass(frozen=True)
class Pretrained:
    repository: str
    revision: str
    folder: Path | None = None
    """Where the user keeps copies, each under its repository's last name. Without one they are downloaded."""

    def tokens(self, text: str) -> list[int]:
        encode, _ = _LOADED.get(self, self._load)
        return list(encode(text, add_special_tokens=False).ids)

    def logits(self, question: str, text: str) -> NDArray[np.float32]:
        """One pair at a time: an 8-bit model's result shifts with the rest of its batch."""
        encode, session = _LOADED.get(self, self._load)
        pair = encode(question, text)
        feed = {"tokens": pair.ids, "types": pair.type_ids, "places": range(len(pair))}
        found: NDArray[np.float32] = session.run(
            None, {name: np.array([each], np.int64) for name, each in feed.items()}
        )[0][0]
        return found

    def files(self) -> list[Path]:
        return [self._file(name) for name in _FILES]

    def _load(self) -> tuple[Encode, Any]:
        import onnxruntime

        config, weights, tokenizer = self.files()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It plans memory for each shape, and every text has its own.
        options.log_severity_level = 4
        try:
            graph = _graph(config, weights, key_of(self._identity(weights), CONVERSION_VERSION))
            session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            return load_tokenizer(tokenizer, marks_as_text=True), session
        except Exception as error:  # These libraries' errors have no narrower common base.
            raise LibraryError(
                f"The model in {weights.parent} could not be loaded ({type(error).__name__}). "
                f"Fetch it again from {self.repository}."
            ) from error

    def _identity(self, weights: Path) -> str:
        status = weights.stat()
        return key_of(weights.resolve(), status.st_size, status.st_mtime_ns) if self.folder else self.revision

    def _file(self, name: str) -> Path:
        if self.folder:
            if not (copy := self.folder / self.repository.partition("/")[2] / name).is_file():
                raise LibraryError(
                    f"{copy} is missing. Copy it from {self.repository}, or unset CLAIRFIN_MODELS."
                )
            return copy
        wanted = self.repository, name, self.revision
        try:
            return cached(*wanted) or downloaded(*wanted)
        except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
            raise LibraryError(
                f"The model {self.repository} could not be downloaded ({type(error).__name__}). "
                "Check the network, or set CLAIRFIN_MODELS to a folder that holds a copy."
            ) from error


def _graph(config: Path, weights: Path, key: str) -> Path | bytes:
    """It is kept in the hub's cache. Where that cannot be written, each process converts for itself."""
    from filelock import FileLock
    from huggingface_hub import cached_assets_path

    def made() -> bytes:
        from clairfin.library.conversion import converted

        return converted(config, weights)

    try:
        kept = cached_assets_path("clairfin") / f"{key}.onnx"
        if not kept.is_file():
            with FileLock(kept.with_name("lock")), writing(kept) as file:
                file.write(made())
    except (OSError, ValueError):  # The hub gives the second for a file in its folder's place.
        return made()
    return kept
