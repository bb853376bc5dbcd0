"""Which rows and columns of a sheet are shown, and how far each cell reaches."""

from bisect import bisect_left, bisect_right

from clairfin.documents.formats.office.elements import is_true
from clairfin.documents.formats.workbook.book import LAST_COLUMN, Area, Sheet, area_of

_LOWEST_POINTS = 2
_NARROWEST_LETTERS = 0.3


class Axis:
    """The rows or the columns. A collapsed group and a filter both mark theirs as hidden."""

    def __init__(self, hidden: set[int]) -> None:
        self._sorted = sorted(hidden)

    def position(self, number: int) -> int:
        """With the hidden ones closed up. One of those has the position of the next that is shown."""
        return number - bisect_left(self._sorted, number)

    def shown(self, first: int, last: int) -> int:
        return last - first + 1 - (bisect_right(self._sorted, last) - bisect_left(self._sorted, first))


class Layout:
    def __init__(self, sheet: Sheet) -> None:
        self.rows, self.columns = Axis(_hidden_rows(sheet)), Axis(_hidden_columns(sheet))
        merges = [area_of(one.get("ref")) for one in sheet.root.iterfind("{*}mergeCells/*")]
        self.merges: dict[tuple[int, int], Area] = {(area.top, area.left): area for area in merges}
        self.covered = {at for area in merges for at in sheet.within(area) if at != (area.top, area.left)}


def _hidden_rows(sheet: Sheet) -> set[int]:
    """The sheet's `zeroHeight` hides only the rows that it does not list, and those hold nothing."""
    return {
        number
        for number, settings in sheet.row_settings.items()
        if is_true(settings.get("hidden")) or float(settings.get("ht") or _LOWEST_POINTS) < _LOWEST_POINTS
    }


def _hidden_columns(sheet: Sheet) -> set[int]:
    widths = [one.get("defaultColWidth") for one in sheet.root.iterfind("{*}sheetFormatPr")]
    # Some programs write a default width of 0 for "none", and then list no column.
    listed = sheet.root.findall("{*}cols/*")
    hidden = set(range(1, LAST_COLUMN + 1) if listed and any(map(_is_too_narrow, widths)) else ())
    for columns in listed:
        numbers = range(int(columns.get("min")), min(int(columns.get("max")), LAST_COLUMN) + 1)
        if is_true(columns.get("hidden")) or _is_too_narrow(columns.get("width")):
            hidden.update(numbers)
        else:
            hidden.difference_update(numbers)
    return hidden


def _is_too_narrow(width: str | None) -> bool:
    return float(width or _NARROWEST_LETTERS) < _NARROWEST_LETTERS
