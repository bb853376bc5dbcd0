"""Distils the embedding model into one small vector for each stem."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from clairfin.finance.terms import terms, words
from clairfin.library.embedders import OnnxEmbedder, embed, hub_files
from clairfin.settings import DEFAULT_EMBEDDING_MODEL
from training.data import Report, for_each
from training.glossary import frequent_words, tuned

DIMENSIONS = 128
FEWEST_PUBLISHERS = 3
"""A word that the model's own vocabulary lacks is kept if this many publishers print it."""
COMMON_WORDS = 22_000


def distil(reports: Sequence[Report], out: Path) -> None:
    printed = Counter(word for _, word in set(for_each(_words_of, reports)))
    pieces = json.loads(hub_files(DEFAULT_EMBEDDING_MODEL)[0].read_bytes())
    known = [piece for piece, id in pieces["model"]["vocab"].items() if id < COMMON_WORDS]
    often = [
        word
        for word, count in sorted(printed.items(), key=lambda each: (-each[1], each[0]))
        if count >= FEWEST_PUBLISHERS
    ]
    spellings: dict[str, str] = {}
    for word in (*often, *known, *frequent_words()):
        if word.isascii() and word.isalpha() and len(word) > 2 and len(stems := terms(word)) == 1:
            spellings.setdefault(stems[0], word)
    vectors = embed(OnnxEmbedder(DEFAULT_EMBEDDING_MODEL), list(spellings.values()), together=True)
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    reduced = tuned(reduced, list(spellings))
    reduced = np.round(63 * reduced / np.abs(reduced).max(axis=1, keepdims=True))
    np.savez_compressed(
        out,
        stems=np.frombuffer("\n".join(["", *spellings]).encode(), np.uint8),
        vectors=np.vstack([np.zeros(DIMENSIONS), reduced]).astype(np.int8),
    )


def _words_of(report: Report) -> list[tuple[str, str]]:
    shelf = report.shelf()
    document = shelf.document(shelf.entries[0].id)
    texts = [each.text for each in document.passages] + [
        label.text for t in document.tables for label in t.labels
    ]
    return [(report.publisher, word) for word in set(words(" ".join(texts)))]
