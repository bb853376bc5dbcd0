"""What a row's or a column's labels say of its figures: their unit, and what kind of thing they count."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from clairfin.documents.tables.stated_units import NO_UNIT, first_stated, label_unit
from clairfin.finance.units import RATE_SCALES, Unit

Subject = Literal["", "shares", "per share", "count", "years", "months", "days", "ratio", "rate", "index"]

_SUBJECTS: dict[Subject, str] = {
    "shares": r"(?:weighted|average)\b.*\b(?:shares|stock outstanding)\b(?!.*price)"
    r"|\bshares\b.*\b(?:outstanding|used|in issue)\b"
    r"|(?:number|no\.) of (?:[\w-]+ ){0,3}(?:shares|options|units|awards|rsus|rights|warrants)"
    r"|^(?:(?:total|basic|diluted|common|ordinary) )*(?:shares|options|rsus|psus)$|^denominator|dilutive",
    "per share": r"\bper[ -](?:[\w-]+ ){0,4}(?:share|ads|unit)\b|\beps\b"
    r"|(?:exercise|share|stock) price|average.*(?:grant.date|fair value)",
    "years": r"\(years\)|\bin years\b|^years$"
    r"|\b(?:useful|expected|contractual|remaining) (?:li[fv]es?|term)$",
    "months": r"\(months\)|\bin months\b|^months of\b",
    "days": r"\(days\)|\bin days\b|^days\b|\bdays$|^d[spi]o$",
    "count": r"\b(?:number|no\.) of\b|^number$|\(number\)|headcount|\bftes?\b"
    r"|full.time (?:equivalent|employees)|^(?:total )?employees\b(?: at|$)",
    "index": r"^index\b|\bindex(?: \(.*\))?$|=\s?100\b",
    "ratio": r"\bratio(?: \(.*\))?$|^ratio of|^velocity\b|\(times\)|exchange rates?(?: \(.*\))?$",
    "rate": r"^(?!.*\b(?:at|in|of|on) )(?:.*\b(?:tax|interest|discount|growth|inflation|unemployment) rates?"
    r"|.*\b(?:margins?|yield|volatility|inflation|growth))(?: \([\w/-]{1,5}\))?$|^return on|^rate of",
}
_SUBJECT = [(subject, re.compile(pattern, re.IGNORECASE)) for subject, pattern in _SUBJECTS.items()]
# These name a share or a per-share figure only to describe an amount.
_DESCRIBES_AMOUNT = re.compile(
    r"par value|[$€£]\s?\d*\.\d|\d\s?(?:p|cents)\b|\d,\d{3}|authori[sz]ed|^numerator|^amounts?$"
    r"|^(?:net )?(?:income|earnings|profit|loss)\b(?:(?! per ).)*\b(?:used|for)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Side:
    """What a row's or a column's labels say."""

    unit: Unit
    subject: Subject
    inherited: bool
    """Whether the subject is a section's, and not the label's own."""
    outer: Unit = NO_UNIT
    under_shares: bool = False


SILENT = Side(NO_UNIT, "", False)


@lru_cache(maxsize=32768)
def subject_of(label: str) -> Subject | None:
    """None where the label leaves the question to its section."""
    if _DESCRIBES_AMOUNT.search(label):
        return ""
    return next((subject for subject, pattern in _SUBJECT if pattern.search(label)), None)


@lru_cache(maxsize=16384)
def row_side(path: tuple[str, ...]) -> Side:
    subjects = [subject_of(part) for part in reversed(path)]
    subject: Subject = next((one for one in subjects if one is not None), "")
    units = [_row_unit(part) for part in reversed(path)] or [NO_UNIT]
    inherited = bool(path) and subjects[0] is None
    if not subject and "shares" not in subjects and set(units) == {NO_UNIT}:
        return SILENT
    return Side(units[0], subject, inherited, first_stated(units[1:]), "shares" in subjects[1:2])


def _row_unit(label: str) -> Unit:
    """A row named "Sterling" is about sterling, and need not be in it."""
    unit = label_unit(label)
    return NO_UNIT if unit.currency and not unit.scale and not re.search(r"[($€£¥₹]", label) else unit


@lru_cache(maxsize=16384)
def column_side(path: tuple[str, ...]) -> Side:
    named = [part for part in path if not part.lower().startswith("base")] or path
    subjects = [subject_of(part) for part in (*named[-1:], " ".join(named), *reversed(named))]
    units = [label_unit(part) for part in reversed(path)]
    if path and re.search(r"(?i)\bamount\b|\$", path[-1]):
        units = [unit for unit in units if unit.scale not in RATE_SCALES or unit is units[0]]
    subject: Subject = next((one for one in subjects if one is not None), "")
    side = Side(first_stated(units), subject, bool(subject) and subject_of(" ".join(named[-2:])) != subject)
    return SILENT if side == SILENT else side
