"""An HTML table as a grid, with its spans, indents and footnote marks."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from clairfin.documents.model import Place
from clairfin.documents.tables.grid import Grid, GridCell

_MAX_SPAN = 1000
"""Browsers stop there too."""
_BREAKS = frozenset({"br", "p", "div", "li", "tr", "td", "th"})
_EMS = {"em": 1.0, "pt": 0.1, "px": 0.075, "in": 7.2, "cm": 2.8, "mm": 0.28, "%": 0.3}
_LENGTH = r"(-?\d*\.?\d+)(em|pt|px|in|cm|mm|%)?"
_LEFT_OFFSET = re.compile(rf"(?:(?:padding|margin)-left|text-indent)\s*:\s*{_LENGTH}")
_FOUR_SIDES = re.compile(rf"(?:padding|margin)\s*:\s*(?:[^\s;]+\s+){{3}}{_LENGTH}")
_BOLD = re.compile(r"font(?:-weight)?\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super|position\s*:\s*relative.*top\s*:\s*-", re.IGNORECASE)
_MARK = re.compile(r"\d\d?|[A-Za-z]|[*†‡§#]+")
_SPACE_EMS = 0.25


def rows_of(table: HtmlElement) -> list[HtmlElement]:
    return [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]


def cells_of(row: HtmlElement) -> list[HtmlElement]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def grid_of(table: HtmlElement, locator: str) -> tuple[Grid, dict[str, HtmlElement]]:
    """The grid, and the element of each of its cells by locator."""
    cells = []
    elements: dict[str, HtmlElement] = {}
    busy_until: dict[int, int] = {}
    rows = rows_of(table)
    for row, element in enumerate(rows):
        column = 0
        for cell in cells_of(element):
            while busy_until.get(column, 0) > row:
                column += 1
            down, across = _span(cell, "rowspan"), _span(cell, "colspan")
            if down > 1:
                busy_until.update(dict.fromkeys(range(column, column + across), row + down))
            marks: list[str] = []
            printed = "".join(_pieces(cell, marks))
            if text := " ".join(printed.replace("\u200b", "").split()):
                where = f"{locator}, row {row + 1}, column {column + 1}"
                place, elements[where] = Place(locator=where), cell
                indent, bold = _indent(cell, printed), is_bold(cell)
                cells.append(GridCell(text, row, column, place, down, across, indent, bold, tuple(marks)))
            column += across
    header_rows = next((index for index, row in enumerate(rows) if not _is_header(row)), 0)
    captions = [" ".join(caption.text_content().split()) for caption in table.findall("caption")]
    grid = Grid(
        tuple(cells),
        Place(locator=locator),
        header_rows or None,
        above=tuple(filter(None, captions)),
    )
    return grid, elements


def _span(cell: HtmlElement, name: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", cell.get(name, ""))
    return min(max(int(digits[1]), 1), _MAX_SPAN) if digits else 1


def _is_header(row: HtmlElement) -> bool:
    cells = [cell for cell in cells_of(row) if cell.tag == "th" or cell.text_content().strip()]
    return row.getparent().tag == "thead" or (bool(cells) and all(cell.tag == "th" for cell in cells))


def is_raised(element: HtmlElement) -> bool:
    return element.tag == "sup" or bool(_RAISED.search(element.get("style", "")))


def marks_in(element: HtmlElement) -> list[str]:
    """The footnote marks in a raised element, or none if it holds anything else, such as the "st" of 1st."""
    parts = re.findall(r"[^\s,()\[\]]+", element.text_content())
    return parts if all(map(_MARK.fullmatch, parts)) else []


def _pieces(element: HtmlElement, marks: list[str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if is_raised(child) and (found := marks_in(child)):
            marks.extend(found)
        else:
            gap = " " * (child.tag in _BREAKS)
            yield from (gap, *_pieces(child, marks), gap)
        yield child.tail or ""


def _holders(element: HtmlElement) -> Iterator[HtmlElement]:
    """The element and those inside it that hold its first words."""
    yield element
    if not (element.text or "").strip():
        inner = next((child for child in element if child.text_content().strip()), None)
        if inner is not None:
            yield from _holders(inner)


def is_bold(element: HtmlElement) -> bool:
    whole = element.text_content().strip()
    return any(
        (holder.tag in ("b", "strong") or _BOLD.search(holder.get("style", "")))
        and len(holder.text_content().strip()) >= len(whole) - len(" (1)")
        for holder in _holders(element)
    )


def _indent(cell: HtmlElement, printed: str) -> float:
    styles = ";".join(holder.get("style", "") for holder in _holders(cell)).lower()
    lengths = _LEFT_OFFSET.findall(styles) + _FOUR_SIDES.findall(styles)
    leading = printed[: len(printed) - len(printed.lstrip())]
    spaces = leading.count("\xa0") + 2 * leading.count("\u2002") + 4 * leading.count("\u2003")
    return sum(float(size) * _EMS.get(unit, 0) for size, unit in lengths) + spaces * _SPACE_EMS
