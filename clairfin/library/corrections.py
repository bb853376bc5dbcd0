"""What a user says of a document, where its profile was read wrongly or not at all."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, get_args

from clairfin.documents.model import Profile, ReportKind
from clairfin.errors import InputError
from clairfin.finance.period_parser import find_periods, period_of
from clairfin.finance.periods import FiscalCalendar, Period, month_closed_by
from clairfin.finance.units import SCALE_FACTORS, currency_named

MAX_LETTERS = 200
KINDS: tuple[ReportKind, ...] = tuple(kind for kind in get_args(ReportKind) if kind)
SCALES = tuple(scale for scale, factor in SCALE_FACTORS.items() if factor > 1)
NO_SCALE = "units"
_LEAP_YEAR = 2000
_MONTH_THEN_DAY = re.compile(r"(\d\d?)(?:-(\d\d?))?")


@dataclass(frozen=True, slots=True)
class Corrections:
    """None leaves a part as it was read."""

    issuer: str | None = None
    kind: ReportKind | None = None
    period: Period | None = None
    year_end: tuple[int, int | None] | None = None
    """The month, and the day if it was given."""
    named_for_start: bool | None = None
    currency: str | None = None
    scale: str | None = None

    @property
    def parts(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def updated(self, newer: "Corrections") -> "Corrections":
        return replace(self, **newer.parts)

    def applied(self, read: Profile) -> Profile:
        if not (parts := self.parts):
            return read
        own = {name: value for name, value in parts.items() if hasattr(read, name)}
        return replace(read, **own, calendar=self._calendar(read.calendar), corrected=tuple(parts))

    def _calendar(self, read: FiscalCalendar) -> FiscalCalendar:
        """What was read of the weeks and the names of one year end says nothing of another."""
        calendar, own = read, self.period
        year_end = self.year_end
        if year_end is None and own and own.months == 12 and own.month and own.day:
            year_end = own.month, own.day
        if year_end:
            same = read.end_month and month_closed_by(read.end_month, read.end_day) == month_closed_by(
                *year_end
            )
            calendar = replace(read if same else FiscalCalendar(), end_month=year_end[0], end_day=year_end[1])
        named = calendar.named_for_start if self.named_for_start is None else self.named_for_start
        return replace(calendar, named_for_start=named)


def corrections_from(**said: str | None) -> Corrections:
    """From a user's words for each part. Bad ones raise InputError."""
    parsed = {}
    for part, text in said.items():
        if text is not None:
            name, parse = _PARSERS[part]
            parsed[name] = parse(_checked(part.replace("_", " "), text))
    return Corrections(**parsed)


def _checked(part: str, text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"The {part} must be text, and {text!r} is not. Put it in quotes.")
    words = " ".join(text.split())
    if not words:
        raise InputError(f"The {part} is empty. Give one, or reset the profile to undo a correction.")
    if len(words) > MAX_LETTERS or not words.isprintable():
        raise InputError(f"The {part} must be at most {MAX_LETTERS} printable characters. Correct it.")
    return words


def _kind(text: str) -> ReportKind:
    for kind in KINDS:
        if kind == text.lower().replace("-", " "):
            return kind
    raise InputError(f"{text!r} is not a kind of report. Use one of: {', '.join(KINDS)}.")


def _period(text: str) -> Period:
    mentions = find_periods(text)
    period = mentions[0].period if len(mentions) == 1 else None if mentions else period_of([text])
    rest = text.replace(period.label, "") if period else ""
    if period is None or period.year is None or re.search(r"\d", rest) or not _is_a_day(period):
        raise InputError(
            f"{text!r} is not one period with its year. "
            'Write it as "FY2024", "Q3 2024", "March 2024" or "year ended 30 June 2024".'
        )
    return period


def _year_end(text: str) -> tuple[int, int | None]:
    if digits := _MONTH_THEN_DAY.fullmatch(text):
        end = Period(text, month=int(digits[1]), day=int(digits[2]) if digits[2] else None)
    else:
        end = period_of([text.title()]) or Period(text)
    whole = end.label.lower() == text.lower() and (end.day or not end.year)
    if end.month is None or not whole or not _is_a_day(end):
        raise InputError(f'{text!r} is not a year end. Write it as "June", "30 June" or "06-30".')
    return end.month, end.day


def _is_a_day(period: Period) -> bool:
    year = _LEAP_YEAR if period.fiscal or period.year is None else period.year
    try:
        date(year, *(1 if part is None else part for part in (period.month, period.day)))
    except ValueError:
        return False
    return True


def _named_for_start(text: str) -> bool:
    if text.lower() not in ("start", "end"):
        raise InputError(f'A year is named for its "start" or its "end", not {text!r}. Use one of those.')
    return text.lower() == "start"


def _currency(text: str) -> str:
    code = currency_named(text) or currency_named(text.upper()) or text
    if not re.fullmatch(r"[A-Z]{3}", code):
        raise InputError(
            f"{text!r} does not name one currency. Give its code in capitals, such as USD or EUR."
        )
    return code


def _scale(text: str) -> str:
    word = text.lower().removesuffix("s")
    if f"{word}s" == NO_SCALE:
        return ""
    if word not in SCALES:
        raise InputError(f"{text!r} is not a scale. Use one of: {', '.join((NO_SCALE, *SCALES))}.")
    return word


_PARSERS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "issuer": ("issuer", str),
    "kind": ("kind", _kind),
    "period": ("period", _period),
    "year_end": ("year_end", _year_end),
    "named_for": ("named_for_start", _named_for_start),
    "currency": ("currency", _currency),
    "scale": ("scale", _scale),
}
