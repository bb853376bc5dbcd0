"""A spread as plain JSON: its standard lines, its checks, and its tables ready to show."""

from pydantic import Field

from clairfin.accounts.model import Number, StandardLine
from clairfin.accounts.spread_model import Money, Spread, SpreadCell, SpreadTable
from clairfin.exports.spread_text import decimals_in, figure_text
from clairfin.state.evidence import Citation
from clairfin.state.record import Json, Record


class EarlierFigure(Record):
    value: Number
    citations: list[Citation]


class SpreadLine(StandardLine):
    earlier: list[EarlierFigure] = Field(default_factory=list)
    """What other filings gave for it, where that differs."""


def spread_lines(spread: Spread) -> list[SpreadLine]:
    return [
        SpreadLine(
            **dict(cell.line),
            earlier=[EarlierFigure(value=e.value, citations=list(e.citations())) for e in cell.earlier],
        )
        for table in spread.tables
        for row in table.rows
        for period in table.periods
        if (cell := row.cells.get(period)) and cell.line
    ]


def spread_json(spread: Spread) -> Json:
    cells = (cell for table in spread.tables for row in table.rows for cell in row.cells.values())
    cited = {each.id: each for cell in cells for one in (cell, *cell.earlier) for each in one.citations()}
    named = {"source", "document", "issuer", "period_end"}
    return {
        "issuer": spread.issuer,
        "filings": [each.model_dump(mode="json", include=named) for each in spread.filings],
        "currency": spread.money.currency,
        "scale": spread.money.scale,
        "lines": [each.to_json() for each in spread_lines(spread)],
        "checks": [check.to_json() for filing in spread.filings for check in filing.checks],
        "problems": spread.problems,
        "tables": [_table(each, spread.money) for each in spread.tables],
        "citations": {id: each.to_json() for id, each in cited.items()},
    }


def _table(table: SpreadTable, money: Money) -> Json:
    decimals = decimals_in(table, money)
    periods = [
        {
            "heading": str(each).capitalize(),
            "group": each.group,
            "period_start": each.start and str(each.start),
            "period_end": str(each.end),
            "source": source or None,
            "derived": not source,
        }
        for each, source in table.periods.items()
    ]
    rows = [
        {
            **{name: getattr(row, name) for name in ("label", "item", "measure", "total")},
            "section": list(row.section),
            "other_labels": list(row.other_labels),
            "cells": [
                _cell(cell, figure_text(cell, money, decimals)) if (cell := row.cells.get(each)) else None
                for each in table.periods
            ],
        }
        for row in table.rows
    ]
    return {
        "kind": table.kind,
        "standard": table.standard,
        "title": table.title,
        "periods": periods,
        "rows": rows,
    }


def _cell(cell: SpreadCell, text: str) -> Json:
    return {
        "value": float(cell.value) if cell.value % 1 else int(cell.value),
        "text": text,
        "note": cell.note,
        "derived": cell.derived,
        "faulty": cell.faulty,
        "citations": list(dict.fromkeys(each.id for each in cell.citations())),
        "earlier": [each.id for earlier in cell.earlier for each in earlier.citations()],
    }
