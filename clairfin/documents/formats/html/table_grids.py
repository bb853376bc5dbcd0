"""An HTML table as a grid, with its spans, indents and footnote marks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from lxml.html import HtmlElement

from clairfin.documents.formats.footnote_marks import marks_apart
from clairfin.documents.formats.html.cell_figures import joined_figures
from clairfin.documents.formats.html.shown import Looks
from clairfin.documents.formats.stacked_cells import unstacked
from clairfin.documents.left_out import STRUCK, LeftOut
from clairfin.documents.model import Place
from clairfin.documents.tables.raw_grid import Grid, GridCell

_MAX_SPAN = 1000
"""Browsers stop there too."""
_BREAKS = frozenset({"p", "div", "li", "tr", "td", "th"})
_EMS = {"em": 1.0, "rem": 1.0, "pt": 0.1, "px": 0.075, "in": 7.2, "cm": 2.8, "mm": 0.28, "%": 0.3}
_LENGTH = r"(-?\d*\.?\d+)(r?em|pt|px|in|cm|mm|%)?"
_LEFT_OFFSET = re.compile(rf"(?:(?:padding|margin)-left|text-indent)\s*:\s*{_LENGTH}")
_FOUR_SIDES = re.compile(rf"(?:padding|margin)\s*:\s*(?:[^\s;]+\s+){{3}}{_LENGTH}")
_BOLD = re.compile(r"font(?:-weight)?\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_LINE_END, _BLOCK_EDGE = "\u2028", "\u2029"
_BREAK = re.compile(f"{_LINE_END}|{_BLOCK_EDGE}(?:[ \t\r\n]*{_BLOCK_EDGE})*")
_GROUP_ORDER = {"thead": -1, "tfoot": 1}
_SPACE_EMS = 0.25


def rows_of(table: HtmlElement) -> list[HtmlElement]:
    """As they are shown: the head on top and the foot at the bottom, wherever they are written."""
    order = {table.find(tag): position for tag, position in _GROUP_ORDER.items()}
    return sorted(_parts(table, ("tr",)), key=lambda row: order.get(row.getparent(), 0))


def cells_of(row: HtmlElement) -> list[HtmlElement]:
    return list(_parts(row, ("td", "th")))


def _parts(holder: HtmlElement, tags: tuple[str, ...]) -> Iterator[HtmlElement]:
    for child in holder:
        if child.tag in tags:
            yield child
        elif child.tag != "table":
            yield from _parts(child, tags)


def grid_of(
    table: HtmlElement, locator: str, looks: Looks, left_out: LeftOut
) -> tuple[Grid, dict[str, HtmlElement]]:
    """The grid, and the element of each of its cells by locator."""
    cells = []
    struck: list[tuple[int, range]] = []
    elements: dict[str, HtmlElement] = {}
    rows, collapsed = rows_of(table), _collapsed_columns(table, looks)
    for cell, row, column, down, across in _placed(rows):
        if not (cell.text or len(cell) or cell in looks):
            continue
        printed = "".join(_pieces(cell)) if len(cell) else (cell.text or "")
        if not printed.strip():
            if _was_struck(cell, looks):
                struck.append((row, range(column, column + across)))
            continue
        if collapsed and collapsed.issuperset(range(column, column + across)):
            left_out.add("Hidden columns", f"{locator}, column {column + 1}")
            continue
        where = f"{locator}, row {row + 1}, column {column + 1}"
        place, elements[where] = Place(locator=where), cell
        indent, bold = _indent(cell, printed), is_bold(cell)
        cells.append(GridCell(_in_lines(printed), row, column, place, down, across, indent, bold))
    header_rows = next((index for index, row in enumerate(rows) if not _is_header(row)), 0)
    captions = (" ".join(marks_apart(text)[0].split()) for text in _loose_texts(table))
    shown = joined_figures(unstacked(_not_struck(cells, struck, header_rows), header_rows))
    return Grid(
        tuple(shown), Place(locator=locator), header_rows or None, tuple(filter(None, captions))
    ), elements


def _was_struck(cell: HtmlElement, looks: Looks) -> bool:
    return cell in looks and any(looks[each].unseen == STRUCK for each in cell.iter() if each in looks)


def _not_struck(cells: list[GridCell], struck: list[tuple[int, range]], header_rows: int) -> list[GridCell]:
    """A label or a header that is struck out takes its figures along, or they would pass to its neighbour."""
    header = max(header_rows, 1)
    rows = {row for row, span in struck if row >= header and span.start == 0}
    columns = {column for row, span in struck if row == header - 1 and span.start for column in span}
    return [
        cell for cell in cells if cell.row not in rows and (cell.row < header or cell.column not in columns)
    ]


def _placed(rows: list[HtmlElement]) -> Iterator[tuple[HtmlElement, int, int, int, int]]:
    """Each cell with its row, its column and its spans. No span leaves its group of rows."""
    end = 0
    for _, grouped in groupby(
        rows, key=lambda row: next(row.iterancestors("thead", "tbody", "tfoot", "table"))
    ):
        group = list(grouped)
        start, end = end, end + len(group)
        busy_until: dict[int, int] = {}
        for row, element in enumerate(group, start):
            column = 0
            for cell in cells_of(element):
                while busy_until.get(column, 0) > row:
                    column += 1
                down, across = min(_span(cell, "rowspan") or end, end - row), _span(cell, "colspan") or 1
                if down > 1:
                    busy_until.update(dict.fromkeys(range(column, column + across), row + down))
                yield cell, row, column, down, across
                column += across


def _span(cell: HtmlElement, name: str) -> int:
    digits = (value := cell.get(name)) and re.match(r"\s*(\d{1,9})", value)
    return min(int(digits[1]), _MAX_SPAN) if digits else 1


def _collapsed_columns(table: HtmlElement, looks: Looks) -> set[int]:
    """Excel saves a hidden column as one that has no width and is not displayed."""
    collapsed: set[int] = set()
    start = 0
    for column in table.xpath("col | colgroup/col | colgroup[not(col)]"):
        end = start + (_span(column, "span") or 1)
        styles = [looks[each].styles for each in (column, column.getparent()) if each in looks]
        if any(each.get("visibility") == "collapse" for each in styles) or (
            column.get("width") == "0" and any(each.get("display") == "none" for each in styles)
        ):
            collapsed.update(range(start, end))
        start = end
    return collapsed


def _loose_texts(holder: HtmlElement) -> Iterator[str]:
    """A browser sets a table's caption, and whatever lies outside its rows, above it."""
    yield holder.text or ""
    for child in holder:
        if child.tag != "tr":
            yield from ["".join(_pieces(child))] if child.find(".//tr") is None else _loose_texts(child)
        yield child.tail or ""


