"""How a report prints its amounts where it does give their scale, which shows what its silence means."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

from clairfin.documents.model import Cell, Table
from clairfin.documents.tables.figure_looks import LARGEST_PER_SHARE
from clairfin.documents.tables.label_subjects import column_side
from clairfin.documents.tables.phrases import TOTAL
from clairfin.documents.tables.stated_units import magnifies
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import SCALE_FACTORS

FEWEST_FOR_A_HABIT = 3
FEWEST_NAMESAKES = 2
LIKE_SIZE = 10
"""One item differs less than this between periods or segments, and far more between scales."""
CENTS = 2
_PRINTED_WITHOUT_CENTS = ("thousand", "million")
_NO_NAMES = ("other", "others")


class Habits:
    def __init__(self, tables: Sequence[Table]) -> None:
        self._sizes: dict[str, list[Decimal]] = defaultdict(list)
        self._scales: Counter[str] = Counter()
        self._in_headers = 0
        self._with_cents: set[str] = set()
        for table in tables:
            scaled = [cell for cell in table.cells if cell.amount and magnifies(cell.unit.scale)]
            self._scales.update(cell.unit.scale for cell in scaled[:1])
            self._in_headers += any(magnifies(column_side(c.column).unit.scale) for c in scaled[:1])
            self._with_cents.update(cell.unit.scale for cell in scaled[:1] if _are_small_change(scaled))
            for name, cell in _by_name(scaled).items():
                self._sizes[name].append(_size(cell, cell.unit.scale))

    def prints(self, scale: str) -> bool:
        """Whether tables that are in this scale usually say so."""
        return self._scales[scale] >= FEWEST_FOR_A_HABIT

    def is_silent(self) -> bool:
        """Whether no table states its scale, so that a table's silence about it means nothing."""
        return not self._scales

    def heads_whole_units(self, cell: Cell) -> bool:
        """A column headed "£" is in pounds, where others are headed "£000"."""
        return self._in_headers >= FEWEST_FOR_A_HABIT and bool(column_side(cell.column).unit.currency)

    def shows_prices(self, cells: Sequence[Cell], scale: str) -> bool:
        """Small figures with cents are prices, where the tables that state this scale print none."""
        unlike = self._scales[scale] and scale not in self._with_cents
        return scale in _PRINTED_WITHOUT_CENTS and bool(unlike) and _are_small_change(cells)

    def are_like_amounts(self, cells: Sequence[Cell], scale: str) -> bool:
        """Whether in this scale they are as large as the amounts in other tables' rows of the same names."""
        named = _by_name(cells)
        known = [(cell, self._sizes[name]) for name, cell in named.items() if name in self._sizes]
        alike = sum(
            any(size / LIKE_SIZE <= _size(cell, scale) <= size * LIKE_SIZE for size in sizes)
            for cell, sizes in known
        )
        return alike >= FEWEST_NAMESAKES and 2 * alike > len(known)


def _are_small_change(cells: Sequence[Cell]) -> bool:
    values = (cell.value for cell in cells if cell.value)
    return all(decimals_of(value) >= CENTS and abs(value) < LARGEST_PER_SHARE for value in values)


def _size(cell: Cell, scale: str) -> Decimal:
    return abs(cell.value or Decimal(0)) * SCALE_FACTORS[scale]


def _by_name(cells: Sequence[Cell]) -> dict[str, Cell]:
    """The first figure of each row whose label names an item, and not only a total or a year."""
    named = {cell.row[-1].lower(): cell for cell in reversed(cells) if cell.row and cell.value}
    return {
        name: cell
        for name, cell in named.items()
        if name not in _NO_NAMES and not TOTAL.fullmatch(name) and not any(map(str.isdigit, name))
    }
