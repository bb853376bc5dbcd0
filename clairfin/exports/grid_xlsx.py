"""A grid as a workbook. Each figure is a formula over its rows on the Sources sheet, and links to them."""

import io

from xlsxwriter import Workbook

from clairfin.audit.results import bound_operands
from clairfin.exports.cell_styles import (
    FLAG,
    HEADER,
    LEFT,
    LINKED,
    QUIET,
    RIGHT,
    WASHES,
    WRAPPED,
    digits_format,
)
from clairfin.exports.grid_contents import GridCell, GridContents
from clairfin.exports.views import labels_of
from clairfin.finance.calculator import spell_with
from clairfin.finance.quantities import Quantity, decimals_of, in_units, unit_name
from clairfin.finance.units import SCALE_FACTORS
from clairfin.state.evidence import Citation
from clairfin.state.ledger import Result

SOURCE_COLUMNS = {
    **{"Question": 42, "Document": 30, "Value": 14, "Unit": 14, "Period end": 12, "Page": 7, "Labels": 48},
    **{"As printed": 16, "Basis": 11, "Context": 60, "Notes": 40, "SHA-256": 66},
}
VALUE_COLUMN = "C"
LONGEST_FORMULA = 8000
"""Excel opens no file with a longer one."""
HEADER_HEIGHT, ROW_HEIGHT = 32, 48

_REVIEWERS = {"font_color": "#553397", "italic": True}


def grid_xlsx(grid: GridContents) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        _Sheets(workbook).fill(grid)
    return file.getvalue()


class _Sheets:
    """Text goes in through `write_string` alone, which never makes a formula or a link of it."""

    def __init__(self, workbook: Workbook) -> None:
        self._style = workbook.add_format
        self._grid, self._sources = workbook.add_worksheet("Grid"), workbook.add_worksheet("Sources")
        self._sources_written = 0

    def fill(self, grid: GridContents) -> None:
        columns = [("Question", 44)]
        for name in grid.columns:
            columns += [(name, 24), ("Period end and notes", 32)]
        for sheet, titles in (
            (self._grid, [*columns, ("Flags", 42)]),
            (self._sources, SOURCE_COLUMNS.items()),
        ):
            sheet.freeze_panes(1, 1)
            sheet.set_row(0, HEADER_HEIGHT)
            for column, (title, width) in enumerate(titles):
                sheet.set_column(column, column, width)
                figures = title in grid.columns or title == "Value"
                sheet.write_string(0, column, title, self._style(HEADER | (RIGHT if figures else LEFT)))
        for number, row in enumerate(grid.rows, start=1):
            self._grid.set_row(number, ROW_HEIGHT)
            self._grid.write_string(number, 0, row.question, self._style(WRAPPED | LEFT))
            for index, cell in enumerate(row.cells):
                self._cell(number, 1 + 2 * index, row.question, cell)
            if row.flags:
                self._grid.write_string(number, len(columns), "\n".join(row.flags), self._style(FLAG))

    def _cell(self, row: int, column: int, question: str, cell: GridCell) -> None:
        note = "; ".join(filter(None, [str(cell.period_end or ""), cell.note]))
        lines = filter(None, [cell.reviewed, cell.signal and cell.signal.text, note])
        wash = WASHES.get(cell.signal.tone, {}) if cell.signal and not cell.review else {}
        self._grid.write_string(row, column + 1, "\n".join(lines), self._style(QUIET | wash))
        if cell.typed and cell.quantity:
            style = WRAPPED | _REVIEWERS | {"num_format": _number_format(cell.quantity)}
            self._grid.write_number(row, column, cell.value, self._style(style))
        elif cell.typed:
            self._grid.write_string(row, column, cell.typed, self._style(WRAPPED | _REVIEWERS))
        if not cell.citations:
            return
        rows = {citation.id: self._source(question, cell, citation) for citation in cell.citations}
        # The link stays when the cell is written again.
        self._grid.write_url(row, column, f"internal:Sources!A{min(rows.values())}:L{max(rows.values())}")
        style = WRAPPED | {"font_color": LINKED}
        if cell.result is None or cell.quantity is None:
            self._grid.write_string(row, column, cell.text, self._style(style))
            return
        figure = self._style(style | {"num_format": _number_format(cell.quantity)})
        formula = _formula(cell, cell.result, cell.quantity, rows)
        if len(formula) > LONGEST_FORMULA:
            self._grid.write_number(row, column, cell.value, figure)
        else:
            self._grid.write_formula(row, column, formula, figure, cell.value)

    def _source(self, question: str, cell: GridCell, citation: Citation) -> int:
        """Adds a row, and gives its number as a spreadsheet counts."""
        self._sources_written += 1
        row, quantity = self._sources_written, citation.quantity
        texts = {
            "Question": question,
            "Document": citation.source,
            "Unit": unit_name(quantity.unit) if quantity else "",
            "Page": citation.locator or "",
            "Labels": labels_of(citation),
            "As printed": citation.quote,
            "Basis": "measured" if quantity and quantity.error else citation.status,
            "Context": citation.context,
            "Notes": " ".join(citation.footnotes),
            "SHA-256": next(each.sha256 for each in cell.answer.sources if each.id == citation.document),
        }
        at = list(SOURCE_COLUMNS).index
        for title, text in texts.items():
            if text:
                self._sources.write_string(row, at(title), text, self._style(LEFT))
        if quantity:
            digits = self._style({"num_format": digits_format(decimals_of(quantity.value))})
            self._sources.write_number(row, at("Value"), float(quantity.value), digits)
        if citation.period_end:
            day = self._style(LEFT | {"num_format": "yyyy-mm-dd"})
            self._sources.write_datetime(row, at("Period end"), citation.period_end, day)
        if citation.page:
            self._sources.write_number(row, at("Page"), citation.page, self._style(LEFT))
        return row + 1


def _formula(cell: GridCell, result: Result, shown: Quantity, rows: dict[str, int]) -> str:
    """The result's arithmetic, then its change of scale and its rounding, if it was given either."""
    assert result.exact is not None  # A result with a quantity has both.
    operands = bound_operands(result.bindings, cell.answer.claims[0].trial.ledger.evidence)
    references = {
        name: [f"Sources!{VALUE_COLUMN}{rows[id]}" for id in ids] for name, ids in result.bindings.items()
    }
    formula = spell_with(result.formula, operands, references)
    factor = SCALE_FACTORS[result.exact.unit.scale] / SCALE_FACTORS[shown.unit.scale]
    if factor != 1:
        formula = f"({formula}) * {factor:f}" if factor > 1 else f"({formula}) / {1 / factor:f}"
    if in_units(shown) != in_units(result.exact):
        formula = f"ROUND({formula}, {decimals_of(shown.value)})"
    return f"={formula}"


def _number_format(quantity: Quantity) -> str:
    """Shows the unit around a cell that holds the bare number."""
    unit = quantity.unit
    before = "about " * bool(quantity.error) + unit.currency + " " * unit.currency.isalpha()
    after = "%" if unit.scale == "percent" else f" {unit.scale}".rstrip()
    after += f" {unit.measure}".rstrip()
    before, after = ('"{}"'.format(text.replace('"', "")) if text else "" for text in (before, after))
    return before + digits_format(decimals_of(quantity.value)) + after
