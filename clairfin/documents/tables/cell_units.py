"""The unit of each figure: the nearest one stated, unless the scale leaves out figures of its kind."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from clairfin.documents.tables.lines import Line
from clairfin.documents.tables.percent_signs import implied_percents
from clairfin.documents.tables.stated_units import (
    NO_UNIT,
    caption_unit,
    first_stated,
    label_unit,
    magnifies,
    share_scale,
)
from clairfin.finance.figures import Figure
from clairfin.finance.units import RATE_SCALES, Unit, common_currency, same_currency, unit_exceptions

Subject = Literal["", "shares", "per share", "count", "years", "days", "ratio", "rate", "index"]

_SUBJECTS: dict[Subject, str] = {
    "shares": r"(?:weighted|average)\b.*\b(?:shares|stock outstanding)\b(?!.*price)"
    r"|\bshares\b.*\b(?:outstanding|used|in issue)\b"
    r"|(?:number|no\.) of (?:[\w-]+ ){0,3}(?:shares|options|units|awards|rsus|rights|warrants)"
    r"|^(?:(?:total|basic|diluted|common|ordinary) )*(?:shares|options|rsus|psus)$|^denominator|dilutive",
    "per share": r"\bper[ -](?:[\w-]+ ){0,4}(?:share|ads|unit)\b|\beps\b"
    r"|(?:exercise|share|stock) price|average.*(?:grant.date|fair value)",
    "years": r"\(years\)|\bin years\b|^years$"
    r"|\b(?:useful|expected|contractual|remaining) (?:li[fv]es?|term)$",
    "days": r"\(days\)|\bin days\b|^days\b|\bdays$|^d[spi]o$",
    "count": r"\b(?:number|no\.) of\b|^number$|\(number\)|headcount|\bftes?\b"
    r"|full.time (?:equivalent|employees)|^(?:total )?employees\b(?: at|$)",
    "index": r"^index\b|\bindex(?: \(.*\))?$|=\s?100\b",
    "ratio": r"\bratio(?: \(.*\))?$|^ratio of|\(times\)|exchange rates?(?: \(.*\))?$",
    "rate": r"^(?!.*\b(?:at|in|of|on) )(?:.*\b(?:tax|interest|discount|growth|inflation|unemployment) rates?"
    r"|.*\b(?:margins?|yield|volatility|inflation|growth))$|^return on|^rate of",
}
_SUBJECT = [(subject, re.compile(pattern, re.IGNORECASE)) for subject, pattern in _SUBJECTS.items()]
# These name a share or a per-share figure only to describe an amount.
_DESCRIBES_AMOUNT = re.compile(
    r"par value|[$€£]\s?\d*\.\d|\d\s?(?:p|cents)\b|\d,\d{3}|authori[sz]ed|^numerator|^amounts?$"
    r"|^(?:net )?(?:income|earnings|profit|loss)\b(?:(?! per ).)*\b(?:used|for)\b",
    re.IGNORECASE,
)
_BASIC_OR_DILUTED = re.compile(r"\b(?:basic|diluted)\b", re.IGNORECASE)
_LARGEST_RATE = 100
_LARGEST_PER_SHARE = 1000
_LARGEST_STATED_RATE = 10_000

_UNSCALED_SHARES = {"thousand": 30_000_000, "million": 100_000}
"""No issuer has this many thousands or millions of shares, so such a count is in units."""
_UNSCALED_AMOUNT = 5_000_000
"""A table with larger figures is not assumed to be in the document's usual scale."""


@dataclass(frozen=True, slots=True)
class _Side:
    """What a row's or a column's labels say."""

    unit: Unit
    subject: Subject
    inherited: bool
    """Whether the subject is a section's, and not the label's own."""
    outer: Unit = NO_UNIT
    under_shares: bool = False


@lru_cache(maxsize=32768)
def _subject(label: str) -> Subject | None:
    """None where the label leaves the question to its section."""
    if _DESCRIBES_AMOUNT.search(label):
        return ""
    return next((subject for subject, pattern in _SUBJECT if pattern.search(label)), None)


@lru_cache(maxsize=16384)
def _row_side(path: tuple[str, ...]) -> _Side:
    subjects = [_subject(part) for part in reversed(path)]
    subject: Subject = next((one for one in subjects if one is not None), "")
    units = [_row_unit(part) for part in reversed(path)] or [NO_UNIT]
    inherited = bool(path) and subjects[0] is None
    return _Side(units[0], subject, inherited, first_stated(units[1:]), "shares" in subjects[1:2])


