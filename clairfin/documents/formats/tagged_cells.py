"""A cell takes its concept, unit and dates from its inline XBRL tag. Its value stays as printed."""

import re
from collections.abc import Mapping
from dataclasses import replace

from clairfin.documents.formats.xbrl import Tag
from clairfin.documents.model import Cell, Table
from clairfin.documents.tables.phrases import is_period, names_year
from clairfin.finance.figures import parse_figure
from clairfin.finance.periods import Period
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, Unit

_OPENING = re.compile(r"\b(?:beginning|opening|start)\b", re.IGNORECASE)


def with_tags(table: Table, tags: Mapping[str, Tag]) -> Table:
    """`tags` are by their cells' locators."""
    cells = (_tagged(cell, tags.get(cell.place.locator or "")) for cell in table.cells)
    return replace(table, cells=tuple(cells)) if tags else table


def _tagged(cell: Cell, tag: Tag | None) -> Cell:
    if tag is None or cell.value is None or abs(cell.value) != tag.size:
        return cell
    printed = parse_figure(cell.text)
    if printed and printed.unit.scale and SCALE_FACTORS[printed.unit.scale] != SCALE_FACTORS[tag.unit.scale]:
        return cell  # Filers make mistakes, and a cell that prints "5%" is no 500%.
    return replace(
        cell,
        concept=tag.concept,
        amount="exact" if tag.unit.currency else "",
        unit=_unit(cell.unit, tag.unit),
        period=_period(cell, tag.period),
    )


def _unit(read: Unit, tagged: Unit) -> Unit:
    """Tags do not tell points from percentages, and only the page names measures other than shares."""
    if tagged.scale in RATE_SCALES and read.scale in RATE_SCALES:
        return read if SCALE_FACTORS[read.scale] == SCALE_FACTORS[tagged.scale] else tagged
    fits = read.measure not in ("shares", "per share") and read.measure.startswith("per ") == bool(
        tagged.currency
    )
    return replace(tagged, measure=read.measure) if fits and not tagged.measure else tagged


def _period(cell: Cell, tagged: Period | None) -> Period | None:
    """An opening balance is tagged with the day before, and an amount that falls due with the report's date.

    People ask for both by the period on the page, and the tag's would give them the next column's figure.
    """
    read, label = cell.period, "".join(cell.row[-1:])
    if tagged and tagged.months == 0 and read and read.year:
        falls_due = read.day is None and is_period(label) and not any(map(names_year, cell.column))
        if falls_due or read.day == 1 != tagged.day or _OPENING.search(label):
            return read
    return tagged or read
