"""A label without the parts that say when, which its figures hold instead."""

import re
from collections.abc import Iterable
from functools import lru_cache

from clairfin.finance.period_parser import find_periods, is_a_date

_LIST_MARK = re.compile(
    r"^\s*(?:\(?(?:[a-zA-Z]|[ivxIVX]{1,4}|\d{1,2}(?:\.\d+)*)[.)]\s+|(?i:less|add|of which|o/w)\b:?"
    r"|\d{1,2} (?=[A-Z][a-z])(?!(?:Year|Month|Week|Day)s?\b))"
)
_REFERENCE = re.compile(r"(?i)\((?:[a-z]|[ivx]{2,4}|\d\d?|(?:see )?notes? [^)]*)\)")
_WHEN_WORDS = re.compile(
    r"(?i)\b(?:(?:for the )?(?:(?:three|six|nine|twelve|\d+)[ -])?(?:fiscal |financial )?"
    r"(?:years?|quarters?|months?|weeks?|periods?) end(?:ed|ing)"
    r"|as (?:of|at)|fiscal(?: years?)?(?=\W*$)|(?:un)?audited)\b"
)
# What is left of a header that said only when, and in what unit.
_RESIDUE = re.compile(
    r"(?i)(?:\b(?:for|the|at|on|in|of|to|as|years?|end(?:ed)?|period|weeks|restated\d?|amounts?|[mb]illions?|thousands?"
    r"|[mb]n?|000s?|s|3[01]|5[23]|US|[ACS](?=\$))\b|[$€£¥₹()'’‘,.\s])*"
)
_BASIS_WORDS = re.compile(
    r"(?i)\b(?:actuals?|budget(?:ed)?|revised|provisional|prel(?:im(?:inary)?)?|est(?:imates?)?"
    r"|proj(?:ections?|ected)?|forecasts?|targets?|outturn)\b"
)


def timeless(parts: Iterable[str], dated: bool = True) -> str:
    """`dated` says that the figure's period was read. If it was not, a year may be a part of its name."""
    return " ; ".join(filter(None, (_timeless(part, dated) for part in parts)))


def without_basis(label: str) -> str:
    return " ".join(_BASIS_WORDS.sub(" ", label).split()).strip(" ;")


@lru_cache(maxsize=50_000)
def _timeless(label: str, dated: bool) -> str:
    if dated and is_a_date(label):
        return ""
    text = _REFERENCE.sub(" ", _LIST_MARK.sub("", label))
    for mention in reversed(find_periods(text) if dated else []):
        period = mention.period
        # In "Outstanding at 1 April", a day with no year tells one row from another.
        tells_rows_apart = period.day and not (period.year or period.months) and mention.start > 0
        if not tells_rows_apart:
            text = f"{text[: mention.start]} {text[mention.end :]}"
    text = " ".join(_WHEN_WORDS.sub(" ", text).split()).strip(" ,:;")
    return "" if dated and _RESIDUE.fullmatch(text) else text
