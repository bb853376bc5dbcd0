"""Finds which figures of a text are bounds, approximations or the ends of a range."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from clairfin.facts.prose.grammar import FALL, MOVEMENT, RISE, pattern
from clairfin.finance.figures import Figure, find_figures
from clairfin.finance.hedges import REACH, Hedged, hedge_around
from clairfin.finance.quantities import Hedge, Quantity, convert, in_units, same_kind
from clairfin.finance.units import RATE_SCALES, Unit

WIDEST_RANGE_OF_CHANGE = 3
"""In "an increase of 2% to 45%", the second figure is where it ended."""

_DASH, _TO = pattern(r"\s?[-–—]\s?|-to-"), pattern(r" to (?:about |approximately |around )?")
_BETWEEN = pattern(r"\bbetween (?:[a-z]+ )?$")
_AND = pattern(r" and (?:about |approximately |around )?")
_RANGING = pattern(r"\b(?:rang(?:e[ds]?|ing)|var(?:y|ie[sd]|ying))(?: (?:from|of|is|was))?(?: [a-z]+)? $")
_FROM = pattern(r"\bfrom (?:\S+ ){0,4}$")
_SETTLED = pattern(r"(?<!crease )\b(?:of|at|to|be|is|are|was|were|in|an?) (?:[a-z]+ly )?$")
_YET_TO_MOVE = pattern(
    rf"(?:\b(?:to|will|would|should|could|may) (?:{RISE}|{FALL}|be up|be down)(?: by)?|crease of|growth)"
    r" (?:about |approximately |around )?$"
)


def hedges_in(text: str, figures: Sequence[Figure]) -> dict[int, Hedged]:
    """By where each hedged figure starts."""
    found = {figure.start: hedged for figure in figures if (hedged := hedge_around(text, figure))}
    for low, high in pairwise(figures):
        if _is_a_range(text, low, high):
            for own, other in ((low, high), (high, low)):
                end = convert(Quantity(other.value, other.unit), own.unit.scale).value
                found[own.start] = Hedged(Hedge("range", other_end=end), low.start, high.end)
    return found


def hedge_of(label: str) -> Hedge | None:
    """That of the first figure of a cell, or of a chart's label."""
    figures = find_figures(label)
    found = hedges_in(label, figures).get(figures[0].start) if figures else None
    return found.hedge if found else None


def with_hedges_of(sources: Sequence[str], text: str) -> str:
    """Where a text repeats bare a figure that its sources only print hedged, it gets their words for it."""
    printed: dict[tuple[Decimal, str], list[str]] = {}
    for source in sources:
        hedges = hedges_in(source, figures := find_figures(source))
        for each in figures:
            words = source[slice(*hedges[each.start][1:])] if each.start in hedges else ""
            printed.setdefault((each.value, each.unit.scale), []).append(words)
    hedges = hedges_in(text, figures := find_figures(text))
    for each in reversed(figures):
        forms = printed.get((each.value, each.unit.scale), [""])
        if each.start not in hedges and all(forms) and forms[0] not in text:
            text = text[: each.start] + forms[0] + text[each.end :]
    return text


def _is_a_range(text: str, low: Figure, high: Figure) -> bool:
    gap, opening = text[low.end : high.start], text[max(0, low.start - REACH) : low.start]
    scales = {low.unit.scale, high.unit.scale}
    alike = same_kind(low.unit, high.unit) and (low.unit == Unit()) == (high.unit == Unit())
    if not alike or (scales & set(RATE_SCALES) and len(scales) > 1):
        return False
    if _AND.fullmatch(gap):
        return bool(_BETWEEN.search(opening)) and "difference" not in opening
    if _TO.fullmatch(gap) and _RANGING.search(opening):
        return True
    least, most = (in_units(Quantity(each.value, each.unit)) for each in (low, high))
    if least >= most or not _TO.fullmatch(gap):
        # In a sentence, bare numbers with a dash and no word after them are a code.
        named = not opening or high.unit != Unit() or text[high.end : high.end + 2].strip().islower()
        return least < most and named and bool(_DASH.fullmatch(gap))
    if _FROM.search(opening):
        return False
    if not MOVEMENT.search(opening) or _SETTLED.search(opening):
        return True
    # "Rose 2% to 2.4%" is a change and a level. "Rose 2 to 3 percent" and "will rise 2% to 3%" are ranges.
    shares_unit = text[low.end - 1].isdigit() and bool(high.unit.scale)
    return most <= least * WIDEST_RANGE_OF_CHANGE and (shares_unit or bool(_YET_TO_MOVE.search(opening)))
