"""Completes each Fact's unit, and records where its scale came from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from clairfin.documents.model import Cell, Document
from clairfin.documents.tables.stated_units import magnifies, share_scale
from clairfin.facts.ids import cell_id
from clairfin.facts.model import Fact, Line
from clairfin.facts.units.declared import Declarations, Declared
from clairfin.facts.units.prose_scales import prose_scales
from clairfin.facts.units.table_scales import TableScales, lacks_scale
from clairfin.facts.units.twins import twin_scales
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import RATE_SCALES, Unit, common_currency, same_currency, unit_exceptions

_Scales = Mapping[str, Declared]
"""By the id of the Fact that takes each."""


def with_units(document: Document, lines: Sequence[Line]) -> list[Line]:
    """What the report says comes first, then the same figure elsewhere, and the profile's default last."""
    cells = {cell_id("", t.id, c): c for t in document.tables for c in t.cells if c.value is not None}
    declarations = Declarations(document)
    lines = _scaled(lines, prose_scales(document, declarations, lines))
    tables = TableScales(document, declarations, _amounts_in_prose(lines))
    lines = _scaled(lines, _of_cells(lines, cells, tables.stated))
    twins = twin_scales(lines, cells)
    if "scale" in document.profile.corrected:  # Amounts that a user says are in whole units stay so.
        twins = {id: twin for id, twin in twins.items() if id not in cells or not magnifies(twin.unit.scale)}
    lines = _scaled(lines, twins)
    lines = _scaled(lines, _of_cells(lines, cells, tables.assumed))
    currencies = {}
    for table in document.tables:
        declared = declarations.at(table.passages_before, table.place.page)
        currencies[table.id] = (declared.unit.currency if declared else "", document.profile.currency)
    corrected = document.profile.currency if "currency" in document.profile.corrected else ""
    return [
        _completed(line, cells, currencies[line.item])
        if line.item in currencies
        else _signed(line, corrected)
        for line in lines
    ]


def _amounts_in_prose(lines: Sequence[Line]) -> dict[str, list[Fact]]:
    amounts = defaultdict(list)
    for line in lines:
        unit = line.facts[0].unit
        if (
            line.sentence
            and not unit.measure
            and (magnifies(unit.scale) or (unit.currency and not unit.scale))
        ):
            amounts[line.item].append(line.facts[0])
    return amounts


def _of_cells(lines: Sequence[Line], cells: Mapping[str, Cell], by_table: Mapping[str, Declared]) -> _Scales:
    scales = {}
    for line in (each for each in lines if each.item in by_table):
        declared = by_table[line.item]
        for fact in (each for each in line.facts if not each.unit.scale and each.id in cells):
            if lacks_scale(cells[fact.id]):
                scales[fact.id] = declared
            elif fact.unit.measure == "shares" and not cells[fact.id].concept:
                scales[fact.id] = replace(declared, unit=Unit(_scale_of_shares(fact, declared)))
    return scales


def _scale_of_shares(fact: Fact, declared: Declared) -> str:
    """Words about amounts reach a count of shares only if they name it, or if it has decimals."""
    fractional = decimals_of(fact.value) > 0 and "shares" not in unit_exceptions(declared.words)
    return declared.shares or share_scale(declared.words) or (declared.unit.scale if fractional else "")


def _scaled(lines: Sequence[Line], scales: _Scales) -> list[Line]:
    def scaled(fact: Fact) -> Fact:
        found = scales.get(fact.id)
        if found is None or not found.unit.scale:
            return fact
        unit = _in_currency(replace(fact.unit, scale=found.unit.scale), (found.unit.currency,))
        return replace(fact, unit=unit, scaled_by=found.source)

    return [
        replace(line, facts=tuple(map(scaled, line.facts)))
        if any(f.id in scales for f in line.facts)
        else line
        for line in lines
    ]


def _completed(line: Line, cells: Mapping[str, Cell], currencies: tuple[str, ...]) -> Line:
    """A bare number may count anything, so only one with a scale, a sign or "per share" takes a currency."""

    def completed(fact: Fact) -> Fact:
        cell, unit = cells.get(fact.id), fact.unit
        if cell and cell.concept:
            return replace(fact, scaled_by="tag")
        if (
            cell
            and cell.amount
            and unit.scale not in RATE_SCALES
            and (unit.scale or unit.currency or unit.measure == "per share")
        ):
            unit = _in_currency(unit, currencies)
        return fact if unit == fact.unit else replace(fact, unit=unit)

    facts = tuple(map(completed, line.facts))
    return line if facts == line.facts else replace(line, facts=facts)


def _signed(line: Line, currency: str) -> Line:
    """The "$" of a sentence or a chart is the dollar that a user names."""
    if not currency:
        return line
    facts = (replace(f, unit=_in_currency(f.unit, (currency,))) if f.unit.currency else f for f in line.facts)
    return replace(line, facts=tuple(facts))


@lru_cache(maxsize=1024)
def _in_currency(unit: Unit, currencies: tuple[str, ...]) -> Unit:
    currency = unit.currency
    for other in currencies:
        if same_currency(currency, other):
            currency = common_currency(currency, other)
    return replace(unit, currency=currency)
