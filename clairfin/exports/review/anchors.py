"""Finds the characters of each checked figure in the text of a Word document."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from clairfin.exports.review.letters import Shown
from clairfin.state.verification import CheckResult, StatementResult

Span = list[int]
"""Places in the document's text. It is empty for words that are not in its body."""

_GOES_ON = re.compile(r"(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d")
_FIELD_EDGE = re.compile(r"[\t\n]|  ")


def spans_of(statements: Sequence[StatementResult], shown: Shown) -> list[list[Span]]:
    """One for each check of each statement. No two statements share a character.

    Sentences come in the document's order, and so do cells, so words that occur twice are found in turn.
    """
    finder = _Finder(shown)
    # The longest come first, since one sentence may end with all the words of another.
    order = sorted(range(len(statements)), key=lambda at: -len(statements[at].text))
    found = {at: finder.whole(statements[at]) for at in order}
    cells = [at for at, each in enumerate(statements) if not found[at] and _figure_of_cell(each)]
    spans = finder.in_turn([_figure_of_cell(statements[at]) for at in cells])
    found |= {cells[number]: [span] for number, span in spans.items()}
    return [found[at] or finder.piecemeal(statement) for at, statement in enumerate(statements)]


def _figure_of_cell(statement: StatementResult) -> str:
    """A cell's statement is its labels, and then its text."""
    text, checks = statement.text, statement.checks
    ends_it = len(checks) == 1 and checks[0].start and checks[0].end == len(text)
    return _bare(text[checks[0].start :]) if ends_it else ""


def _bare(text: str) -> str:
    return "".join(text.split())


def _alike(one: str, other: str) -> int:
    """How many characters both start with."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(other))


class _Finder:
    """It ignores spaces, which reading changes."""

    def __init__(self, shown: Shown) -> None:
        self._text, self._places = shown.text, list(shown.letters)
        self._bare = "".join(shown.text[at] for at in self._places)
        self._taken: set[int] = set()

    def whole(self, statement: StatementResult) -> list[Span]:
        text = statement.text
        start = next(self._free(_bare(text)), None)
        if start is None:
            return []
        own = self._take(start, _bare(text))
        return [
            own[len(_bare(text[: each.start])) : len(_bare(text[: each.end]))] for each in statement.checks
        ]

    def in_turn(self, figures: list[str]) -> dict[int, Span]:
        """Lines up the cells' figures with those that stand apart in the document, as a diff would."""
        printed = sorted((at, each) for each in {*figures} for at in self._free(each) if self._is_apart(at))
        diff = SequenceMatcher(None, figures, [figure for _, figure in printed], autojunk=False)
        return {
            cell + step: self._take(*printed[first + step])
            for cell, first, length in diff.get_matching_blocks()
            for step in range(length)
        }

    def piecemeal(self, statement: StatementResult) -> list[Span]:
        """For a cell with words, or a sentence that reading added a list's number or a note's mark to."""
        found = [self._likeliest(statement.text, check) for check in statement.checks]
        return [self._take(*each) if each else [] for each in found]

    def _likeliest(self, text: str, check: CheckResult) -> tuple[int, str] | None:
        """The place with most of the statement's own characters on either side."""
        before, own, after = map(
            _bare, (text[: check.start], text[check.start : check.end], text[check.end :])
        )

        def fit(start: int) -> int:
            ahead, end = self._bare[max(start - len(before), 0) : start], start + len(own)
            return _alike(before[::-1], ahead[::-1]) + _alike(after, self._bare[end : end + len(after)])

        best = max(self._free(own), key=fit, default=None)
        return None if best is None else (best, own)

    def _free(self, words: str) -> Iterator[int]:
        """Each place where they stand, other than as a part of a longer word or number."""
        for found in re.finditer(f"(?={re.escape(words)})", self._bare) if words else ():
            span = self._places[found.start() : found.start() + len(words)]
            partial = any(_GOES_ON.match(self._text, at) for at in (span[0], span[-1] + 1))
            if not partial and self._taken.isdisjoint(span):
                yield found.start()

    def _take(self, start: int, words: str) -> Span:
        span = self._places[start : start + len(words)]
        self._taken.update(span)
        return span

    def _is_apart(self, start: int) -> bool:
        """Whether it starts a cell, or follows the tab or the spaces that lead to a column."""
        gap = self._text[self._places[start - 1] : self._places[start]] if start else "\n"
        return bool(_FIELD_EDGE.search(gap))
