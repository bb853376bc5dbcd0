"""What a grid's columns are: files, issuers, or the periods of one issuer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast, get_args

from clairfin.audit.period_check import asked_periods
from clairfin.errors import InputError
from clairfin.exports.grid_contents import By
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period, length_of, periods_between, time_order
from clairfin.finance.relative import Present
from clairfin.library import Entry, Library
from clairfin.library.mentions import issuers_of, present_of
from clairfin.library.routing import MOST_DOCUMENTS, coverage_of

ISSUERS_NAMED = 4
_LISTING = re.compile(r"(?i)[\s,;]*(?:and\s*)?")
_RANGE = re.compile(r"(?i)\s*(?:to|through|[-–—]|\.\.)\s*")


@dataclass(frozen=True)
class Column:
    title: str
    entries: list[Entry]
    period: Period | None = None
    """Only where the columns are periods."""

    @property
    def present(self) -> Present:
        """What its rows ask about, or count their periods from."""
        latest = present_of(
            [each for each in self.entries if each.profile.period and each.profile.period.year]
        )
        return replace(latest, period=self.period or latest.period)

    def reports_for(self, question: str, period: Period | None, library: Library) -> list[Entry]:
        """The few that are likeliest to print each period. Among them, a later one's restatement prevails."""
        if len(self.entries) <= MOST_DOCUMENTS:
            return self.entries
        fitting, chosen = library.by_fit(question, self.entries), list[Entry]()
        for asked in [period] if period else asked_periods(question):
            covers = {each.id: coverage_of(each.profile.period, each.profile, asked) for each in fitting}
            chosen += sorted(fitting, key=lambda each: -covers[each.id])[:MOST_DOCUMENTS]
        return list({each.id: each for each in chosen or fitting[:MOST_DOCUMENTS]}.values())


@dataclass(frozen=True)
class Layout:
    by: By = "file"
    periods: tuple[Period, ...] = ()
    """With none, the periods are the reports' own."""

    def columns(self, entries: list[Entry]) -> list[Column]:
        if not entries:
            raise InputError("The library is empty. Name a report, or run: clairfin ingest FILE")
        if self.by == "file":
            return [Column(entry.name, [entry]) for entry in entries]
        issuers = _by_issuer(entries)
        if self.by == "issuer":
            return issuers
        stated = [each.title for each in issuers if any(entry.profile.issuer for entry in each.entries)]
        if stated[1:]:
            names = "; ".join(stated[:ISSUERS_NAMED]) + "; …" * (len(stated) > ISSUERS_NAMED)
            raise InputError(f"The reports are from several issuers ({names}). For periods, choose one's.")
        return [Column(each.label, entries, each) for each in self.periods or _own_periods(entries)]


def layout_of(by: str | None, periods: Iterable[str]) -> Layout:
    named = tuple(dict.fromkeys(period for text in periods for period in _periods_in(str(text))))
    by = by or ("period" if named else "file")
    if by not in get_args(By):
        raise InputError(f"Columns cannot be by “{by}”. Use one of: {', '.join(get_args(By))}.")
    if named and by != "period":
        raise InputError(f"Periods are named, but the columns are by {by}. Leave out one or the other.")
    return Layout(cast(By, by), named)


def _periods_in(text: str) -> list[Period]:
    periods, at = list[Period](), 0
    for found in find_periods(text):
        link = text[at : found.start]
        if found.period.year and periods and _RANGE.fullmatch(link):
            periods += periods_between(periods.pop(), found.period)
        elif found.period.year and _LISTING.fullmatch(link):
            periods.append(found.period)
        else:
            break
        at = found.end
    if not _LISTING.fullmatch(text, at):
        raise InputError(f"“{text}” is not a list of periods. Write one like “FY23, FY24” or “2020 to 2024”.")
    return periods


def _by_issuer(entries: Sequence[Entry]) -> list[Column]:
    issuer, groups = issuers_of(entries).issuer, defaultdict[str, list[Entry]](list)
    for entry in entries:
        groups[issuer[entry.id]].append(entry)
    return [
        Column(next(filter(None, (each.profile.issuer for each in own)), own[0].name), own)
        for own in groups.values()
    ]


def _own_periods(entries: Sequence[Entry]) -> list[Period]:
    dated = ((each.profile.period, each.profile.calendar) for each in entries)
    own = {(time_order(p, calendar)[0], length_of(p)): p for p, calendar in dated if p and p.year}
    if not own:
        raise InputError("No report states its period. Name the columns' periods, such as “FY23, FY24”.")
    return [own[key] for key in sorted(own)]
