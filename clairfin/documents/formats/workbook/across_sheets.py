"""What the rest of a workbook says of a sheet's tables: their unit, and whether they are a plan."""

import re
from dataclasses import replace
from itertools import groupby

from clairfin.documents.formats.flow import Text
from clairfin.documents.formats.regions import is_amount
from clairfin.documents.model import Chart
from clairfin.documents.tables.phrases import UNITS_HEAD, is_unit, status_named
from clairfin.documents.tables.raw_grid import Grid
from clairfin.documents.tables.stated_units import caption_unit, first_stated, magnifies
from clairfin.finance.quantities import unit_name

Items = list[Text | Grid | Chart]

_ACTUAL = re.compile(r"\bact(?:uals?)?\b|\dA$", re.IGNORECASE)


def in_context(sheets: dict[str, Items]) -> Items:
    """`sheets` has the items of each, by its name."""
    grids = {name: [one for one in items if isinstance(one, Grid)] for name, items in sheets.items()}
    note = _cover_unit([own for own in grids.values() if not any(is_amount(c) for g in own for c in g.cells)])
    found: Items = []
    for name, items in sheets.items():
        status = next(filter(None, map(status_named, re.findall("[A-Za-z]+", name))), None)
        others = [grid for other, own in grids.items() if other != name for grid in own] if status else []
        elsewhere = set().union(*map(_labels, others))
        for item in items:
            if isinstance(item, Grid):
                planned = status if status and _is_a_version(item, elsewhere) else "actual"
                item = replace(item, below=item.below or note, status=planned)
            found.append(item)
    return found


def _cover_unit(covers: list[list[Grid]]) -> tuple[str, ...]:
    """From rows such as "Units, Thousands" on a sheet that has no figures of its own."""
    rows = ([*row] for own in covers for grid in own for _, row in groupby(grid.cells, lambda c: c.row))
    pairs = ((row[0].text.rstrip(":"), row[1].text) for row in rows if len(row) == 2)
    units = [caption_unit(said) for head, said in pairs if UNITS_HEAD.fullmatch(head) and is_unit(said)]
    if len({unit.scale for unit in units if magnifies(unit.scale)}) != 1:
        return ()
    return (f"({unit_name(first_stated(units))})",)


def _labels(grid: Grid) -> set[str]:
    return {next(row).text for _, row in groupby(grid.cells, lambda cell: cell.row)}


def _is_a_version(grid: Grid, elsewhere: set[str]) -> bool:
    """A sheet named "Budget" may hold past figures too, unless another sheet has the same rows for those."""
    labels = _labels(grid)
    return 2 * len(labels & elsewhere) > len(labels) and not any(_ACTUAL.search(c.text) for c in grid.cells)
