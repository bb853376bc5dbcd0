"""A spread as a workbook. Every figure is a formula, which leads in the end to rows of the Sources sheet."""

import io
from collections.abc import Iterator, Mapping
from itertools import groupby
from textwrap import wrap
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from clairfin.accounts.model import TITLES
from clairfin.accounts.spread_model import Spread, SpreadCell, SpreadRow, SpreadTable
from clairfin.accounts.spread_periods import Interval, between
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
from clairfin.exports.spread_text import Decimals, decimals_in, units_of
from clairfin.exports.views import labels_of

SOURCE_COLUMNS = {
    **{"Document": 32, "Page": 7, "Value": 14, "Unit": 16, "As printed": 14, "Labels": 70, "Period end": 12},
    **{"Box": 26, "Notes": 60, "SHA-256": 66},
}
CHECK_COLUMNS = {"Check": 70, "Result": 9, "Difference": 13, "Period": 26, "Document": 32, "Note": 60}
KEY = "Blue: linked to its source. Italic: derived. Amber: another filing differs. Red: does not add up."
GROUP_ROW, FIRST_ROW = 2, 6
LABEL_WIDTH, FIGURE_WIDTH, GAP_WIDTH, LINE_HEIGHT = 64, 16, 2, 15
_DAY = {"num_format": "yyyy-mm-dd"}
_NOTE = {"x_scale": 2.5, "y_scale": 1.2}
_BAND = {"bg_color": HEADER["bg_color"]}
Style = Mapping[str, object]


def spread_xlsx(spread: Spread, hashes: Mapping[str, str]) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        _Book(workbook, spread, hashes).fill()
    return file.getvalue()


def _name(table: SpreadTable) -> str:
    title = TITLES[table.kind]
    return title if table.standard else f"{title.removesuffix(' statement')} as reported"


def _columns(table: SpreadTable) -> dict[Interval, int]:
    """An empty one stands between groups."""
    groups = list(dict.fromkeys(each.group for each in table.periods))
    return {each: 1 + at + groups.index(each.group) for at, each in enumerate(table.periods)}


def _lines(table: SpreadTable) -> Iterator[tuple[int, SpreadRow | str]]:
    """Each row and each heading, with its depth. A row that heads others is not shown twice."""
    section: tuple[str, ...] = ()
    above = ""
    for row in table.rows:
        for depth, heading in enumerate(row.section):
            if row.section[: depth + 1] != section[: depth + 1] and heading != above:
                yield depth, heading
        section, above = row.section, row.label
        yield len(section), row


def _key(cell: SpreadCell) -> object:
    """A printed figure is the same cell, with or without the note on its restatement."""
    return cell.citation.id if cell.citation else cell


