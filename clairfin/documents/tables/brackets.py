"""Bracketed figures that comment on the line above, where brackets are no minus sign."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from clairfin.documents.tables.body_lines import Line
from clairfin.documents.tables.sheet import Entry, is_braced
from clairfin.finance.units import RATE_SCALES, Unit, find_unit

_EXPLAINED = re.compile(
    r"\b(?:in|within|inside) (?:the )?(?:pare\w+s|brackets?)"
    r" (?:indicates?|are|is|shows?|denotes?|represents?|refers? to) (?:the )?([^.;]+)",
    re.IGNORECASE,
)
_BRACES_EXPLAINED = re.compile(r"\b(?:braces|curly brackets)\b[^.;]*", re.IGNORECASE)
_STATUS_WORD = re.compile(r"\b(target|budget|estimate|forecast|provisional|revised)", re.IGNORECASE)
_MEANS_MINUS = re.compile(
    r"negative|loss|decrease|deficit|outflow|credit|debit|unfavou?r|deduct|reduc", re.IGNORECASE
)
_RATE = re.compile(r"growth|share|rate", re.IGNORECASE)
RATE_LABEL = re.compile(r"\(?(?:as |in )?(?:%|per ?cent)", re.IGNORECASE)
_OWN_SIGN = re.compile(r"\(\s?[-+−–]")
_UNEXPLAINED = "in brackets"


def bracket_meaning(notes: Iterable[str]) -> str:
    """What "figures in parentheses" are said to be, unless it is negative amounts."""
    for note in notes:
        if (match := _EXPLAINED.search(note)) and not _MEANS_MINUS.search(match[1]):
            return match[1].strip()
    return ""


def mark_asides(lines: list[Line], meaning: str) -> None:
    """Marks each such line, and gives its figures their printed sign and no unit of the table's."""
    stated = find_unit(meaning)
    scale = "percent" if (stated and stated.scale in RATE_SCALES) or _RATE.search(meaning) else ""
    pairs = [(a, b) for a, b in pairwise(lines) if _bracketed(b) and _figures(a) and not _bracketed(a)]
    # Unlabelled brackets under line after line are standard errors or the like.
    habit = sum(not line.label for _, line in pairs) > 2
    for above, line in pairs:
        signed = any(_OWN_SIGN.match(entry.text) for entry in line.values)
        if signed and RATE_LABEL.match(line.label):
            line.aside, line.label, line.band = line.label.strip("()"), "", False
            line.values = [_unbracketed(entry, "percent") for entry in line.values]
        elif signed or (not line.label and (meaning or habit)):
            # Words beside them are the rest of the label above.
            above.label, line.label = f"{above.label} {line.label}".strip(), ""
            line.aside = meaning or _UNEXPLAINED
            line.values = [_unbracketed(entry, scale) for entry in line.values]


def mark_braces(lines: list[Line], notes: Iterable[str]) -> None:
    """An unlabelled line in braces gives the line above again, as its target or the like."""
    explained = next(filter(None, map(_BRACES_EXPLAINED.search, notes)), None)
    status = _STATUS_WORD.search(explained[0]) if explained else None
    for at, line in enumerate(lines):
        braced = [entry for entry in _figures(line) if is_braced(entry.text)]
        if braced and at and not line.label and len(braced) == len(_figures(line)):
            line.aside = f"({status[1].lower()})" if status else "in braces"
            line.in_table_unit = bool(status)
        elif explained:
            # The note sets them apart from what their label says, so they must not answer for it.
            for entry in braced:
                entry.figure = None


def _figures(line: Line) -> list[Entry]:
    return [entry for entry in line.values if entry.figure]


def _bracketed(line: Line) -> bool:
    figures = _figures(line)
    return bool(figures) and all(entry.text.startswith("(") for entry in figures)


def _unbracketed(entry: Entry, scale: str) -> Entry:
    if entry.figure is None:
        return entry
    value = entry.figure.value if re.search("[-−–]", entry.text) else abs(entry.figure.value)
    unit = entry.figure.unit if entry.figure.unit.scale else Unit(scale)
    return replace(entry, figure=replace(entry.figure, value=value, unit=unit))
