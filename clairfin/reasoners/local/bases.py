"""What a rate of change is measured against: the year, the quarter or the month before."""

import re
from functools import lru_cache

_MOVE = r"(?:\w+ )?(?:change|increase|rise|fall|growth|inflation|rate)"
_BASES = {
    "average": r"(?:12|twelve)[ -]months? (?:moving )?av(?:era)?g|moving average"
    r"|annual average|average annual",
    "month": rf"month[ -](?:on|to|over)[ -]month|\bm[-/]?o?-?m\b|monthly {_MOVE}"
    r"|(?:previous|preceding|last) month|month (?:before|earlier|ago)",
    "quarter": r"quarter[ -](?:on|to|over)[ -]quarter|\bq[-/]?o?-?q\b|(?:previous|preceding|last) quarter",
    "year": r"year[ -](?:on|to|over)[ -]year|\by[-/]?o?-?y\b|point[ -]to[ -]point"
    r"|(?:previous|preceding|last) year|year (?:before|earlier|ago)|(?:12|twelve)[ -]month change",
}
_PATTERNS = {name: re.compile(source, re.IGNORECASE) for name, source in _BASES.items()}

# What is taken off a score of 1.
OTHER_BASE, UNASKED_BASE = 0.4, 0.07


@lru_cache(maxsize=16384)
def bases_in(text: str) -> frozenset[str]:
    found = frozenset(name for name, pattern in _PATTERNS.items() if pattern.search(text))
    # An average of year-on-year rates is not the year-on-year rate.
    return found - {"year"} if "average" in found else found


def base_misfit(asked: str, label: str, title: str) -> float:
    """A label's base overrides its title's. Where none is named, a rate is taken to be over a year."""
    wanted, found = bases_in(asked), bases_in(label) or bases_in(title)
    if not wanted:
        return UNASKED_BASE * bool(found and found <= {"month", "quarter"})
    return OTHER_BASE * wanted.isdisjoint(found or {"year", "average"})
