"""A spreadsheet's value as its number format shows it."""

import re
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal

from clairfin.finance.periods import MONTH_NAMES

_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|[#0?.,]*[#0?][#0?.,]*)|(.)',
    re.IGNORECASE,
)
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])+')
_SCALE_BY_COMMAS = {1: " thousand", 2: " million", 3: " billion"}
_SHOWN_DIGITS = 11
"""What Excel's General format shows, which also hides the noise of binary fractions."""


def shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime | date):
        return _shown_date(value, re.sub(r'"[^"]*"|\[[^\]]*\]', "", number_format).lower())
    if isinstance(value, int | float):
        return _shown_number(value, number_format)
    return str(value)


def _shown_date(value: date, number_format: str) -> str:
    """In words, so that no one has to guess whether the day or the month comes first."""
    month = MONTH_NAMES[value.month - 1]
    if "d" in number_format:
        return f"{month} {value.day}, {value.year}"
    return f"{month} {value.year}" if "m" in number_format else str(value.year)


def _shown_number(value: float, number_format: str) -> str:
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    general = f"{Decimal(f'{value:.{_SHOWN_DIGITS}g}') if abs(value) < 10**_SHOWN_DIGITS else number:f}"
    sections = _SECTION.findall(number_format) or ["General"]
    # Conditions such as [>=1000] choose sections by size, not by sign.
    conditional = re.search(r"\[[<>=]", number_format)
    own_sign = value < 0 and len(sections) > 1 and not conditional
    tokens = _TOKEN.findall(sections[-1 if conditional else own_sign])
    patterns = [token[3] for token in tokens if token[3]]
    if len(patterns) != 1:
        return general  # Text, fractions and exponents.
    position = next(index for index, token in enumerate(tokens) if token[3])
    before, after = (
        "".join(map("".join, part)).strip() for part in (tokens[:position], tokens[position + 1 :])
    )
    percent = any(token[4] == "%" for token in tokens)
    pattern = patterns[0]
    commas = len(pattern) - len(pattern.rstrip(","))
    digits = (
        general.lstrip("-")
        if pattern.lower() == "general"
        else _digits(abs(number).scaleb(2 * percent - 3 * commas), pattern)
    )
    # A colour alone may stand for the minus, and a format that divides by a thousand may not say so.
    minus = "-" * (value < 0 and not (own_sign and re.search(r"[-−(]", before + after)))
    unit = after if after.strip(") ") else _SCALE_BY_COMMAS.get(commas, "") + after
    return f"{minus}{before}{digits}{unit}"


def _digits(number: Decimal, pattern: str) -> str:
    decimals = len(pattern.partition(".")[2].rstrip(","))
    rounded = number.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)
    return f"{rounded:{',' * (',' in pattern.rstrip(','))}.{decimals}f}"
