"""Whether a line's unit is that of the figure asked for: an amount, a rate or a count."""

import re

from clairfin.finance.units import same_currency
from clairfin.reasoners.local.expressions import Term
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.sheets import Line

# What is taken off a score of 1.
OTHER_KIND, DOUBTFUL_KIND, UNLIKELY_KIND, UNASKED_RATE = 0.5, 0.25, 0.12, 0.04
MONEY_FOR_A_COUNT = 0.36
"""Less than for another kind, since a table in dollars may have a row of counts that does not say so."""

_RATES = frozenset(stems("rate margin ratio yield growth inflation return volatility spread"))
_SHARES = frozenset(stems("percent percentage share proportion"))
_NAMES_A_BASE = re.compile(r"\b(?:percent(?:age)?|share) of\b")
_MOVEMENTS = frozenset(stems("growth change"))


def is_a_rate(metric: str) -> bool:
    """Whether a metric's own words, or its being an abbreviation, leave room for it to be a percentage."""
    return not (_RATES | _SHARES).isdisjoint(stems(metric)) or metric.isupper()


def misfit(term: Term, line: Line) -> float:
    unit, asked = line.facts[0].quantity.unit, set(stems(term.metric))
    if line.is_rate:
        return _as_rate(term, line, asked)
    if term.kind == "percent":
        return UNLIKELY_KIND if "percent" in line.stems else OTHER_KIND
    if term.kind == "count":
        return MONEY_FOR_A_COUNT * bool(unit.currency)
    if not same_currency(term.currency, unit.currency):
        return OTHER_KIND
    if unit.currency and unit.scale and not _RATES.isdisjoint(asked):
        return UNLIKELY_KIND * (line.sheet.primary or _RATES.isdisjoint(line.stems))
    return UNASKED_RATE * (term.kind == "level" and unit.measure == "shares" and "share" not in asked)


def _as_rate(term: Term, line: Line, asked: set[str]) -> float:
    mentioned = asked.union(stems(term.hints), ["total"])
    # A share of GDP is not a share of anything else, and a table of growth rates holds no levels.
    other_base = not mentioned.issuperset(stems(line.facts[0].quantity.unit.measure))
    if term.kind == "percent":
        return (DOUBTFUL_KIND if _NAMES_A_BASE.search(term.metric) else UNLIKELY_KIND) * other_base
    if term.kind in ("amount", "count"):
        return OTHER_KIND
    if asked & (_RATES | _SHARES):
        return UNASKED_RATE * other_base
    grows = not _MOVEMENTS.isdisjoint(line.sheet.title_stems - mentioned)
    return (UNLIKELY_KIND if term.kind == "level" else UNASKED_RATE) + UNLIKELY_KIND * grows
