"""A grid as CSV, with several columns for each of its own."""

import csv
import io

from clairfin.exports.grid_contents import GridCell, GridContents
from clairfin.exports.read_records import inert
from clairfin.exports.views import place_of

DETAILS = ("unit", "period end", "source", "note", "risk", "review")


def grid_csv(grid: GridContents) -> bytes:
    header = [title for name in grid.columns for title in (name, *(f"{name}: {d}" for d in DETAILS))]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, ["Question", *header, "Flags"]))
    for row in grid.rows:
        fields = [field for each in zip(row.cells, grid.columns, strict=True) for field in _fields(*each)]
        writer.writerow([inert(row.question), *fields, "; ".join(row.flags)])
    # The byte order mark makes Excel read the file as UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _fields(cell: GridCell, column: str) -> list[str]:
    value = f"{cell.quantity.value:f}" if cell.quantity else inert(cell.text)
    places = (
        place_of(each) if each.source == column else ", ".join(filter(None, (each.source, place_of(each))))
        for each in cell.citations
    )
    details = (cell.unit, str(cell.period_end or ""), "; ".join(dict.fromkeys(places)), cell.note)
    return [value, *map(inert, details), cell.signal.text if cell.signal else "", cell.reviewed]