def _is_header(row: HtmlElement) -> bool:
    cells = [cell for cell in cells_of(row) if cell.tag == "th" or cell.text_content().strip()]
    return row.getparent().tag == "thead" or (bool(cells) and all(cell.tag == "th" for cell in cells))


def _pieces(element: HtmlElement) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        gap = _BLOCK_EDGE * (child.tag in _BREAKS)
        yield from [_LINE_END] if child.tag == "br" else (gap, *_pieces(child), gap)
        yield child.tail or ""


def _in_lines(printed: str) -> str:
    lines = _BREAK.split(printed.rstrip().lstrip(f" \t\r\n{_BLOCK_EDGE}"))
    return "\n".join(" ".join(line.split()) for line in lines)


def _holders(element: HtmlElement) -> Iterator[HtmlElement]:
    """The element and those inside it that hold its first words."""
    yield element
    if not (element.text or "").strip():
        inner = next((child for child in element if child.text_content().strip()), None)
        if inner is not None:
            yield from _holders(inner)


def is_bold(element: HtmlElement) -> bool:
    return any(
        (holder.tag in ("b", "strong") or _says_bold(holder.get("style", "")))
        and len(holder.text_content().strip()) >= len(element.text_content().strip()) - len(" (1)")
        for holder in _holders(element)
    )


@lru_cache(maxsize=4096)
def _says_bold(style: str) -> bool:
    return bool(_BOLD.search(style))


def _indent(cell: HtmlElement, printed: str) -> float:
    leading = printed[: len(printed) - len(printed.lstrip())]
    spaces = leading.count("\xa0") + 2 * leading.count("\u2002") + 4 * leading.count("\u2003")
    return sum(_offset(holder.get("style", "")) for holder in _holders(cell)) + spaces * _SPACE_EMS


@lru_cache(maxsize=4096)
def _offset(style: str) -> float:
    lengths = _LEFT_OFFSET.findall(style.lower()) + _FOUR_SIDES.findall(style.lower())
    return sum(float(size) * _EMS.get(unit, 0) for size, unit in lengths)
