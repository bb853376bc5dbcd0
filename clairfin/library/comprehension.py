"""What two published models make of a text: how well it fits a question, and which words answer it."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clairfin.library.cache import Cache
from clairfin.library.pretrained import Pretrained

RELEVANCE = ("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
EXTRACTION = ("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf")
QUESTION_TOKENS, TEXT_TOKENS, LONGEST_TEXT = 64, 256, 2000
LONGEST_ANSWER = 50
"""In words."""
PAIRS_REMEMBERED = 4096
UNREAD = -30.0
"""The log odds of words that lie past what the model takes in."""
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Pointing:
    """For each word of a text, the log odds that the answer starts there, and that it ends there."""

    words: NDArray[np.int32]
    """Each word's start and end in the text."""
    starts: NDArray[np.float32]
    ends: NDArray[np.float32]

    def best(self, start: int = 0, end: int = LONGEST_TEXT) -> tuple[float, int, int]:
        """The likeliest answer within these offsets: its log odds against "no answer", and its offsets."""
        inside = np.flatnonzero((self.words[:, 1] > start) & (self.words[:, 0] < end))
        if not inside.size:
            return UNREAD, start, start
        odds = self._odds()[np.ix_(inside, inside)]
        first, last = np.unravel_index(odds.argmax(), odds.shape)
        return float(odds.max()), int(self.words[inside[first], 0]), int(self.words[inside[last], 1])

    def share_within(self, start: int, end: int) -> float:
        """Of the probability of all answers, that of those which lie within these offsets."""
        inside = (self.words[:, 1] > start) & (self.words[:, 0] < end)
        return self._share(inside, inside)

    def share_around(self, offset: int) -> float:
        """Of the probability of all answers, that of those which take in the word at this offset."""
        return self._share(self.words[:, 0] <= offset, self.words[:, 1] > offset)

    def _share(self, firsts: NDArray[np.bool_], lasts: NDArray[np.bool_]) -> float:
        odds = self._odds()
        chances = np.exp(odds - odds.max(initial=UNREAD))
        return float(chances[np.ix_(firsts, lasts)].sum() / max(chances.sum(), 1e-9))

    def _odds(self) -> NDArray[np.float32]:
        lengths = np.arange(len(self.ends)) - np.arange(len(self.starts))[:, None]
        possible = (lengths >= 0) & (lengths < LONGEST_ANSWER)
        return np.where(possible, self.starts[:, None] + self.ends, np.float32(2 * UNREAD))


class Comprehension:
    """Loads nothing until it is used."""

    def __init__(self, folder: Path | None) -> None:
        self._relevance, self._extraction = Pretrained(*RELEVANCE, folder), Pretrained(*EXTRACTION, folder)
        self._scores, self._pointings = Cache[float](PAIRS_REMEMBERED), Cache[Pointing](PAIRS_REMEMBERED)
        self._fetched = False

    def fetch(self) -> None:
        """Called for any question, so that only a user's first one needs the network."""
        if not self._fetched:
            self._relevance.files()
            self._extraction.files()
            self._fetched = True

    def relevance(self, question: str, text: str) -> float:
        """In log odds."""

        def score() -> float:
            model = self._relevance
            asked, said = _fitted(question, QUESTION_TOKENS, model)[0], _fitted(text, TEXT_TOKENS, model)[0]
            return float(model.logits(asked, said)[0, 0])

        return self._scores.get((question, text), score)

    def pointing(self, question: str, text: str) -> Pointing:
        return self._pointings.get((question, text), lambda: self._pointed(question, text))

    def _pointed(self, question: str, text: str) -> Pointing:
        model = self._extraction
        said, sizes = _fitted(text, TEXT_TOKENS, model)
        logits = model.logits(_fitted(question, QUESTION_TOKENS, model)[0].lstrip(), said)
        # The first token stands for "no answer", and one closing token follows the text's.
        own = logits[len(logits) - 1 - sum(sizes) : -1] - logits[0]
        by_word = np.maximum.reduceat(own, np.cumsum(sizes) - sizes) if sizes else own
        words = [word.span() for word in _WORD.finditer(text[:LONGEST_TEXT])][: len(sizes)]
        return Pointing(np.array(words, np.int32).reshape(-1, 2), *by_word.T)


def _fitted(text: str, room: int, model: Pretrained) -> tuple[str, list[int]]:
    """As many words as there is room for, each after a space, and the number of tokens in each."""
    words, sizes = list[str](), list[int]()
    for word in _WORD.findall(text[:LONGEST_TEXT].encode(errors="replace").decode()):
        size = len(model.tokens(f" {word}"))
        if (room := room - size) < 0:
            break
        words.append(f" {word}")
        sizes.append(size)
    return "".join(words), sizes
