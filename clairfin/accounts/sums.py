"""Discovers which rows of a statement add up to which, and with what signs."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import prod
from typing import Literal, NamedTuple

from clairfin.accounts.sheets import SheetRow

Sign = Literal[1, -1]
Terms = tuple[tuple[int, Sign], ...]
"""Rows by their index."""

MOST_PARTS, MOST_SIGNED, SUBTOTALS_RECALLED = 60, 9, 6
TELLING = 300
"""The odds against a sum holding by chance, for each way of adding that was tried."""
TELLING_FOR_A_TOTAL = 3
"""The same, where the row is already taken for a total."""
SIGNS: tuple[Sign, Sign] = (1, -1)


class _Amounts(NamedTuple):
    values: list[float]
    steps: list[float]
    """Zero where the row prints nothing."""


def leeway(step: float, terms: int) -> float:
    """Each figure, and their total, may have been rounded by half of its last digit."""
    return step * (terms + 1) / 2


class Sums:
    def __init__(self, rows: Sequence[SheetRow]) -> None:
        self._rows = rows
        self._amounts = [
            _Amounts(list(map(float, row.values)), [float(each.step) if each else 0 for each in row.figures])
            for row in rows
        ]
        self.parts: dict[int, Terms] = {}
        """A subtotal's terms hold in at least half of its columns."""
        self._find()
        self.total_of = {
            part: (total, sign) for total, terms in reversed(self.parts.items()) for part, sign in terms
        }
        """The first subtotal that each row goes into."""

    def gap(self, total: int, terms: Terms, column: int) -> float:
        added = sum(sign * self._amounts[at].values[column] for at, sign in terms)
        return self._amounts[total].values[column] - added

    def holds(self, total: int, terms: Terms, column: int) -> bool:
        step = max(self._amounts[at].steps[column] for at in (total, *(at for at, _ in terms)))
        return abs(self.gap(total, terms, column)) <= leeway(step, len(terms))

    def ties(self, row: int, column: int) -> bool:
        """Whether it is the total, or a term, of a sum that holds."""
        totals = (total for total, terms in self.parts.items() if row == total or row in dict(terms))
        return any(self.holds(total, self.parts[total], column) for total in totals)

    def proves(self, total: int, terms: Terms, tried: int = 1) -> bool:
        """Whether it holds in at least half of the columns, and not by chance."""
        values, steps = self._amounts[total]
        printed = [at for at, value in enumerate(values) if value]
        holding = [at for at in printed if self.holds(total, terms, at)]
        if not holding or 2 * len(holding) < len(printed):
            return False
        odds = prod(abs(values[at]) / max(steps[at], 4 * abs(self.gap(total, terms, at))) for at in holding)
        is_plain = len(holding) == len(printed) and (self._rows[total].total or not self._rows[total].label)
        return odds >= tried * (TELLING_FOR_A_TOTAL if is_plain else TELLING * len(terms))

    def above(self, row: int) -> Iterator[tuple[int, int]]:
        """Each subtotal that a row goes into, nearest first, with the sign that it has there."""
        sign = 1
        while row in self.total_of:
            row, own = self.total_of[row]
            sign *= own
            yield row, sign

    def _find(self) -> None:
        """A subtotal stands in for its terms from then on."""
        open_rows, under = list[int](), set[int]()
        for at, row in enumerate(self._rows):
            if not row.is_an_amount or at in under:
                continue
            if terms := not self._is_a_term(at, open_rows) and self._best(at, open_rows):
                self.parts[at] = terms
                open_rows = [each for each in open_rows if each not in dict(terms)]
            elif beneath := self._beneath(at):
                under.update(beneath[1])
                if beneath[0]:
                    self.parts[at] = beneath[0]
            open_rows.append(at)

    def _is_a_term(self, row: int, open_rows: list[int]) -> bool:
        """Retained earnings are the assets less every other claim, and yet are no subtotal."""
        total = next((at for at in range(row, len(self._rows)) if self._rows[at].total), row)
        runs = (
            (*open_rows[-count:], *range(row, total))
            for count in range(1, min(len(open_rows), MOST_SIGNED) + 1)
        )
        return total > row and any(self.proves(total, tuple((at, 1) for at in run), 2) for run in runs)

    def _best(self, total: int, open_rows: list[int]) -> Terms:
        """The plainest way that holds in every column, or else the plainest that holds in some."""
        columns, best = range(len(self._rows[total].figures)), tuple[tuple[int, Sign], ...]()
        for terms, tried in self._ways(total, open_rows):
            if self.proves(total, terms, tried):
                if all(self.holds(total, terms, at) for at in columns if self._rows[total].figures[at]):
                    return terms
                best = best or terms
        return best

    def _beneath(self, head: int) -> tuple[Terms, list[int]] | None:
        """The terms of a total that stands over them, and the rows that only break it down."""
        rows, path, inside = self._rows, self._rows[head].path, list[int]()
        for at in range(head + 1, len(rows)):
            is_within = rows[at].path[: len(path)] == path and len(rows[at].path) > len(path) > 0
            if not (is_within or rows[at].label.lower().startswith(("of which", "thereof"))):
                break
            inside.append(at)
        depth = min((len(rows[at].path) for at in inside), default=0)
        terms: Terms = tuple((at, 1) for at in inside if len(rows[at].path) == depth)
        if terms[1:] and self.proves(head, terms):
            return terms, inside
        memos = [at for at in inside if rows[at].label.lower().startswith(("of which", "thereof"))]
        return ((), memos) if memos else None

    def _ways(self, total: int, open_rows: list[int]) -> Iterator[tuple[Terms, int]]:
        """Plainest first, each with the number of ways that are as plain."""
        runs = [open_rows[-count:] for count in range(1, min(len(open_rows), MOST_PARTS) + 1)]
        # One row is a total's only term where it is called a total. Otherwise the two merely agree.
        for run in runs[0 if self._rows[total].total or not self._rows[total].label else 1 :]:
            yield tuple((at, 1) for at in run), 1
        for first, *rest in runs[1:MOST_SIGNED]:
            yield ((first, 1), *((at, -1) for at in rest)), 1
        for run in runs[:MOST_SIGNED]:
            yield from self._signed(total, run)
        # A row that breaks another down may stand among the terms.
        for run in runs[2:] if self._rows[total].total else ():
            yield from ((tuple((at, 1) for at in run if at != left), len(run)) for left in run[1:])
        recalled = sorted({*list(self.parts)[-SUBTOTALS_RECALLED:], *open_rows[-2:]})
        for count in (2, 3) if self._rows[total].total else ():
            for some in combinations(recalled, count):
                yield from self._signed(total, some)

    def _signed(self, total: int, run: Sequence[int]) -> Iterator[tuple[Terms, int]]:
        """Those signs that make the run come near the total in its largest column."""
        values, steps = self._amounts[total]
        column = max(range(len(values)), key=lambda at: abs(values[at]))
        sizes = [self._amounts[at].values[column] for at in run]
        if not values[column] or sum(map(abs, sizes)) + leeway(steps[column], len(run)) < abs(values[column]):
            return
        sums = [0.0]
        for size in sizes:
            sums = [added + each for added in sums for each in (size, -size)]
        for signs, added in zip(product(SIGNS, repeat=len(run)), sums, strict=True):
            if abs(added - values[column]) <= leeway(steps[column], len(run)):
                yield tuple(zip(run, signs, strict=True)), len(sums)
