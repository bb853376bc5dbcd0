"""Tables that only lay out text, or other tables."""

from lxml.html import HtmlElement

from clairfin.documents.formats.html.table_grids import cells_of, rows_of
from clairfin.documents.formats.prose import LIST_MARK
from clairfin.finance.figures import parse_figure

_TABLE_PARTS = ("caption", "thead", "tbody", "tfoot", "tr", "td", "th")


def flatten_layout(root: HtmlElement) -> None:
    """Turns them into paragraphs. Every table that remains holds data, and no other table."""
    tables = list(root.iter("table"))
    holders = {holder for table in tables for holder in table.iterancestors("table")}
    for table in reversed(tables):
        if (table in holders and not _has_own_figures(table)) or _lays_out_text(table):
            _flatten(table)
        elif table in holders:
            _move_out_tables(table)


def _has_own_figures(table: HtmlElement) -> bool:
    rows = (cells_of(row)[1:] for row in rows_of(table) if row.find(".//table") is None)
    return sum(any(parse_figure(" ".join(cell.text_content().split())) for cell in row) for row in rows) > 1


def _move_out_tables(table: HtmlElement) -> None:
    """Each goes after it, under the label of the row that held it."""
    for row in reversed(rows_of(table)):
        for inner in reversed(row.findall(".//table")):
            inner.drop_tree()
            label = inner.makeelement("p")
            inner.tail, label.text = None, cells_of(row)[0].text_content() if cells_of(row) else ""
            table.addnext(inner)
            table.addnext(label)


def _lays_out_text(table: HtmlElement) -> bool:
    rows = [
        [text for cell in cells_of(row) if (cell.text or len(cell)) and (text := cell.text_content().strip())]
        for row in rows_of(table)
    ]
    rows = [row for row in rows if row]
    listed = all(len(row) == 1 or (len(row) == 2 and LIST_MARK.fullmatch(row[0])) for row in rows)
    return len(rows) < 2 or (
        listed and not any(len(row) == 2 and row[1][-1].isdigit() and len(row[1]) < 12 for row in rows)
    )


def _flatten(table: HtmlElement) -> None:
    """A row that only sets a bullet or a mark beside its text becomes one paragraph."""
    for row in rows_of(table):
        cells = [cell for cell in cells_of(row) if cell.text_content().strip()]
        if (
            len(cells) > 1
            and row.find(".//table") is None
            and (len(cells) > 2 or LIST_MARK.fullmatch(cells[0].text_content().strip()))
        ):
            for inner in row.iterdescendants("td", "th", "p", "div"):
                inner.tag, inner.tail = "span", f" {inner.tail or ''}"
    for part in [part for part in table.iter(*_TABLE_PARTS) if next(part.iterancestors("table")) is table]:
        part.tag = "div"
    table.tag = "div"
