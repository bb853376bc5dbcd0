"""Prose cut at sentence ends into overlapping chunks, none of which leaves its page."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from clairfin.documents.model import Passage
from clairfin.documents.sentences import sentence_spans

CHUNK_CHARACTERS = 1000
OVERLAP_SENTENCES = 2
# A heading starts a new chunk, unless the one before would be shorter than this.
_SHORTEST_SECTION = 400
# A last sentence or two join the chunk before them rather than make one of their own.
_SHORTEST_TAIL = 200


class Sentence(NamedTuple):
    text: str
    passage: Passage


@dataclass(frozen=True, slots=True)
class Chunk:
    overlap: tuple[Sentence, ...]
    """The end of the chunk before it."""
    own: tuple[Sentence, ...]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.overlap + self.own)

    @property
    def passages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(sentence.passage.id for sentence in self.overlap + self.own))


def chunk_passages(passages: Sequence[Passage]) -> list[Chunk]:
    return [
        chunk
        for _, page in groupby(passages, key=lambda passage: passage.place.page)
        for section in _sections(list(page))
        for chunk in _chunks(section)
    ]


def _sections(passages: Sequence[Passage]) -> Iterator[list[Sentence]]:
    section: list[Sentence] = []
    for passage in passages:
        opens = passage.kind == "heading" and section and section[-1].passage.kind != "heading"
        if opens and _length(section) >= _SHORTEST_SECTION:
            yield section
            section = []
        for start, end in sentence_spans(passage.text):
            text = passage.text[start:end]
            pieces = textwrap.wrap(text, CHUNK_CHARACTERS) if len(text) > CHUNK_CHARACTERS else [text]
            section += [Sentence(piece, passage) for piece in pieces]
    if section:
        yield section


def _chunks(sentences: Sequence[Sentence]) -> Iterator[Chunk]:
    overlap: list[Sentence] = []
    own: list[Sentence] = []
    left = _length(sentences)
    for sentence in sentences:
        # Judged by its middle, so that chunks fall either side of the target.
        full = _length(overlap + own) + len(sentence.text) // 2 > CHUNK_CHARACTERS
        if own and full and left >= _SHORTEST_TAIL:
            yield Chunk(tuple(overlap), tuple(own))
            overlap, own = own[-OVERLAP_SENTENCES:], []
            while _length(overlap) > CHUNK_CHARACTERS // 2:
                overlap.pop(0)
        own.append(sentence)
        left -= len(sentence.text) + 1
    yield Chunk(tuple(overlap), tuple(own))


def _length(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text) + 1 for sentence in sentences)
