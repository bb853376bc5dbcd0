"""A test that a question sets for a figure, such as "above $5 million"."""

import re
from typing import NamedTuple

from clairfin.finance.figures import numbers_in
from clairfin.reasoners.local.expressions import Calc, Expression, calc
from clairfin.reasoners.local.parsing.cues import LESS, MORE, without, words

_BOUND = words(
    rf"(?:of )?(?:(?P<high>(?:{MORE}) than|exceed(?:s|ed|ing)?|above|over|surpass(?:ed)?|top(?:ped)?)"
    rf"|(?P<low>(?:{LESS}) than|below|under)|(?P<least>at least)|at most)"
    r"(?= (?:roughly |about )?(?:[A-Z]{2,3}|Rs|Tk)?\W{0,3}\d)",
    r"(?P<negative>negative)|(?P<positive>positive)",
)
_A_DURATION = re.compile(r"\s*(?:years?|months?|days)\b\s*[a-z]")
_FUNCTIONS = {"percent": "pct", "percentage point": "points", "basis point": "bps"}


class Threshold(NamedTuple):
    phrase: str
    """What is tested."""
    test: str
    """The end of a formula: "> million(5)"."""

    def on(self, expression: Expression) -> Calc:
        return calc(f"{{0}} {self.test}", expression)


def threshold_in(text: str) -> Threshold | None:
    text = re.sub(r"(?<=than)(?=\d)", " ", text)
    for match in reversed(list(_BOUND.finditer(text))):
        if match["negative"] or match["positive"]:
            return Threshold(without(text, match), "< 0" if match["negative"] else "> 0")
        figure = next((each for each in numbers_in(text) if each.start >= match.end()), None)
        if figure is not None and not _A_DURATION.match(text, figure.end):
            symbol = ">" if match["high"] else "<" if match["low"] else ">=" if match["least"] else "<="
            function = _FUNCTIONS.get(figure.unit.scale, figure.unit.scale)
            number = f"{function}({figure.value:f})" if function.isalpha() else f"{figure.value:f}"
            return Threshold(text[: match.start()] + text[figure.end :], f"{symbol} {number}")
    return None
