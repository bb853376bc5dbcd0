"""Where a chart's unit is printed when its own title does not give it."""

import re
from collections.abc import Iterable

from clairfin.documents.charts.chart_titles import Heading
from clairfin.documents.charts.data_labels import value_of
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.traces import Plot
from clairfin.finance.units import RATE_SCALES, find_unit

MAX_WORDS = 12
_UNIT_NOTE = re.compile(
    r"\W*(?:note\W+)?(?:all )?(?:(?:figures|amounts?|nos\.?|numbers|values) (?:are )?)?(?:in )?"
    r"(?:\S{1,4} )?(?:in )?[^\s\d]{1,10}(?: of \w+)?\W*(?:(?:unless|except) .*)?",
    re.IGNORECASE,
)
_NOT_MONEY = re.compile(
    r"\((?!\d/\d|%\)|[\d,]\))|\b(?:per|eps|dps|days|number|no\.|ratio|times|volumes?|price|count|capacity"
    r"|employees|customers|users|stores|branches|production|index|return|ro[aec]e?)\b",
    re.IGNORECASE,
)


def stated_units(plot: Plot, heading: Heading, slide: list[Label]) -> list[str]:
    """A headline that repeats one of its values, or a slide's one note such as "(Rs in crore)"."""
    values = set(map(value_of, plot.printed))
    if repeated := [x.figure.unit for x in heading.headlines if x.figure and value_of(x) in values]:
        return [f"{unit.currency} {unit.scale}".strip() for unit in repeated]
    if not heading.lines or not is_money(line.text for line in heading.lines):
        return []
    return unit_note(x.text for x in slide)


def is_money(titles: Iterable[str]) -> bool:
    """False where a title speaks of a count, a ratio or a price."""
    return not any(map(_NOT_MONEY.search, titles))


def unit_note(texts: Iterable[str]) -> list[str]:
    """The note that gives a slide's unit, unless there are several that differ."""
    notes = {
        unit: text
        for text in texts
        if len(text.split()) <= MAX_WORDS and _UNIT_NOTE.fullmatch(text)
        if (unit := find_unit(text)) and unit.currency and unit.scale and unit.scale not in RATE_SCALES
    }
    return list(notes.values()) if len(notes) == 1 else []
