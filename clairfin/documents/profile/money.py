"""The currency of amounts that do not state their own."""

import re
from collections import Counter
from collections.abc import Sequence

from clairfin.finance.units import CURRENCY_PATTERN, currency_named, find_unit, same_currency

SEARCHED_LETTERS = 60_000
MIN_LETTERED = 3
"""Letters such as "QR" or "RM" may stand for something else, unless they recur."""
DOMINANT_SHARE = 0.75
"""A report that quotes two currencies side by side has no default."""

_CURRENCY = re.compile(CURRENCY_PATTERN)
_DECLARED = re.compile(
    r"(?:are (?:presented|expressed|stated|reported) in|amounts (?:are )?in"
    r"|(?:reporting|presentation) currency is|\((?:[Ee]xpressed i|[Ii])n (?:thousand|[mb]illion)s of)"
    r"(?:[^.;()\n]|\.S\.){0,50}"
)
_AMERICAN = re.compile(r"\((?:NYSE|NASDAQ|Nasdaq)\b|\bGAAP\b")


def currency_of(text: str, headers: Sequence[str], *, american: bool) -> str:
    """The one that is most often declared, or else the one that most amounts are in."""
    units = (find_unit(words) for words in _DECLARED.findall(text))
    declared = Counter(unit.currency for unit in units if unit and len(unit.currency) == 3)
    if declared:
        return declared.most_common(1)[0][0]
    middle = len(text) // 2
    sample = " ".join(
        [text[: SEARCHED_LETTERS // 2], text[max(middle, SEARCHED_LETTERS // 2) :][: SEARCHED_LETTERS // 2]]
    )
    sample += " ".join(headers)[:SEARCHED_LETTERS]
    signs = [match[0] for match in _CURRENCY.finditer(sample)]
    counts = Counter(map(currency_named, signs))
    if not counts or (counts.total() < MIN_LETTERED and all(map(str.isalpha, signs))):
        return "USD" if american else ""
    main = counts.most_common(1)[0][0]
    alike = Counter({name: count for name, count in counts.items() if same_currency(main, name)})
    if alike.total() < DOMINANT_SHARE * counts.total() and not (american and main in ("$", "USD")):
        return ""
    if main == "$" and (american or _AMERICAN.search(text[:SEARCHED_LETTERS])):
        return "USD"
    return main
