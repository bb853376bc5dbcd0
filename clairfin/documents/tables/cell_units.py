"""The unit of each figure: the nearest one stated, unless the scale leaves out figures of its kind."""

import re
from collections import Counter
from collections.abc import Sequence

from clairfin.documents.tables.label_subjects import SILENT, Side, Subject, column_side, row_side, subject_of
from clairfin.documents.tables.lines import Line
from clairfin.documents.tables.percent_signs import implied_percents
from clairfin.documents.tables.stated_units import (
    NO_UNIT,
    caption_unit,
    first_stated,
    magnifies,
    share_scale,
)
from clairfin.finance.figures import Figure, find_figures
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import RATE_SCALES, Unit, common_currency, same_currency, unit_exceptions

_BASIC_OR_DILUTED = re.compile(r"\b(?:basic|diluted)\b", re.IGNORECASE)
_LARGEST_RATE = 100
_LARGEST_PER_SHARE = 1000
_LARGEST_STATED_RATE = 10_000

_UNSCALED_SHARES = {"thousand": 30_000_000, "million": 100_000}
"""No issuer has this many thousands or millions of shares, so such a count is in units."""
_UNSCALED_AMOUNT = 5_000_000
"""A table with larger figures is not assumed to be in the document's usual scale."""


def _table_subject(stated: Sequence[str], amounts: list[Figure]) -> Subject:
    """What the stub or the caption says that every figure is, where the figures bear it out."""
    if stated and subject_of(stated[0]) == "shares" and not any(figure.unit.currency for figure in amounts):
        return "shares"
    per_share = any(subject_of(text) == "per share" and not unit_exceptions(text) for text in stated[:2])
    return "per share" if per_share and all(decimals_of(figure.value) >= 2 for figure in amounts) else ""


def _quoted_as_percent(stated: Sequence[str], figures: list[Figure]) -> bool:
    """Whether a sentence over the table quotes one figure as a percentage, and all the others look alike."""
    looks = {
        (decimals_of(figure.value), figure.unit, abs(figure.value) <= _LARGEST_RATE) for figure in figures
    }
    if len(looks) != 1 or looks - {(1, NO_UNIT, True), (2, NO_UNIT, True)}:
        return False
    values = {str(figure.value) for figure in figures}
    quoted = (figure for text in stated for figure in find_figures(text))
    return any(figure.unit.scale == "percent" and str(figure.value) in values for figure in quoted)