class _Book:
    """Text goes in through `write_string` and comments alone, which never make a formula or a link of it."""

    def __init__(self, workbook: Workbook, spread: Spread, hashes: Mapping[str, str]) -> None:
        self._spread, self._money, self._hashes = spread, spread.money, hashes
        self._style = workbook.add_format
        names = (*map(_name, spread.tables), "Checks", "Sources")
        self._sheets = {name: workbook.add_worksheet(name) for name in names}
        self._source_rows: dict[str, int] = {}
        self._places = {
            _key(line.cells[period]): (_name(table), xl_rowcol_to_cell(row, column))
            for table in spread.tables
            for period, column in _columns(table).items()
            for row, (_, line) in enumerate(_lines(table), start=FIRST_ROW)
            if isinstance(line, SpreadRow) and period in line.cells
        }

    def fill(self) -> None:
        for name, titles in (("Checks", CHECK_COLUMNS), ("Sources", SOURCE_COLUMNS)):
            sheet = self._sheets[name]
            sheet.freeze_panes(1, 0)
            for column, (title, width) in enumerate(titles.items()):
                sheet.set_column(column, column, width)
                self._text(
                    sheet, 0, column, title, HEADER | (RIGHT if title in ("Value", "Difference") else LEFT)
                )
        # The statements as reported go first, so that Sources lists their figures in the printed order.
        for table in sorted(self._spread.tables, key=lambda each: each.standard):
            self._table(table)
        self._checks(self._sheets["Checks"])
        for sheet in self._sheets.values():
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)

    def _text(self, sheet: Any, row: int, column: int, text: str, style: Style) -> None:
        sheet.write_string(row, column, text, self._style(style))

    def _label(self, sheet: Any, row: int, text: str, style: Style) -> None:
        """LibreOffice does not heighten a row for its text."""
        sheet.set_row(row, LINE_HEIGHT * len(wrap(text, LABEL_WIDTH)))
        self._text(sheet, row, 0, text, {**WRAPPED, **LEFT, **style})

    def _table(self, table: SpreadTable) -> None:
        sheet, columns = self._sheets[_name(table)], _columns(table)
        decimals = decimals_in(table, self._money)
        self._head(sheet, table, columns)
        for row, (depth, line) in enumerate(_lines(table), start=FIRST_ROW):
            if isinstance(line, str):
                self._label(sheet, row, line, {"indent": depth, "bold": True, "font_color": "#59636E"})
                continue
            style = {"valign": "top"} | ({"bold": True, "top": 4} if line.total else {})
            self._label(sheet, row, line.label or "(no label)", style | {"indent": depth})
            if line.other_labels:
                sheet.write_comment(row, 0, f"Also printed as: {' | '.join(line.other_labels)}", _NOTE)
            for period, column in columns.items():
                if cell := line.cells.get(period):
                    self._figure(sheet, row, column, cell, style | _look(cell, decimals))

    def _head(self, sheet: Any, table: SpreadTable, columns: dict[Interval, int]) -> None:
        title = f"{table.title}, {'standard lines' if table.standard else 'as reported'}"
        sheet.hide_gridlines(2)
        sheet.repeat_rows(GROUP_ROW, FIRST_ROW - 1)
        sheet.freeze_panes(FIRST_ROW, 1)
        sheet.set_column(0, 0, LABEL_WIDTH)
        sheet.set_column(1, max(columns.values()), GAP_WIDTH)
        sheet.set_row(FIRST_ROW - 1, 24)
        self._text(
            sheet,
            0,
            0,
            self._spread.issuer or self._spread.filings[0].source,
            {"bold": True, "font_size": 14},
        )
        self._text(sheet, 1, 0, title, {"bold": True})
        self._text(sheet, GROUP_ROW + 1, 0, units_of(table, self._money), _BAND)
        self._text(sheet, GROUP_ROW + 2, 0, "", _BAND)
        self._text(sheet, FIRST_ROW - 1, 0, KEY, QUIET | _BAND | {"indent": 0, "bottom": 1})
        for group, periods in groupby(columns, key=lambda each: each.group):
            self._text(sheet, GROUP_ROW, columns[next(periods)], group, {"bold": True, "font_size": 9})
        for period, column in columns.items():
            source = table.periods[period]
            style = _BAND | RIGHT | {"bold": True, "italic": not source}
            sheet.set_column(column, column, FIGURE_WIDTH)
            self._text(sheet, GROUP_ROW + 1, column, period.length, style)
            sheet.write_datetime(GROUP_ROW + 2, column, period.end, self._style(style | _DAY))
            quiet = QUIET | _BAND | RIGHT | {"indent": 0, "bottom": 1}
            self._text(sheet, FIRST_ROW - 1, column, source or "Derived", quiet)

    def _figure(self, sheet: Any, row: int, column: int, cell: SpreadCell, style: Style) -> None:
        if cell.citation or cell.line:
            rows = [self._source(each) for each in _printed_in(cell)]
            # The link stays when the cell is written again.
            sheet.write_url(row, column, f"internal:Sources!A{rows[0]}:J{rows[0]}")
        for printed in (each for earlier in cell.earlier for each in _printed_in(earlier)):
            self._source(printed)
        value = float(self._money.scaled(cell.value, cell.measure))
        sheet.write_formula(row, column, f"={self._formula(cell, sheet.name)}", self._style(style), value)
        if cell.note:
            sheet.write_comment(row, column, cell.note, _NOTE)

    def _formula(self, cell: SpreadCell, here: str) -> str:
        if not cell.terms:
            return f"Sources!C{self._source(cell)}"
        # A ratio's operands are alike. A sum's terms may be shown in another scale than it is.
        like = cell.over[0] if cell.over else cell
        terms = (f"{'+' if sign > 0 else '-'}{self._reference(e, here, like)}" for sign, e in cell.terms)
        formula = "".join(terms).removeprefix("+")
        if cell.over:
            over = ",".join(self._reference(each, here, like) for each in cell.over)
            formula = f"({formula})" if cell.terms[1:] else formula
            formula += f"/AVERAGE({over})" if cell.over[1:] else f"/{over}"
        return formula + (f"{self._money.scaled(cell.plus, cell.measure):+f}" if cell.plus else "")

    def _reference(self, cell: SpreadCell, here: str, like: SpreadCell) -> str:
        """A figure that was since restated is on no sheet but Sources."""
        if place := self._places.get(_key(cell)):
            reference = place[1] if place[0] == here else f"{quote_sheetname(place[0])}!{place[1]}"
        else:
            reference = (
                f"Sources!C{self._source(cell)}" if cell.citation else f"({self._formula(cell, here)})"
            )
        factor = self._money.divisor(cell.measure) / self._money.divisor(like.measure)
        return reference if factor == 1 else f"{reference}*{factor:f}"

    def _source(self, cell: SpreadCell) -> int:
        """Its row as a spreadsheet counts, which is added if it is new."""
        citation, sheet, at = cell.citation, self._sheets["Sources"], list(SOURCE_COLUMNS).index
        assert citation, "Only a printed figure has a source."
        if citation.id in self._source_rows:
            return self._source_rows[citation.id]
        row, money = len(self._source_rows) + 1, self._money
        self._source_rows[citation.id] = row + 1
        units = {"amount": str(money), "shares": f"{money.scale} shares".strip()}
        texts = {
            "Document": citation.source,
            "Page": citation.locator or "",
            "Unit": units.get(cell.measure, "unscaled"),
            "As printed": citation.quote,
            "Labels": labels_of(citation),
            "Box": ", ".join(f"{edge:.3f}" for edge in citation.bbox or ()),
            "Notes": " ".join([cell.note, *citation.footnotes]).strip(),
            "SHA-256": self._hashes[citation.document],
        }
        for title, text in texts.items():
            if text:
                self._text(sheet, row, at(title), text, LEFT)
        sheet.write_number(row, at("Value"), float(money.scaled(cell.value, cell.measure)))
        if citation.period_end:
            sheet.write_datetime(row, at("Period end"), citation.period_end, self._style(LEFT | _DAY))
        if citation.page:
            sheet.write_number(row, at("Page"), citation.page, self._style(LEFT))
        return row + 1

    def _checks(self, sheet: Any) -> None:
        checks = [check for filing in self._spread.filings for check in filing.checks]
        for row, check in enumerate(sorted(checks, key=lambda each: each.holds), start=1):
            style = {} if check.holds else WASHES["bad"]
            period = str(between(check.period_start, check.period_end))
            texts = (check.name, "holds" if check.holds else "FAILS", "", period, check.source, check.note)
            for column, text in enumerate(texts):
                self._text(sheet, row, column, text, style | LEFT)
            sheet.write_number(row, 2, float(self._money.scaled(check.difference)), self._style(style))
        for row, problem in enumerate(self._spread.problems, start=len(checks) + 2):
            self._text(sheet, row, 0, problem, FLAG | LEFT | {"text_wrap": False})


def _printed_in(cell: SpreadCell) -> list[SpreadCell]:
    """The figure itself, or those that a standard line adds up."""
    return [cell] if cell.citation else [each for _, each in cell.terms]


def _look(cell: SpreadCell, decimals: Decimals) -> dict[str, object]:
    digits = digits_format(decimals[cell.measure]) + {"percent": "%", "times": '"x"'}.get(cell.measure, "")
    look: dict[str, object] = {"num_format": f"{digits}_);({digits})", "italic": cell.derived}
    if not cell.terms or (cell.line and not cell.terms[1:]):
        look["font_color"] = LINKED
    faulty = cell.faulty or (cell.line and any(each.faulty for _, each in cell.terms))
    return {**look, **(WASHES["bad"] if faulty else WASHES["warn"] if cell.is_flagged else {})}
