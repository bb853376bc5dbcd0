"""Shows and corrects what a document says about itself."""

import os
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from clairfin.api.documents import Add, Named, entries_for
from clairfin.errors import InputError
from clairfin.finance.periods import MONTH_NAMES
from clairfin.finance.spans import span_of
from clairfin.library import Entry, Library
from clairfin.library.corrections import Corrections, corrections_from
from clairfin.library.sources import expanded
from clairfin.reasoners.resources import open_library
from clairfin.settings import load_settings


@dataclass(frozen=True, slots=True)
class ReportProfile:
    """An empty part is one that the document does not support."""

    name: str
    issuer: str
    kind: str
    period: str
    period_start: date | None
    period_end: date | None
    year_end: str
    named_for: str
    """Whether a fiscal year is named for the year of its "start" or of its "end"."""
    currency: str
    scale: str
    corrected: tuple[str, ...]
    """The parts that a user has set."""

    def to_json(self) -> dict[str, Any]:
        days = {name: day.isoformat() for name, day in asdict(self).items() if isinstance(day, date)}
        return {**asdict(self), **days, "corrected": list(self.corrected)}


def profile(
    document: Named,
    *,
    issuer: str | None = None,
    kind: str | None = None,
    period: str | None = None,
    year_end: str | None = None,
    named_for: str | None = None,
    currency: str | None = None,
    scale: str | None = None,
    reset: bool = False,
    library: Named | None = None,
) -> ReportProfile:
    """The profile of a library entry, or of a file, which is added if it is new.

    Each part that is given is corrected in the library. `reset` first drops the earlier corrections.
    Bad input raises ClairfinError, and changes nothing.
    """
    corrections = corrections_from(
        issuer=issuer,
        kind=kind,
        period=period,
        year_end=year_end,
        named_for=named_for,
        currency=currency,
        scale=scale,
    )
    return corrected_profile(open_library(load_settings(library=library)), document, corrections, reset=reset)


def corrected_profile(
    library: Library, document: Named, corrections: Corrections, *, reset: bool, add: Add | None = None
) -> ReportProfile:
    if str(document) and os.path.isdir(expanded(document)):  # noqa: PTH112
        raise InputError(f"{document} is a folder, and a profile is one document's. Name a file in it.")
    [entry] = entries_for(document, library, add)
    if reset or corrections.parts:
        library.correct(entry.id, corrections, reset=reset)
    return profile_of(library.current(entry.id))


def profile_of(entry: Entry) -> ReportProfile:
    own, calendar = entry.profile, entry.profile.calendar
    month = MONTH_NAMES[calendar.end_month - 1] if calendar.end_month else ""
    return ReportProfile(
        entry.name,
        own.issuer,
        own.kind,
        own.period.label if own.period else "",
        *span_of(own.period, calendar),
        year_end=f"{month} {calendar.end_day or ''}".strip(),
        named_for="start" if calendar.named_for_start else "end" if month else "",
        currency=own.currency,
        scale=own.scale,
        corrected=tuple(part.removesuffix("_start") for part in own.corrected),
    )
