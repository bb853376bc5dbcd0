"""One filing's statement as the cells of a spread, and which filing each period is taken from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from clairfin.accounts.items import ITEMS
from clairfin.accounts.model import Accounts, Reported, Row, StandardLine
from clairfin.accounts.spread_model import Measure, Money, SpreadCell, summed
from clairfin.accounts.spread_periods import Interval, interval_of
from clairfin.finance.quantities import decimals_of, in_units
from clairfin.finance.units import SCALE_FACTORS

CONDENSED_SHARE = 0.6
"""Of a full statement's figures."""


@dataclass(frozen=True)
class Printing:
    """One column of one filing's statement."""

    source: str
    interval: Interval
    rows: dict[int, SpreadCell]
    """By their place in the spread."""
    items: dict[str, SpreadCell]


class Filing:
    """Each printed figure is one cell, which the standard lines refer to."""

    def __init__(self, accounts: Accounts, money: Money) -> None:
        self.accounts, self._money = accounts, money
        self._filed, self._cells = accounts.period_end or date.min, dict[str, SpreadCell]()
        for statement in accounts.reported:
            for at in range(len(statement.columns)):
                for row in statement.rows:
                    self._cell(statement, row, at)

    def printings(self, statement: Reported, places: dict[int, int]) -> list[Printing]:
        """`places` gives each of its rows' place in the spread."""
        found = []
        for at, column in enumerate(statement.columns):
            rows = {places[n]: self._cell(statement, row, at) for n, row in enumerate(statement.rows)}
            items = {
                line.item: self._standard(line)
                for line in self.accounts.lines
                if ITEMS[line.item].kind == statement.kind
                and (line.period_start, line.period_end) == (column.period_start, column.period_end)
            }
            printed = {place: cell for place, cell in rows.items() if cell}
            found.append(Printing(statement.source, interval_of(statement, at), printed, items))
        return found

    def _standard(self, line: StandardLine) -> SpreadCell:
        for citation, sign in zip(line.citations, line.signs, strict=True):
            # A count of shares may be printed only in a note, whose scale the line has settled.
            value = in_units(citation.quantity) if line.signs[1:] and citation.quantity else sign * line.value
            self._cells.setdefault(citation.id, SpreadCell(value, ITEMS[line.item].unit, citation))
        terms = tuple((sign, self._cells[e.id]) for sign, e in zip(line.signs, line.citations, strict=True))
        return SpreadCell(line.value, ITEMS[line.item].unit, terms=terms, line=line, filed=self._filed)

    def _cell(self, statement: Reported, row: Row, at: int) -> SpreadCell | None:
        if not (figure := row.figures[at]):
            return None
        if figure.citation.id not in self._cells:
            cell = SpreadCell(figure.value, measure_of(row, statement), figure.citation, filed=self._filed)
            parts = ((term.sign, self._cell(statement, statement.rows[term.row], at)) for term in row.parts)
            terms = tuple((sign, part) for sign, part in parts if part)
            self._cells[figure.citation.id] = self._totalled(replace(cell, terms=terms)) if terms else cell
        return self._cells[figure.citation.id]

    def _totalled(self, total: SpreadCell) -> SpreadCell:
        """It stays the printed figure. Rounding is a term of its own, and any other gap leaves no formula."""
        added = summed(total.terms)
        if not (gap := total.value - added):
            return total
        note = f"Its rows add up to {self._money.worded(added, total.measure)}."
        if abs(gap) > sum(map(_leeway, (total, *(cell for _, cell in total.terms)))):
            return replace(total, terms=(), faulty=True, note=f"{note} This is the figure as printed.")
        return replace(total, plus=gap, note=f"{note} The formula's last term is the report's rounding.")


def measure_of(row: Row, statement: Reported) -> Measure:
    """A row that the statement's scale does not apply to counts as per share, and is shown unscaled."""
    if row.item:
        return ITEMS[row.item].unit
    for figure in filter(None, row.figures):
        if figure.value and (printed := figure.citation.quantity):
            unscaled = SCALE_FACTORS[statement.scale] > 1 and abs(figure.value) <= abs(printed.value)
            return "per share" if unscaled or printed.unit.measure == "per share" else "amount"
    return "amount"


def chosen(printings: Sequence[Printing]) -> Printing:
    """Of one period's, latest first. A column is taken whole, so that its subtotals still add up.

    A condensed statement that restates nothing does not displace the full one.
    """
    latest = printings[0]
    return max((each for each in printings if each is latest or _is_condensed(each, latest)), key=_size)


def _size(printing: Printing) -> int:
    return sum(bool(cell.value) for cell in printing.rows.values())


def _is_condensed(full: Printing, later: Printing) -> bool:
    """A much shorter statement has merged rows, so only its subtotals can be compared."""
    if _size(later) < CONDENSED_SHARE * _size(full):
        places = [at for at in later.rows if at in full.rows and full.rows[at].terms]
    else:
        places = [at for at, cell in later.rows.items() if cell.value]
    return bool(places) and all(
        at in full.rows and not _differ(full.rows[at], later.rows[at]) for at in places
    )


def with_history(cell: SpreadCell, others: Sequence[SpreadCell], money: Money) -> SpreadCell:
    """`others` are the same figure in the other filings."""
    differing = tuple(each for each in others if _differ(cell, each))
    notes = [cell.note] if cell.note else []
    for other in differing:
        own, cited = next(cell.citations()), next(other.citations())
        is_renamed = cited.row and cited.row[-1:] != own.row[-1:] and (other.citation or not other.terms[1:])
        name = f"“{cited.row[-1]}”" if is_renamed else "it"
        notes.append(f"In {cited.where}, {name} was {money.worded(other.value, other.measure)}.")
    restated = any(each.filed < cell.filed for each in differing)
    return replace(cell, earlier=differing, restated=restated, note=" ".join(notes))


def _differ(cell: SpreadCell, other: SpreadCell) -> bool:
    """A figure is not restated by being rounded to another scale, or printed with the other sign."""
    gap = cell.value - other.value if cell.line else abs(cell.value) - abs(other.value)
    return abs(gap) > max(_leeway(cell), _leeway(other))


def _leeway(cell: SpreadCell) -> Decimal:
    """Half of its last printed digit, or of each of its terms'."""
    if cell.citation is None:
        return max(_leeway(each) for _, each in cell.terms)
    printed = cell.citation.quantity
    if not (printed and printed.value):
        return Decimal(0)
    return abs(cell.value / printed.value).scaleb(-decimals_of(printed.value)) / 2