def _row_unit(label: str) -> Unit:
    """A row named "Sterling" is about sterling, and need not be in it."""
    unit = label_unit(label)
    return NO_UNIT if unit.currency and not unit.scale and not re.search(r"[($€£¥₹]", label) else unit


@lru_cache(maxsize=16384)
def _column_side(path: tuple[str, ...]) -> _Side:
    named = [part for part in path if not part.lower().startswith("base")] or path
    subjects = [_subject(part) for part in (*named[-1:], " ".join(named), *reversed(named))]
    units = [label_unit(part) for part in reversed(path)]
    if path and re.search(r"(?i)\bamount\b|\$", path[-1]):
        units = [unit for unit in units if unit.scale not in RATE_SCALES or unit is units[0]]
    return _Side(first_stated(units), next((one for one in subjects if one is not None), ""), False)


def _decimals(figure: Figure) -> int:
    return -int(figure.value.as_tuple().exponent)


class UnitReader:
    """Reads the units of one block of lines. `stated` holds the texts around it, nearest first."""

    def __init__(self, lines: list[Line], stated: Sequence[str], currency: str, default_scale: str) -> None:
        figures = [entry.figure for line in lines for entry in line.values if entry.figure]
        amounts = [figure for figure in figures if figure.unit.scale not in RATE_SCALES]
        signs = Counter(figure.unit.currency for figure in figures if figure.unit.currency)
        self._sign = next(iter(signs)) if len(signs) == 1 else ""
        self._cents_stand_out = 3 * sum(_decimals(figure) < 2 for figure in amounts) >= len(amounts)
        self._priced_sections = {
            (line.path[:-1], entry.first)
            for line in lines
            for entry in line.values
            if entry.figure and entry.figure.unit.currency and _decimals(entry.figure) < 2
        }
        self._stub_subject = _subject(stated[0]) if stated and not signs else None
        self._currency = currency
        largest = max((abs(figure.value) for figure in amounts), default=0)
        units = [caption_unit(text) for text in stated]
        if signs or largest > _LARGEST_STATED_RATE or len(figures) > 2 * len(amounts):
            # The caption's "percent" is about the figures that print the sign, not about these.
            units = [unit for unit in units if unit.scale not in RATE_SCALES]
        self._table = first_stated(units)
        if not self._table.scale and largest < _UNSCALED_AMOUNT and (signs or self._table.currency):
            self._table = Unit(default_scale, self._table.currency, self._table.measure)
        self._stated = " ; ".join(stated)
        self._percents = implied_percents(lines, scaled=magnifies(self._table.scale))
        self._band = NO_UNIT
        self._band_text = ""

    def enter_band(self, label: str) -> None:
        if (unit := caption_unit(label)) != NO_UNIT:
            self._band, self._band_text = unit, label

    def unit(self, figure: Figure, line: Line, index: int, column_path: tuple[str, ...]) -> Unit:
        own = figure.unit
        row, column = _row_side(line.path), _column_side(column_path)
        if own.scale in RATE_SCALES:
            return Unit(
                own.scale, measure=own.measure or _rate_measure(row.unit, column.unit, row.outer, self._band)
            )
        if own.measure == "times" or line.aside:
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
                scale if subject == "count" else "", measure=subject if subject in ("years", "days") else ""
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

    def _rate(self, figure: Figure, line: Line, index: int, row: _Side, column: _Side) -> Unit | None:
        for unit in (column.unit, row.unit):
            if unit.scale in RATE_SCALES:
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

    def _subject_of(self, figure: Figure, line: Line, row: _Side, column: _Side) -> Subject:
        subject = column.subject or row.subject or ("shares" if self._stub_subject == "shares" else "")
        if row.subject == "per share" and not row.inherited and column.subject != "shares":
            subject = "per share"
        cents = _decimals(figure) >= 2
        small = abs(figure.value) < _LARGEST_PER_SHARE
        odd_cents = cents and small and self._cents_stand_out
        if subject == "per share":
            if magnifies(row.unit.scale):
                return ""
            if row.under_shares and not cents and not figure.unit.currency:
                return "shares"
            named = column.subject or not row.inherited or _BASIC_OR_DILUTED.search(line.label)
            in_cents = {row.unit.scale, row.outer.scale, column.unit.scale} & {"cent", "pence"}
            return subject if cents or in_cents or (named and (small or not row.inherited)) else ""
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