class UnitReader:
    """Reads the units of one block of lines. `stated` holds the texts around it, nearest first."""

    def __init__(self, lines: list[Line], stated: Sequence[str], currency: str, default_scale: str) -> None:
        figures = [entry.figure for line in lines for entry in line.values if entry.figure]
        amounts = [figure for figure in figures if figure.unit.scale not in RATE_SCALES]
        signs = Counter(figure.unit.currency for figure in figures if figure.unit.currency)
        self._sign = next(iter(signs)) if len(signs) == 1 else ""
        self._cents_stand_out = 3 * sum(decimals_of(figure.value) < 2 for figure in amounts) >= len(amounts)
        self._priced_sections = {
            (line.path[:-1], entry.first)
            for line in lines
            for entry in line.values
            if entry.figure and entry.figure.unit.currency and decimals_of(entry.figure.value) < 2
        }
        self._subject = _table_subject(stated, amounts)
        self._currency = currency
        largest = max((abs(figure.value) for figure in amounts), default=0)
        units = [caption_unit(text) for text in stated]
        if signs or largest > _LARGEST_STATED_RATE or len(figures) > 2 * len(amounts):
            # The caption's "percent" is about the figures that print the sign, not about these.
            units = [unit for unit in units if unit.scale not in RATE_SCALES]
        self._table = first_stated(units)
        if self._table == NO_UNIT and not signs and _quoted_as_percent(stated, figures):
            self._table = Unit("percent")
        if not self._table.scale and largest < _UNSCALED_AMOUNT and (signs or self._table.currency):
            self._table = Unit(default_scale, self._table.currency, self._table.measure)
        self._stated = " ; ".join(stated)
        self._percents = implied_percents(lines, scaled=magnifies(self._table.scale))
        self._band = NO_UNIT
        self._band_text = ""
        self._plain: dict[tuple[Unit, int, int, Unit], Unit] = {}

    def enter_band(self, label: str) -> None:
        if (unit := caption_unit(label)) != NO_UNIT:
            self._band, self._band_text = unit, label

    def unit(self, figure: Figure, line: Line, index: int, column_path: tuple[str, ...]) -> Unit:
        row, column = row_side(line.path), column_side(column_path)
        special = (
            line.aside
            or self._subject
            or _BASIC_OR_DILUTED.search(line.label)
            or (line.index, index) in self._percents
        )
        if row is not SILENT or column is not SILENT or special:
            return self._unit(figure, line, index, column_path)
        # Most figures have labels that say nothing of units, and then only their own looks count.
        looks = figure.unit, decimals_of(figure.value), figure.value.adjusted(), self._band
        if looks not in self._plain:
            self._plain[looks] = self._unit(figure, line, index, column_path)
        return self._plain[looks]

    def _unit(self, figure: Figure, line: Line, index: int, column_path: tuple[str, ...]) -> Unit:
        own = figure.unit
        row, column = row_side(line.path), column_side(column_path)
        if own.scale in RATE_SCALES:
            return Unit(
                own.scale, measure=own.measure or _rate_measure(row.unit, column.unit, row.outer, self._band)
            )
        if own.measure == "times" or (line.aside and not line.in_table_unit):
            return own
        if not own.currency and not own.scale and (rate := self._rate(figure, line, index, row, column)):
            return rate
        nearest = first_stated(unit for unit in (row.unit, column.unit) if unit.scale not in RATE_SCALES)
        around = [unit for unit in (row.outer, self._band, self._table) if unit.scale not in RATE_SCALES]
        stated = first_stated([nearest, *around])
        subject = self._subject_of(figure, line, row, column)
        if (
            subject
            and row.inherited
            and not column.subject
            and (line.path[:-1], index) in self._priced_sections
        ):
            subject = subject if subject == "per share" else ""
        if subject == "per share":
            small = next(
                (u.scale for u in (own, row.unit, column.unit, row.outer) if u.scale in ("cent", "pence")), ""
            )
            currency = "GBP" if small == "pence" else self._currency_of(own, stated, priced=True)
            return Unit(small, currency, "per share")
        if subject == "shares":
            return Unit(
                own.scale or self._share_scale(figure, nearest, stated, column_path), measure="shares"
            )
        if subject:
            scale = own.scale or next(
                (u.scale for u in (row.unit, column.unit) if not u.currency and u.scale), ""
            )
            return Unit(
                scale if subject == "count" else "",
                measure=subject if subject in ("years", "months", "days") else "",
            )
        measure = own.measure or row.unit.measure or stated.measure
        measure = (
            "" if measure == "per share" or (own.currency and not measure.startswith("per ")) else measure
        )
        # "US$ per barrel" and "(in dollars)" state a whole unit, which no scale from further out completes.
        whole = measure.startswith("per ") or (row.unit.currency and not row.unit.scale)
        scale = own.scale or (row.unit.scale if whole and row.unit.scale not in RATE_SCALES else stated.scale)
        counted = measure and not measure.startswith("per ")
        return Unit(scale, "" if counted else self._currency_of(own, stated, priced=bool(scale)), measure)

    def _rate(self, figure: Figure, line: Line, index: int, row: Side, column: Side) -> Unit | None:
        for unit in (column.unit, row.unit):
            if unit.scale in RATE_SCALES and not (
                unit is row.unit and abs(figure.value) > _LARGEST_STATED_RATE
            ):
                return Unit(unit.scale, measure=unit.measure or _rate_measure(row.unit, row.outer))
        own_subject = "" if row.inherited else row.subject
        if row.unit != NO_UNIT or {own_subject, column.subject} - {"", "rate", "ratio"}:
            return None
        if (line.index, index) in self._percents:
            return Unit("percent", measure=_rate_measure(row.outer, self._band))
        outer = next((unit for unit in (row.outer, self._band) if unit != NO_UNIT), NO_UNIT)
        if outer == NO_UNIT and column.unit == NO_UNIT:
            outer = self._table
        if outer.scale in RATE_SCALES and abs(figure.value) < _LARGEST_STATED_RATE:
            return outer
        signed = any(entry.figure and entry.figure.unit.currency for entry in line.values)
        named = column.subject == "rate" or (row.subject == "rate" and not line.summed and not signed)
        if (
            named
            and abs(figure.value) <= _LARGEST_RATE
            and not magnifies(column.unit.scale * (row.subject != "rate"))
        ):
            return Unit("percent")
        return None

    def _subject_of(self, figure: Figure, line: Line, row: Side, column: Side) -> Subject:
        subject = column.subject or row.subject or self._subject
        if row.subject == "per share" and not row.inherited and column.subject != "shares":
            subject = "per share"
        cents = decimals_of(figure.value) >= 2
        small = abs(figure.value) < _LARGEST_PER_SHARE
        odd_cents = cents and small and self._cents_stand_out
        if subject == "per share":
            if magnifies(row.unit.scale):
                return ""
            if row.under_shares and not cents and not figure.unit.currency:
                return "shares"
            own_label = row.subject == subject and not row.inherited
            named = (
                own_label or (column.subject and not column.inherited) or _BASIC_OR_DILUTED.search(line.label)
            )
            in_cents = {row.unit.scale, row.outer.scale, column.unit.scale} & {"cent", "pence"}
            return subject if cents or in_cents or (named and (small or own_label)) else ""
        if (
            odd_cents
            and (figure.unit.currency or _BASIC_OR_DILUTED.search(line.label))
            and not figure.unit.scale
        ):
            return "per share" if not subject or figure.unit.currency else subject
        if figure.unit.currency or subject == "rate" or row.unit.currency:
            return ""
        if column.unit.currency and (column.subject or row.inherited or line.summed) and subject != "shares":
            return ""
        return (
            "" if subject in ("ratio", "index", "years") and line.summed and not column.subject else subject
        )

    def _share_scale(self, figure: Figure, nearest: Unit, stated: Unit, column_path: tuple[str, ...]) -> str:
        texts = " ; ".join((*column_path, self._band_text, self._stated))
        if nearest.scale and not nearest.currency and not unit_exceptions(texts):
            return nearest.scale
        if named := share_scale(texts):
            return named
        if "shares" in unit_exceptions(texts) or abs(figure.value) >= _UNSCALED_SHARES.get(stated.scale, 0):
            return ""
        return stated.scale

    def _currency_of(self, own: Unit, stated: Unit, *, priced: bool) -> str:
        currency = own.currency
        for other in (
            stated.currency,
            self._sign,
            self._currency if priced or currency or self._sign else "",
        ):
            if same_currency(currency, other):
                currency = common_currency(currency, other)
        return currency


def _rate_measure(*units: Unit) -> str:
    return next((unit.measure for unit in units if unit.scale in RATE_SCALES), "")
