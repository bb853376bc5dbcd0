"""Brackets that a table's notes give another meaning than a minus sign."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from clairfin.documents.tables.lines import Line
from clairfin.documents.tables.sheet import Entry
from clairfin.finance.units import RATE_SCALES, Unit, find_unit

_EXPLAINED = re.compile(
    r"\b(?:in|within|inside) (?:the )?(?:parenthes[ei]s|brackets?)"
    r" (?:indicates?|are|is|shows?|denotes?|represents?|refers? to) (?:the )?([^.;]+)",
    re.IGNORECASE,
)
_MEANS_MINUS = re.compile(
    r"negative|loss|decrease|deficit|outflow|credit|debit|unfavou?rable|deduct|reduc", re.IGNORECASE
)
_RATE = re.compile(r"growth|share|rate", re.IGNORECASE)


def bracket_meaning(notes: Iterable[str]) -> str:
    """What "figures in parentheses" are said to be, unless it is negative amounts."""
    for note in notes:
        if (match := _EXPLAINED.search(note)) and not _MEANS_MINUS.search(match[1]):
            return match[1].strip()
    return ""


def read_asides(lines: list[Line], meaning: str) -> None:
    """Gives each unlabelled line of bracketed figures the label above it, and its printed sign."""
    stated = find_unit(meaning)
    rate = (stated and stated.scale in RATE_SCALES) or _RATE.search(meaning)
    for above, line in pairwise(lines):
        figures = [entry for entry in line.values if entry.figure]
        if line.label or line.closes or not figures or not above.values:
            continue
        signed = any("+" in entry.text for entry in figures)
        if (meaning or signed) and all(entry.text.startswith("(") for entry in figures):
            line.path = (*above.path, meaning or "in brackets")
            line.values = [_unbracketed(entry, "percent" if rate else "") for entry in line.values]
        elif all(entry.figure and entry.figure.unit.scale in RATE_SCALES for entry in figures):
            line.path = (*above.path, "%")


def _unbracketed(entry: Entry, scale: str) -> Entry:
    if entry.figure is None:
        return entry
    value = entry.figure.value if re.search("[-−–]", entry.text) else abs(entry.figure.value)
    unit = entry.figure.unit if entry.figure.unit.scale else Unit(scale)
    return replace(entry, figure=replace(entry.figure, value=value, unit=unit))
