"""The unit of each figure: the nearest one stated, unless the scale leaves out figures of its kind."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from clairfin.documents.model import Amount
from clairfin.documents.tables.body_lines import Line
from clairfin.documents.tables.count_rows import MONEY, counting_rows, is_measured
from clairfin.documents.tables.figure_looks import LARGEST_PER_SHARE, WHOLE_TABLE, Looks
from clairfin.documents.tables.label_subjects import SILENT, Side, Subject, column_side, row_side, subject_of
from clairfin.documents.tables.percent_signs import Fractions, implied_percents
from clairfin.documents.tables.sheet import Entry
from clairfin.documents.tables.stated_units import (
    IN_WHOLE_UNITS,
    NO_UNIT,
    caption_unit,
    first_stated,
    is_a_price,
    magnifies,
    scraps_of_headers,
    share_scale,
    states_whole_units,
    unit_over_one_column,
)
from clairfin.documents.tables.unit_lines import with_said_unit
from clairfin.finance.figures import AREA_AND_VOLUME, Figure, find_figures
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import RATE_SCALES, Unit, common_currency, same_currency, unit_exceptions

_BASIC_OR_DILUTED = re.compile(r"\b(?:basic|diluted)\b", re.IGNORECASE)
_LARGEST_RATE = 100
_LARGEST_STATED_RATE = 10_000

_UNSCALED_SHARES = {"thousand": 30_000_000, "million": 100_000}
"""No issuer has this many thousands or millions of shares, so such a count is in units."""
_UNSCALED_BESIDE_MONEY = {"thousand": 1_000_000, "million": 100_000}
"""The same under "dollars in thousands", which seldom means the shares too."""
_PRINTED_RATES_SHARE = 0.2
"""Where this share of the figures print a percent sign, a caption's "percent" is about those alone."""

Reading = tuple[Unit, Amount]


def _table_subject(stated: Sequence[str], amounts: list[Figure]) -> Subject:
    """What the stub or the caption says that every figure is, where the figures bear it out."""
    named = subject_of(stated[0]) if stated else None
    if named in ("shares", "count", "volume") and not any(figure.unit.currency for figure in amounts):
        return named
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


def _table_unit(stated: Sequence[str], looks: Looks) -> Unit:
    units, signed = [caption_unit(text) for text in stated], bool(looks.signed_columns)
    largest = max((abs(figure.value) for figure in looks.amounts), default=0)
    printed = len(looks.figures) - len(looks.amounts) > _PRINTED_RATES_SHARE * len(looks.figures)
    if signed or printed or largest > _LARGEST_STATED_RATE or not looks.may_hold_rates(WHOLE_TABLE):
        units = [unit for unit in units if unit.scale not in RATE_SCALES]
    unit = first_stated(units)
    return (
        Unit("percent")
        if unit == NO_UNIT and not signed and _quoted_as_percent(stated, looks.figures)
        else unit
    )


