"""The cells that a Word table shows, with their merges and their shading."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from clairfin.documents.formats.named_figures import is_amount
from clairfin.documents.formats.office.blocks import Block, Paragraph
from clairfin.documents.formats.office.elements import Element, name_of
from clairfin.documents.formats.office.table_cells import MAX_SPAN, TableCell, cell_blocks, cell_of
from clairfin.documents.formats.word.styles import Setting, Styles, properties_of, shading
from clairfin.documents.formats.word.wordml import OFF, TWIPS, children, find, is_on, points, value

_THINNEST_ROW = 2
"""In points. A row that is held to this height shows none of its text."""
_LOOK_BITS = {"firstRow": 5, "lastRow": 6, "firstColumn": 7, "lastColumn": 8, "noHBand": 9, "noVBand": 10}
_USUAL_LOOK = "04A0"
_CORNERS = {
    "nwCell": {"firstRow", "firstCol"},
    "neCell": {"firstRow", "lastCol"},
    "swCell": {"lastRow", "firstCol"},
    "seCell": {"lastRow", "lastCol"},
}

ReadCell = Callable[[Element, Setting], list[Block]]


def table_blocks(table: Element, setting: Setting, styles: Styles, read: ReadCell) -> list[Block]:
    rows: list[Element] = []
    omissions = []
    for row in children(table, "tr"):
        if omission := _omission(row):
            omissions.append((omission, len(rows)))
        else:
            rows.append(row)
    return cell_blocks(list(_cells(table, rows, setting, styles, read)), omissions)


def with_tables_joined(elements: list[Element]) -> list[Element]:
    """A table with no header goes on from one of its width above, if only space or a new page parts them."""
    joined: list[Element] = []
    last = None
    for element in elements:
        if last is not None and _width(last) == _width(element) > 0 and _starts_with_amounts(element):
            last.extend(list(children(element, "tr")))
            continue
        joined.append(element)
        if name_of(element) == "tbl":
            last = element
        elif last is not None and "".join(element.itertext()).strip():
            last = None
    return joined


def _width(element: Element) -> int:
    """Of a table's first row, in columns."""
    row = next(children(element, "tr"), ())
    return sum(_span(cell, "tcPr/gridSpan", 1) for cell in children(row, "tc"))


def _starts_with_amounts(table: Element) -> bool:
    return any(is_amount("".join(cell.itertext())) for cell in children(next(children(table, "tr")), "tc"))


def _omission(row: Element) -> str:
    if find(row, "trPr/del") is not None:
        return "Tracked deletions"
    height = points(value(row, "trPr/trHeight"), TWIPS)
    squashed = value(row, "trPr/trHeight", "hRule") == "exact" and 0 < height <= _THINNEST_ROW
    worded = (squashed or is_on(row, "trPr/hidden")) and "".join(row.itertext()).strip()
    return "Hidden rows" if worded else ""


def _cells(
    table: Element, rows: list[Element], setting: Setting, styles: Styles, read: ReadCell
) -> Iterator[TableCell]:
    """A cell that continues a merge is not shown, whatever it holds: the cell that began it is."""
    style, look = value(table, "tblPr/tblStyle"), _look(find(table, "tblPr/tblLook"))
    above: dict[int, TableCell] = {}
    for number, row in enumerate(rows):
        column, elements = _span(row, "trPr/gridBefore", 0), list(children(row, "tc"))
        merging: dict[int, TableCell] = {}
        left = None
        for index, element in enumerate(elements):
            across = _span(element, "tcPr/gridSpan", 1)
            inner = Setting("", style, _regions(look, number, len(rows), index, len(elements)))
            holders = find(element, "tcPr"), find(row, "tblPrEx"), find(table, "tblPr")
            shaded = next((each for each in map(properties_of, holders) if "shd" in each), None)
            backdrop = shading(shaded or {}) or styles.cell_shading(inner) or setting.backdrop
            blocks = read(element, replace(inner, backdrop=backdrop))
            covered = "Text under merged cells"
            if _continues(element, "vMerge") and column in above:
                merging[column] = above[column]
                above[column].down += 1
            elif _continues(element, "hMerge") and left:
                left.across += across
            elif find(element, "tcPr/cellDel") is not None:
                covered = "Tracked deletions"
            else:
                covered, left = "", cell_of(number, column, across, blocks)
                merging |= {column: left} if find(element, "tcPr/vMerge") is not None else {}
                yield left
            if covered and "".join(element.itertext()).strip():
                yield cell_of(number, column, across, [Paragraph("", omissions=[covered])])
            column += across
        above = merging


def _span(element: Element, path: str, least: int) -> int:
    return min(max(int(value(element, path) or least), least), MAX_SPAN)


def _continues(cell: Element, merge: str) -> bool:
    return find(cell, f"tcPr/{merge}") is not None and value(cell, f"tcPr/{merge}") != "restart"


def _look(element: Element) -> set[str]:
    """Which parts of its style a table turns on: by name, or in older files as bits."""
    bits = int(value(element) or _USUAL_LOOK, 16)
    return {
        name
        for name, bit in _LOOK_BITS.items()
        if (value(element, attribute=name) or str(bits >> bit & 1)) not in OFF
    }


def _regions(look: set[str], row: int, rows: int, column: int, columns: int) -> tuple[str, ...]:
    applying = {
        "wholeTable": True,
        f"band{(column - ('firstColumn' in look)) % 2 + 1}Vert": "noVBand" not in look,
        f"band{(row - ('firstRow' in look)) % 2 + 1}Horz": "noHBand" not in look,
        "firstCol": "firstColumn" in look and column == 0,
        "lastCol": "lastColumn" in look and column == columns - 1,
        "firstRow": "firstRow" in look and row == 0,
        "lastRow": "lastRow" in look and row == rows - 1,
    }
    regions = [region for region, applies in applying.items() if applies]
    return (*regions, *(corner for corner, sides in _CORNERS.items() if sides.issubset(regions)))
