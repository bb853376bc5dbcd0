"""The currency of amounts that do not state their own."""

import re
from collections import Counter
from collections.abc import Sequence

from clairfin.finance.units import CURRENCY_PATTERN, currency_named, find_unit, same_currency

SEARCHED_LETTERS = 60_000
DOMINANT_SHARE = 0.75
"""A report that quotes two currencies side by side has no default."""

_CURRENCY = re.compile(CURRENCY_PATTERN)
_PRESENTED_IN = re.compile(
    r"(?:(?:statements|amounts|figures) are (?:presented|expressed|stated|reported) in"
    r"|(?:reporting|presentation) currency is)[^.;]{0,40}"
)
_AMERICAN = re.compile(r"\((?:NYSE|NASDAQ|Nasdaq)\b|\bGAAP\b")


def currency_of(text: str, headers: Sequence[str], *, american: bool) -> str:
    for match in _PRESENTED_IN.finditer(text):
        if (unit := find_unit(match[0])) and len(unit.currency) == 3:
            return unit.currency
    middle = len(text) // 2
    sample = " ".join(
        [text[: SEARCHED_LETTERS // 2], text[max(middle, SEARCHED_LETTERS // 2) :][: SEARCHED_LETTERS // 2]]
    )
    sample += " ".join(headers)[:SEARCHED_LETTERS]
    counts = Counter(currency_named(match[0]) for match in _CURRENCY.finditer(sample))
    if not counts:
        return "USD" if american else ""
    main = counts.most_common(1)[0][0]
    alike = Counter({name: count for name, count in counts.items() if same_currency(main, name)})
    if alike.total() < DOMINANT_SHARE * counts.total() and not (american and main in ("$", "USD")):
        return ""
    if main == "$" and (american or _AMERICAN.search(text[:SEARCHED_LETTERS])):
        return "USD"
    return main
