"""A grid as CSV, with five columns for each document."""

import csv
import io

from clairfin.exports.grid import Grid, GridCell
from clairfin.exports.reading import inert
from clairfin.exports.views import place_of

DETAILS = ("unit", "period end", "source", "note")


def grid_csv(grid: Grid) -> bytes:
    header = [title for name in grid.documents for title in (name, *(f"{name}: {d}" for d in DETAILS))]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, ["Question", *header, "Flags"]))
    for row in grid.rows:
        fields = [field for cell in row.cells for field in _fields(cell)]
        writer.writerow([inert(row.question), *fields, "; ".join(row.flags)])
    # The byte order mark makes Excel read the file as UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _fields(cell: GridCell) -> list[str]:
    value = f"{cell.quantity.value:f}" if cell.quantity else inert(cell.text)
    places = "; ".join(dict.fromkeys(map(place_of, cell.citations)))
    return [value, *map(inert, (cell.unit, str(cell.period_end or ""), places, cell.note))]
