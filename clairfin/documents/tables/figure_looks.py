"""What the look of a table's figures says of their units, whatever its labels say."""

from collections import defaultdict
from collections.abc import Hashable
from decimal import Decimal

from clairfin.documents.tables.body_lines import Line
from clairfin.finance.figures import Figure
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import RATE_SCALES

LARGEST_PER_SHARE = 1000
_LARGEST_USUAL_RATE = 1000
_LARGE_SHARE = 0.3
"""With this share of larger figures, a column or a section does not hold rates."""
_LARGEST_RATIO = 100
_WHOLE_SHARE = 0.75
WHOLE_TABLE = None


class Looks:
    def __init__(self, lines: list[Line]) -> None:
        placed = [
            (line, entry.first, entry.figure) for line in lines for entry in line.values if entry.figure
        ]
        self.figures = [figure for *_, figure in placed]
        self.amounts = [figure for figure in self.figures if figure.unit.scale not in RATE_SCALES]
        self._cents_stand_out = 3 * sum(decimals_of(f.value) < 2 for f in self.amounts) >= len(self.amounts)
        self._mostly_whole = sum(not decimals_of(f.value) for f in self.amounts) >= _WHOLE_SHARE * len(
            self.amounts
        )
        signed = [(line, column, figure) for line, column, figure in placed if figure.unit.currency]
        self.signed_columns = {column for _, column, _ in signed}
        self.priced_sections = {(line.path[:-1], c) for line, c, f in signed if decimals_of(f.value) < 2}
        self._signs: dict[int | None, set[str]] = defaultdict(set)
        for _, column, figure in signed:
            self._signs[column].add(figure.unit.currency)
            if not self.is_price(figure):
                self._signs[WHOLE_TABLE].add(figure.unit.currency)
        self.largest: dict[int, Decimal] = defaultdict(Decimal)
        """By column."""
        sizes: dict[Hashable, list[bool]] = defaultdict(list)
        for line, column, figure in placed:
            self.largest[column] = max(self.largest[column], abs(figure.value))
            large = figure.unit.scale not in RATE_SCALES and abs(figure.value) >= _LARGEST_USUAL_RATE
            for group in (WHOLE_TABLE, column, line.path[:-1]):
                sizes[group].append(large)
        self._unlike_rates = {g for g, seen in sizes.items() if sum(seen) >= _LARGE_SHARE * len(seen)}

    def sign_of(self, column: int) -> str:
        """The one currency printed in a column, or else in the table. A price's stays in its column."""
        signs = self._signs.get(column) or self._signs[WHOLE_TABLE]
        return next(iter(signs)) if len(signs) == 1 else ""

    def may_hold_rates(self, group: int | tuple[str, ...] | None) -> bool:
        """Of a column, a section or the whole table. A header's "%" may have strayed from its neighbour."""
        return group not in self._unlike_rates

    def closes_at_a_hundred(self, column: int) -> bool:
        return self.largest[column] == _LARGEST_RATIO and column not in self.signed_columns

    def is_price(self, figure: Figure) -> bool:
        """Whether it has cents where the table's amounts have none."""
        return (
            self._cents_stand_out and decimals_of(figure.value) >= 2 and abs(figure.value) < LARGEST_PER_SHARE
        )

    def is_ratio(self, line: Line) -> bool:
        """Whether a row is of small fractions that add up to nothing, among amounts that are whole."""
        figures = [entry.figure for entry in line.values if entry.figure]
        return (
            self._mostly_whole
            and not line.summed
            and all(
                decimals_of(f.value) and abs(f.value) < _LARGEST_RATIO and not f.unit.currency
                for f in figures
            )
        )