class UnitReader:
    """Reads the units of one block of lines. `stated` holds the texts around it, nearest first."""

    def __init__(self, lines: list[Line], stated: Sequence[str], columns: Iterable[tuple[str, ...]]) -> None:
        self._looks = looks = Looks(lines)
        self._subject = _table_subject(stated, looks.amounts)
        columns = list(columns)
        self._table = first_stated([_table_unit(stated, looks), unit_over_one_column(columns)])
        self._counts = counting_rows(lines)
        self._scraps = scraps_of_headers(columns, self._table.scale)
        self._stated = " ; ".join(stated)
        self._in_whole_units = any(map(states_whole_units, stated[:1])) or bool(
            IN_WHOLE_UNITS.search(self._stated)
        )
        self._percents = implied_percents(lines, scaled=magnifies(self._table.scale))
        self._fractions = Fractions(lines)
        self._guessed_rates: set[tuple[int, int]] = set()
        """The line and column of each figure that only its label makes a percentage."""
        self._band = NO_UNIT
        self._band_text = ""
        self._plain: dict[tuple[Unit, int, int, Unit], Reading] = {}

    def enter_band(self, label: str) -> None:
        if (unit := caption_unit(label)) != NO_UNIT:
            self._band, self._band_text = unit, label

    def read(self, entry: Entry, line: Line, column_path: tuple[str, ...]) -> Reading:
        if entry.figure is None:
            return NO_UNIT, ""
        if entry.source.measure or entry.figure.unit.measure in AREA_AND_VOLUME:
            return replace(entry.figure.unit, scale=entry.source.scale), ""
        if entry.said and self._heads_parts(entry.first, column_path):
            return entry.figure.unit, ""
        unit, amount = self._read(entry.figure, line, entry.first, column_path)
        if entry.said:
            unit, amount = with_said_unit(entry, unit, amount)
        if unit == Unit("percent") and not entry.figure.unit.scale:
            # A spreadsheet's number shares no sign with its neighbours: it has only lost its format.
            at, formatted = (line.index, entry.first), entry.source.stored is not None
            guessed = (at in self._guessed_rates or (formatted and at in self._percents)) and not entry.said
            if self._fractions.hold(line, entry.first, column_path, guessed=guessed):
                return NO_UNIT, ""
        if entry.source.scale and not unit.scale:
            unit = replace(unit, scale=entry.source.scale)
        return unit, amount

    def _read(self, figure: Figure, line: Line, index: int, column_path: tuple[str, ...]) -> Reading:
        if self._scraps:
            column_path = tuple(part for part in column_path if part not in self._scraps)
        row, column = row_side(line.path), column_side(column_path)
        special = (
            line.aside
            or self._subject
            or line.index in self._counts
            or _BASIC_OR_DILUTED.search(line.label)
            or (line.index, index) in self._percents
            or self._band.scale in RATE_SCALES
            or decimals_of(figure.value)
        )
        if row is not SILENT or column is not SILENT or special:
            return self._unit(figure, line, index, column_path)
        # Most figures have labels that say nothing of units, and then only their own looks count.
        looks = figure.unit, index, figure.value.adjusted(), self._band
        if looks not in self._plain:
            self._plain[looks] = self._unit(figure, line, index, column_path)
        return self._plain[looks]

    def _unit(self, figure: Figure, line: Line, index: int, column_path: tuple[str, ...]) -> Reading:
        own = figure.unit
        row, column = row_side(line.path), column_side(column_path)
        if own.scale in RATE_SCALES:
            measure = own.measure or _rate_measure(row.unit, column.unit, row.outer, self._band)
            return Unit(own.scale, measure=measure), ""
        if own.measure == "times" or (line.aside and not line.in_table_unit):
            return own, ""
        if not own.currency and not own.scale and (rate := self._rate(figure, line, index, row, column)):
            return rate, ""
        nearest = first_stated(unit for unit in (row.unit, column.unit) if unit.scale not in RATE_SCALES)
        around = [unit for unit in (row.outer, self._band, self._table) if unit.scale not in RATE_SCALES]
        stated = first_stated([nearest, *around])
        if line.index in self._counts and not column.subject and not own.scale:
            kind: Subject = "count" if is_measured(line.label) else "volume"
            return Unit(self._count_scale(figure, row, column, stated, kind), measure=row.unit.measure), ""
        subject = self._subject_of(figure, line, row, column)
        if subject != "per share" and self._is_among_amounts(line, index, row, column):
            subject = ""
        if not subject and self._heads_counts(index, column):
            subject = column.hint
        if subject == "per share":
            scales = (unit.scale for unit in (own, row.unit, column.unit, row.outer))
            small = next((scale for scale in scales if scale in ("cent", "pence")), "")
            currency = "GBP" if small == "pence" else self._currency_of(own, stated, index)
            return Unit(small, currency, "per share"), "exact"
        if subject == "shares":
            size = self._looks.largest[index] if column.subject or column.hint else abs(figure.value)
            scale = own.scale or self._share_scale(size, nearest, stated, column_path)
            return Unit(scale, measure="shares"), ""
        if subject in ("count", "volume"):
            scale = own.scale or self._count_scale(figure, row, column, stated, subject)
            return Unit(scale, measure=nearest.measure), ""
        if subject:
            return Unit(measure=subject if subject in ("years", "months", "days") else ""), ""
        if nearest == NO_UNIT and not own.scale and magnifies(stated.scale) and self._looks.is_ratio(line):
            return NO_UNIT, ""
        return self._amount(own, index, row, column, stated)

    def _amount(self, own: Unit, index: int, row: Side, column: Side, stated: Unit) -> Reading:
        measure = own.measure or row.unit.measure or stated.measure
        if measure == "per share" or (own.currency and not measure.startswith("per ")):
            measure = ""
        scale = own.scale or stated.scale
        if measure and not measure.startswith("per "):
            return Unit(scale, "", measure), ""
        # "US$ per barrel" and "(in dollars)" state a whole unit, which no scale from further out completes.
        if whole := bool(measure) or row.whole or column.whole:
            near = (
                own,
                row.unit,
                column.unit if column.whole or not magnifies(column.unit.scale) else NO_UNIT,
            )
            scale = next((unit.scale for unit in near if unit.scale not in ("", *RATE_SCALES)), "")
        exact = whole or (not scale and self._in_whole_units)
        return Unit(scale, self._currency_of(own, stated, index), measure), "exact" if exact else "scalable"

    def _is_among_amounts(self, line: Line, index: int, row: Side, column: Side) -> bool:
        """A section's label, or a loose word in a row's, does not outweigh the signs in its column."""
        loose = row.inherited or (row.subject == "volume" and line.summed)
        return loose and not column.subject and (line.path[:-1], index) in self._looks.priced_sections

    def _heads_parts(self, index: int, column_path: tuple[str, ...]) -> bool:
        """A row's currency is that of its amounts, and not of a "Share" or a "Weight" beside them."""
        column = column_side(column_path)
        if column.hint != "rate" or column.unit != NO_UNIT or self._looks.largest[index] > _LARGEST_RATE:
            return False
        return not MONEY.search(" ".join(column_path).lower().replace("share", ""))  # "Share of profit"

    def _heads_counts(self, index: int, column: Side) -> bool:
        """ "Common shares" heads their number, and not their value, if only other columns print a sign."""
        signed = self._looks.signed_columns
        return column.hint == "shares" and bool(signed) and index not in signed and not column.unit.currency

    def _count_scale(self, figure: Figure, row: Side, column: Side, stated: Unit, subject: Subject) -> str:
        """A table's scale reaches a count that is its subject, or that has decimals as no whole count has."""
        named = (row.unit, row.outer) if column.shared else (row.unit, column.unit, row.outer)
        near = next((unit.scale for unit in named if magnifies(unit.scale) and not unit.currency), "")
        about_counts = subject == self._subject and not stated.currency
        return near or (stated.scale if about_counts or (subject == "volume" and figure.value % 1) else "")

    def _rate(self, figure: Figure, line: Line, index: int, row: Side, column: Side) -> Unit | None:
        fitting = self._looks.may_hold_rates(index), abs(figure.value) <= _LARGEST_STATED_RATE
        for unit, fits in zip((column.unit, row.unit), fitting, strict=True):
            if unit.scale in RATE_SCALES and fits:
                return Unit(unit.scale, measure=unit.measure or _rate_measure(row.unit, row.outer))
        own_subject = "" if row.inherited else row.subject
        if row.unit != NO_UNIT or {own_subject, column.subject} - {"", "rate", "ratio"}:
            return None
        if column.hint == "rate" and self._looks.closes_at_a_hundred(index):
            return Unit("percent")
        if (line.index, index) in self._percents:
            return Unit("percent", measure=_rate_measure(row.outer, self._band))
        outer = next((unit for unit in (row.outer, self._band) if unit != NO_UNIT), NO_UNIT)
        if outer == NO_UNIT and column.unit == NO_UNIT:
            outer = self._table
        strayed = outer is row.outer and not self._looks.may_hold_rates(line.path[:-1])
        if outer.scale in RATE_SCALES and fitting[1] and not strayed:
            return outer
        signed = any(entry.figure and entry.figure.unit.currency for entry in line.values)
        named = column.subject == "rate" or (row.subject == "rate" and not line.summed and not signed)
        if (
            named
            and abs(figure.value) <= _LARGEST_RATE
            and not magnifies(column.unit.scale * (row.subject != "rate"))
        ):
            self._guessed_rates.add((line.index, index))
            return Unit("percent")
        return None

    def _subject_of(self, figure: Figure, line: Line, row: Side, column: Side) -> Subject:
        subject = column.subject or row.subject or self._subject
        if column.subject == "count" and {row.subject, self._subject} & {"shares", "per share"}:
            subject = "shares"
        elif row.subject == "per share" and not row.inherited and column.subject != "shares":
            subject = "per share"
        cents = decimals_of(figure.value) >= 2
        if subject == "count" and cents:
            return ""  # The word has strayed from a neighbour's header.
        small = abs(figure.value) < LARGEST_PER_SHARE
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
            self._looks.is_price(figure)
            and not is_a_price(line.label)
            and (figure.unit.currency or _BASIC_OR_DILUTED.search(line.label))
            and not figure.unit.scale
        ):
            return "per share" if not subject or figure.unit.currency else subject
        if figure.unit.currency or subject == "rate" or row.unit.currency:
            return ""
        loose = column.subject or row.inherited or subject == "volume" or (line.summed and subject != "count")
        if column.unit.currency and loose and subject != "shares":
            return ""
        return (
            "" if subject in ("ratio", "index", "years") and line.summed and not column.subject else subject
        )

    def _share_scale(self, size: Decimal, nearest: Unit, stated: Unit, column_path: tuple[str, ...]) -> str:
        texts = " ; ".join((*column_path, self._band_text, self._stated))
        if nearest.scale and not nearest.currency and not unit_exceptions(texts):
            return nearest.scale
        if named := share_scale(texts):
            return named
        limits = _UNSCALED_BESIDE_MONEY if stated.currency else _UNSCALED_SHARES
        return (
            "" if "shares" in unit_exceptions(texts) or size >= limits.get(stated.scale, 0) else stated.scale
        )

    def _currency_of(self, own: Unit, stated: Unit, index: int) -> str:
        currency = own.currency
        for other in (stated.currency, self._looks.sign_of(index)):
            if same_currency(currency, other):
                currency = common_currency(currency, other)
        return currency


def _rate_measure(*units: Unit) -> str:
    return next((unit.measure for unit in units if unit.scale in RATE_SCALES), "")
