"""Inline XBRL: what a filing's tags say of its figures and of itself.

The HTML parser has put the names of elements and attributes in lower case.
"""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from lxml.html import HtmlElement

from clairfin.documents.model import Profile
from clairfin.documents.profile.kind import FORM_KINDS
from clairfin.finance.figures import parse_figure
from clairfin.finance.period_parser import period_of
from clairfin.finance.periods import MONTH_NAMES, FiscalCalendar, Period
from clairfin.finance.spans import YEARS_READ
from clairfin.finance.units import Unit

_MULTIPLES = {0: "", 3: "thousand", 5: "lakh", 6: "million", 7: "crore", 9: "billion", 12: "trillion"}
_RATES = {-2: "percent", -4: "basis point"}
_LENGTHS = {3: "Three months", 6: "Six months", 9: "Nine months", 12: "Year"}
_DAYS_A_MONTH = 365.25 / 12
_DAYS_OFF = 7
"""Quarters and years that are counted in weeks are this near to a whole number of months."""
_LAST_WEEK = timedelta(weeks=51)
_MONTH_AND_DAY = re.compile(r"-*(0?[1-9]|1[0-2])[-/](0?[1-9]|[12]\d|3[01])")


@dataclass(frozen=True, slots=True)
class Tag:
    concept: str
    size: Decimal
    """The digits that it wraps. Its sign is the concept's convention, and not what the page shows."""
    unit: Unit
    period: Period | None


class Tags:
    """Made before hidden text is dropped, since contexts and units are declared there."""

    def __init__(self, root: HtmlElement) -> None:
        self._days: dict[str, list[date]] = {}
        self._measures: dict[str, list[str]] = {}
        for declared in (each for resources in root.iter("ix:resources") for each in resources.iter()):
            if _name(declared) == "context":
                self._days[declared.get("id", "")] = _days(declared)
            elif _name(declared) == "unit":
                self._measures[declared.get("id", "")] = _texts(declared, "measure")
        self.cover = self._cover(root) if self._days else Profile()

    def in_cell(self, cell: HtmlElement) -> Tag | None:
        """None where it holds several figures. One that is tagged for several periods has none of them."""
        tags = [tag for element in cell.iter("ix:nonfraction") if (tag := self._tag(element))]
        if len({(tag.size, tag.unit) for tag in tags}) != 1:
            return None
        first = tags[0]
        agreed = all(tag.period == first.period for tag in tags)
        return first if agreed else Tag(first.concept, first.size, first.unit, None)

    def _tag(self, element: HtmlElement) -> Tag | None:
        comma = re.search(r"comma-?decimal|num(?:dot|space)comma$", element.get("format", "")) is not None
        figure = parse_figure(element.text_content(), decimal_comma=comma)
        unit = _unit(self._measures.get(element.get("unitref", ""), []), element.get("scale", "0"))
        if figure is None or unit is None or not element.get("name"):
            return None
        days = self._days.get(element.get("contextref", ""), [])
        return Tag(element.get("name"), abs(figure.value), unit, _period(days))

    def _cover(self, root: HtmlElement) -> Profile:
        """The cover's tags share one context, from the fiscal year's first day to the report's last."""
        tags = {each.get("name"): each for each in reversed(list(root.iter("ix:nonnumeric")))}
        issuer, form, year_end, year = (
            _words(tags.get(f"dei:{name}"))
            for name in (
                "EntityRegistrantName",
                "DocumentType",
                "CurrentFiscalYearEndDate",
                "DocumentFiscalYearFocus",
            )
        )
        ending = tags.get("dei:DocumentPeriodEndDate")
        days = [] if ending is None else self._days.get(ending.get("contextref", ""), [])
        late = bool(days) and len(year) == 4 and year.isdecimal() and int(year) < (days[0] + _LAST_WEEK).year
        return Profile(
            title=f"{issuer} Form {form}" if issuer and form else "",
            issuer=issuer,
            period=_ending(days[-1], 3) if days and form.startswith("10-Q") else _period(days),
            calendar=_calendar(year_end, named_for_start=late),
            currency=self._main_currency(root),
            kind=FORM_KINDS.get(form.partition("/")[0], ""),
        )

    def _main_currency(self, root: HtmlElement) -> str:
        used = Counter(each.get("unitref", "") for each in root.iter("ix:nonfraction"))
        currencies = (_currency(self._measures.get(unit, [])) for unit, _ in used.most_common())
        return next(filter(None, currencies), "")


def _name(element: HtmlElement) -> str:
    return str(element.tag).rpartition(":")[2]


def _texts(element: HtmlElement, *names: str) -> list[str]:
    return [each.text_content().strip() for each in element.iter() if _name(each) in names]


def _words(element: HtmlElement | None) -> str:
    """A tag may stop inside a word, to match the register: "Norland Corp" of "Norland Corporation"."""
    if element is None:
        return ""
    rest = re.match(r"[A-Za-z]+", element.tail or "")
    return " ".join((element.text_content() + (rest[0] if rest else "")).split())


def _days(context: HtmlElement) -> list[date]:
    """One for an instant, and the first and last for a duration."""
    try:
        days = [date.fromisoformat(text[:10]) for text in _texts(context, "startdate", "enddate", "instant")]
    except ValueError:
        return []
    return days if days == sorted(days) and all(day.year in YEARS_READ for day in days) else []


def _period(days: list[date]) -> Period | None:
    """None for a duration that is no whole number of months, as a Period would misstate its start."""
    if len(days) != 2:
        return _ending(days[0], 0) if days else None
    length = (days[1] - days[0]).days + 1
    months = round(length / _DAYS_A_MONTH)
    whole = months > 0 and abs(length - months * _DAYS_A_MONTH) <= _DAYS_OFF
    return _ending(days[1], months) if whole else None


def _ending(day: date, months: int) -> Period:
    label = f"{MONTH_NAMES[day.month - 1]} {day.day}, {day.year}"
    if months:
        label = f"{_LENGTHS.get(months, f'{months}-month period')} ended {label}"
    return Period(label, day.year, month=day.month, day=day.day, months=months)


def _calendar(year_end: str, *, named_for_start: bool) -> FiscalCalendar:
    """Filers write "--12-31", "12/31" or "December 31"."""
    if digits := _MONTH_AND_DAY.fullmatch(year_end):
        return FiscalCalendar(int(digits[1]), int(digits[2]), named_for_start)
    named = period_of([year_end])
    return FiscalCalendar(named.month, named.day, named_for_start) if named else FiscalCalendar()


def _currency(measures: list[str]) -> str:
    prefix, _, code = measures[0].partition(":") if measures else ("", "", "")
    return code.upper() if prefix == "iso4217" else ""


def _unit(measures: list[str], scale: str) -> Unit | None:
    """`measures` holds one, or a numerator and a denominator. None for a scale that has no name."""
    if not measures or not re.fullmatch(r"[-+]?[0-9]{1,2}", scale.strip()):
        return None
    currency, power = _currency(measures), int(scale)
    fractions = {-2: "pence" if currency == "GBP" else "cent"} if currency else _RATES
    name = _MULTIPLES.get(power, fractions.get(power))
    shares = measures[-1].rpartition(":")[2] == "shares"
    measure = ("per share" if len(measures) > 1 else "shares") if shares else ""
    return None if name is None else Unit(name, currency, measure)
