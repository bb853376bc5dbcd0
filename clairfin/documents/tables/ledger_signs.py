"""Figures marked CR or DR, as ledgers print them."""

import re
from dataclasses import replace

from clairfin.documents.tables.raw_grid import Grid
from clairfin.documents.tables.sheet import Entry, Row
from clairfin.finance.units import COUNTED_IN_CRORES, find_unit

_SIDE = re.compile(r"(?<=[\d\s])([CD])[Rr]\.?$")


def sign_by_side(rows: list[Row], grid: Grid) -> None:
    """One side marked among unmarked figures is the negative one. With both marked, a row's sizes stand.

    A row that changes sides has a credit as positive, as a result or a bank balance does.
    """
    sides = [[(entry, _side(entry)) for entry in row if entry.kind == "figure"] for row in rows]
    used = {side for row in sides for _, side in row}
    if "D" not in used and ("C" not in used or _means_crore(rows, grid)):
        return
    for row in sides:
        if {"C", "D"} <= used:
            negative = "D" if {"C", "D"} <= {side for _, side in row} else ""
        else:
            negative = max(used) if "" in used else ""
        for entry, side in row:
            if side and entry.figure:
                figure, unit = entry.figure, entry.figure.unit
                value = -abs(figure.value) if side == negative else figure.value
                entry.figure = replace(figure, value=value, unit=replace(unit, scale=""))


def _side(entry: Entry) -> str:
    found = None if entry.text[-1].isdecimal() else _SIDE.search(entry.text)
    return found[1] if found else ""


def _means_crore(rows: list[Row], grid: Grid) -> bool:
    texts = [entry.text for row in rows for entry in row]
    unit = find_unit(" ".join([*grid.above, *texts]))
    if unit and unit.currency:
        return unit.currency in COUNTED_IN_CRORES
    return not any(text.endswith("CR") for text in texts)
