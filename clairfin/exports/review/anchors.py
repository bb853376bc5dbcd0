"""Finds the characters of each checked figure in the text of a Word document."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from clairfin.exports.review.letters import Shown, table_place
from clairfin.state.verification import CheckResult, StatementResult

Span = list[int]
"""Places in the document's text. It is empty for words that are not in its body."""

_WORD = re.compile(r"\w+")
_CELL = re.compile(r"row (\d+), column (\d+)")
_GOES_ON = re.compile(r"(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d")
_FIELD_ENDS = ("", "\t", "\n")


def spans_of(statements: Sequence[StatementResult], shown: Shown) -> list[list[Span]]:
    """One for each check of each statement. No two statements share a character.

    Where all else is equal they are in the document's order, so words that occur twice are found in turn.
    """
    finder = _Finder(shown)
    # The longest come first, since one sentence may end with all the words of another.
    order = sorted(range(len(statements)), key=lambda at: -len(statements[at].text))
    whole = {at: finder.whole(statements[at]) for at in order}
    return [whole[at] or finder.piecemeal(statement) for at, statement in enumerate(statements)]


def _bare(text: str) -> str:
    return "".join(text.split())


def _alike(one: str, other: str) -> int:
    """How many characters both start with."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(other))


class _Finder:
    """It ignores spaces, which reading changes."""

    def __init__(self, shown: Shown) -> None:
        self._shown, self._places = shown, list(shown.letters)
        self._bare = "".join(shown.text[at] for at in self._places)
        self._taken: set[int] = set()
        self._table_place = cache(table_place)

    def whole(self, statement: StatementResult) -> list[Span]:
        text = statement.text
        start = next(self._free(_bare(text)), None)
        if start is None:
            return []
        self._taken.update(self._places[start : start + len(_bare(text))])
        return [
            self._places[start + len(_bare(text[: check.start])) : start + len(_bare(text[: check.end]))]
            for check in statement.checks
        ]

    def piecemeal(self, statement: StatementResult) -> list[Span]:
        """For a cell, which is worded with its labels, or a sentence that reading added a mark to."""
        spans = [self._likeliest(statement, check) for check in statement.checks]
        self._taken.update(at for span in spans for at in span)
        return spans

    def _likeliest(self, statement: StatementResult, check: CheckResult) -> Span:
        text, cell = statement.text, _CELL.search(statement.place)
        before, own, after = map(
            _bare, (text[: check.start], text[check.start : check.end], text[check.end :])
        )
        words = set(_WORD.findall(f"{text[: check.start]} {text[check.end :]}"))

        def fit(start: int) -> tuple[bool, int, bool, int]:
            """Alone as a cell is, among the statement's words, at its row and column, with its neighbours."""
            end = start + len(own)
            first, last = self._places[start], self._places[end - 1]
            place = self._table_place(self._shown.letters[first].paragraph)
            around = place[2] if place else self._line(first)
            shared = len(words.intersection(_WORD.findall(around)))
            ahead = _alike(before[::-1], self._bare[max(start - len(before), 0) : start][::-1])
            behind = _alike(after, self._bare[end : end + len(after)])
            return (
                bool(shared) and not after and self._is_a_field(first, last),
                shared,
                bool(cell and place and place[:2] == (int(cell[1]), int(cell[2]))),
                0 if place and not after else ahead + behind,
            )

        fits = {start: fit(start) for start in self._free(own)}
        best = max(fits, key=fits.__getitem__, default=None)
        return [] if best is None or (words and not fits[best][1]) else self._places[best : best + len(own)]

    def _free(self, words: str) -> Iterator[int]:
        """Each place where they stand, other than as a part of a longer word or number."""
        for found in re.finditer(f"(?={re.escape(words)})", self._bare) if words else ():
            span = self._places[found.start() : found.start() + len(words)]
            partial = any(_GOES_ON.match(self._shown.text, at) for at in (span[0], span[-1] + 1))
            if not partial and self._taken.isdisjoint(span):
                yield found.start()

    def _line(self, at: int) -> str:
        text = self._shown.text
        return text[text.rfind("\n", 0, at) + 1 : text.find("\n", at)]

    def _is_a_field(self, first: int, last: int) -> bool:
        """Whether it has a cell, or the room between two tabs, to itself."""
        text = self._shown.text
        return (
            text[:first].rstrip(" ")[-1:] in _FIELD_ENDS and text[last + 1 :].lstrip(" ")[:1] in _FIELD_ENDS
        )
