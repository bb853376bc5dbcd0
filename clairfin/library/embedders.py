"""Texts become unit vectors: with an ONNX model on this machine, or at an OpenAI-compatible endpoint."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from clairfin.connection import Connection, named_url
from clairfin.documents.workers import worker_count
from clairfin.errors import LibraryError
from clairfin.library.cache import Cache
from clairfin.library.disk import key_of
from clairfin.library.hub import cached, downloaded
from clairfin.library.sources import expanded
from clairfin.library.tokenizing import Encode, load_tokenizer
from clairfin.retries import RETRIES, is_past_a_minutes_quota, spent_quota, wait_for
from clairfin.settings import DEFAULT_EMBEDDING_MODEL, Settings

Vectors = NDArray[np.float32]

MAX_TOKENS = 128
_MAX_CHARACTERS = 2000
_BATCH_TOKENS = 256
_REMOTE_BATCH = 100  # Gemini takes no more.
_FIRST_WAIT_SECONDS = 0.5
_REMOTE_PREFIX = "openai:"
_RATE_LIMITED = "The endpoint is limiting the rate of embeddings. Wait, or raise the account's quota."
_REVISIONS = {DEFAULT_EMBEDDING_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}
"""The ranker was trained on these vectors."""
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MODELS = Cache[tuple[Encode, Any]](2)
"""Tokenizers and sessions, shared by every library in the process."""

Batch = tuple[Sequence[int], Vectors]
"""Positions in a list of texts, and the vectors of those texts."""


class Embedder(Protocol):
    @property
    def key(self) -> str:
        """Differs between embedders whose vectors cannot be compared."""

    def batches(self, texts: Sequence[str], together: bool) -> Iterator[Batch]:
        """Embedding texts `together` is faster, but may shift a vector slightly with the company it keeps."""


def make_embedder(settings: Settings) -> Embedder:
    """Loads and contacts nothing until it is used."""
    if settings.embedding_model.startswith(_REMOTE_PREFIX):
        return RemoteEmbedder(settings)
    return OnnxEmbedder(settings.embedding_model)


def embed(
    embedder: Embedder,
    texts: Sequence[str],
    progress: Callable[[int], None] | None = None,
    *,
    together: bool = False,
) -> Vectors:
    rows: dict[int, Vectors] = {}
    plain = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
    for positions, vectors in embedder.batches(plain, together):
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        rows.update(zip(positions, vectors / np.where(lengths, lengths, 1), strict=True))
        if progress:
            progress(len(rows))
    return np.array([rows[at] for at in range(len(texts))], np.float32)


class OnnxEmbedder:
    """A sentence-transformers model with mean pooling, from a folder or the Hugging Face hub."""

    def __init__(self, model: str) -> None:
        self._model = model

    @cached_property
    def key(self) -> str:
        if not self._folder.is_dir():
            return key_of(self._model)
        with self._files()[1].open("rb") as weights:
            return key_of(hashlib.file_digest(weights, "sha256").hexdigest())

    def batches(self, texts: Sequence[str], together: bool) -> Iterator[Batch]:
        encode, session = _MODELS.get(self.key, self._load)
        inputs = {given.name for given in session.get_inputs()}
        tokens = [encode(text).ids for text in texts]

        def run(positions: Sequence[int]) -> Batch:
            ids = np.array([tokens[at] for at in positions], np.int64)
            feed = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            states = session.run(None, {name: feed[name] for name in inputs})[0]
            return positions, states.mean(axis=1) if states.ndim == 3 else states

        # An int8 model scales its activations by the whole batch, which is what shifts a vector.
        batches = _of_equal_length(tokens) if together else [[at] for at in range(len(texts))]
        if len(batches) == 1:
            yield run(batches[0])
            return
        with ThreadPoolExecutor(worker_count()) as pool:
            yield from pool.map(run, batches)

    @property
    def _folder(self) -> Path:
        return expanded(self._model)

    def _load(self) -> tuple[Encode, Any]:
        import onnxruntime

        tokenizer_file, weights = self._files()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It plans memory for each shape, and every text has its own.
        options.log_severity_level = 4
        try:
            encode = load_tokenizer(tokenizer_file, longest=MAX_TOKENS)
            session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library's errors have a narrower common base.
            raise LibraryError(
                f"The embedding model in {tokenizer_file.parent} is damaged. Delete it and fetch it again."
            ) from error
        return encode, session

    def _files(self) -> tuple[Path, Path]:
        if not self._folder.is_dir():
            return hub_files(self._model)
        weights = next((self._folder / name for name in _WEIGHTS if (self._folder / name).is_file()), None)
        if weights is None or not (self._folder / _TOKENIZER).is_file():
            raise LibraryError(
                f"{self._folder} holds no embedding model. It needs {_TOKENIZER} and model.onnx."
            )
        return self._folder / _TOKENIZER, weights


def _of_equal_length(tokens: Sequence[Sequence[int]]) -> list[list[int]]:
    """Batches that need no padding, and are small enough to stay in the processor's cache."""
    by_length = defaultdict(list)
    for at, ids in enumerate(tokens):
        by_length[len(ids)].append(at)
    batches = []
    for length, positions in sorted(by_length.items(), reverse=True):
        size = max(_BATCH_TOKENS // max(length, 1), 1)
        batches += [positions[start : start + size] for start in range(0, len(positions), size)]
    return batches


def _download(repository: str, name: str, revision: str | None) -> Path | None:
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    try:
        return downloaded(repository, name, revision)
    except LocalEntryNotFoundError:  # The hub was not reached.
        raise
    except EntryNotFoundError:
        return None


def hub_files(repository: str) -> tuple[Path, Path]:
    revision = _REVISIONS.get(repository)
    remedy = "set CLAIRFIN_EMBEDDING_MODEL to a folder that holds an ONNX model."
    try:
        for fetch in (cached, _download):
            tokenizer = fetch(repository, _TOKENIZER, revision)
            found = (fetch(repository, name, revision) for name in _WEIGHTS)
            if tokenizer and (weights := next(filter(None, found), None)):
                return tokenizer, weights
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        raise LibraryError(
            f"The embedding model {repository} could not be downloaded ({type(error).__name__}). "
            f"Check its name and the network, or {remedy}"
        ) from error
    raise LibraryError(f"{repository} has no ONNX embedding model. Name one that has, or {remedy}")


class RemoteEmbedder:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._model = settings.embedding_model.removeprefix(_REMOTE_PREFIX)
        self.key = key_of(settings.embedding_model, named_url(settings))

    def batches(self, texts: Sequence[str], together: bool) -> Iterator[Batch]:
        for start in range(0, len(texts), _REMOTE_BATCH):
            # Endpoints refuse an empty text.
            batch = [text or " " for text in texts[start : start + _REMOTE_BATCH]]
            rows = self._embedded(batch)
            if len(rows) != len(batch):
                raise self._failure(f"{len(rows)} vectors for {len(batch)} texts")
            yield range(start, start + len(batch)), np.array(rows, np.float32)

    def _embedded(self, batch: list[str], retries: int = 0) -> list[list[float]]:
        import openai

        try:
            return list(self._client.embed_documents(batch))
        except (openai.OpenAIError, ValueError, TypeError, AttributeError) as error:
            fault = error
        if is_past_a_minutes_quota(fault) and (half := len(batch) // 2):
            return self._embedded(batch[:half]) + self._embedded(batch[half:])
        unreachable = isinstance(fault, openai.APIConnectionError)
        wait = wait_for(fault, _FIRST_WAIT_SECONDS * 2.0**retries, unreachable=unreachable)
        if wait is not None and retries < RETRIES:
            time.sleep(wait)
            return self._embedded(batch, retries + 1)
        if isinstance(fault, openai.RateLimitError) or spent_quota(fault):
            raise LibraryError(spent_quota(fault) or _RATE_LIMITED)
        raise self._failure(type(fault).__name__)

    def _failure(self, cause: str) -> LibraryError:
        return LibraryError(
            f"The endpoint gave no embeddings from {self._model} ({cause}). "
            "Check OPENAI_BASE_URL, OPENAI_API_KEY and the model's name."
        )

    @cached_property
    def _client(self) -> Any:
        from langchain_openai import OpenAIEmbeddings

        return OpenAIEmbeddings(
            model=self._model,
            openai_api_type=None,  # Else it refuses to start where OPENAI_API_TYPE says Azure.
            check_embedding_ctx_length=False,  # Else it downloads a tokenizer from a third party.
            **Connection(self._settings).client_options(),
        )
