"""The scale of a table that states none, from the prose around it."""

import re
from collections import Counter
from decimal import Decimal

from clairfin.documents.model import Passage, Table
from clairfin.documents.tables.stated_units import caption_unit, magnifies
from clairfin.finance.figures import Figure, find_figures
from clairfin.finance.units import SCALE_FACTORS

_SCALES = ("", "thousand", "million", "billion")
_GENERAL_STATEMENT = re.compile(
    r"\([^()]*\b(?:in|of)\s(?:[$€£]\s?)?(?:thousands|millions|billions|crores?|lakhs?)\b[^()]*\)"
    r"|\b(?:amounts|figures|dollars|numbers|values)\b[^.]{0,60}?"
    r"\b(?:in|nearest) (?:thousands?|millions?|billions?|crores?)\b[^.:]*",
    re.IGNORECASE,
)
_MIN_DIGITS = 4
"""Prose and table must share this many significant digits in all, or three in one figure."""
_TELLING_DIGITS = 3


def scale_from_prose(table: Table, passages: list[Passage]) -> str:
    """A unit line for the table, or "" if it needs none or the prose does not settle it."""
    if any(magnifies(cell.unit.scale) for cell in table.cells):
        return ""
    amounts = {abs(c.value) for c in table.cells if c.value and not c.unit.scale and not c.unit.measure}
    if not amounts:
        return ""
    statements = [match[0] for passage in passages for match in _GENERAL_STATEMENT.finditer(passage.text)]
    if len({caption_unit(statement).scale for statement in statements} - {""}) == 1:
        return statements[0]
    quoted = {
        (abs(figure.value), figure.unit.scale): figure
        for passage in passages
        for figure in find_figures(passage.text)
        if magnifies(figure.unit.scale) or (figure.unit.currency and not figure.unit.scale)
    }
    return _scale_that_fits(list(quoted.values()), amounts)


def _scale_that_fits(quoted: list[Figure], amounts: set[Decimal]) -> str:
    """Prose that calls a cell of 1,389 "$1.4 million" shows that the table is in thousands."""
    digits: Counter[str] = Counter()
    telling = set()
    for figure in quoted:
        factor = SCALE_FACTORS[figure.unit.scale]
        value, step = abs(figure.value) * factor, factor.scaleb(int(figure.value.as_tuple().exponent))
        significant = len(figure.value.normalize().as_tuple().digits)
        for scale in _SCALES:
            if significant > 1 and any(abs(a * SCALE_FACTORS[scale] - value) * 2 <= step for a in amounts):
                digits[scale] += significant
                if significant >= _TELLING_DIGITS:
                    telling.add(scale)
    (best, most), (_, second) = [*digits.most_common(2), ("", 0), ("", 0)][:2]
    if not best or most < 2 * second + 1 or (best not in telling and most < _MIN_DIGITS):
        return ""
    return f"(in {best}s)"
