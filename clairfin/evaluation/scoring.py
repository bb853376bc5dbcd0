"""Whether a short answer is right, by its question's keys."""

import re
from decimal import Decimal
from itertools import permutations
from typing import Literal

from clairfin.evaluation.labelled import GoldFigure, Labelled
from clairfin.finance.figures import Figure, numbers_in
from clairfin.finance.units import SCALE_FACTORS
from clairfin.state.answer import Answer

Outcome = Literal["correct", "wrong", "abstained", "refused", "failed", "unscored"]
"""`refused` is the right abstention on a question that the documents cannot answer."""

SHARE_OF_A_SPAN = 0.6
SPARE_WORDS = 12
LONGEST_ANSWER_IN_WORDS = 80
# With fewer digits than this, an answer's own rounding would excuse too much.
DIGITS_THAT_ROUND = 3
MOST_FIGURES_REORDERED = 6
_ARTICLES = {"a", "an", "the"}
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d%]|[.,]\d)")


def outcome_of(question: Labelled, answer: Answer | None) -> Outcome:
    if answer is None:
        return "failed"
    if answer.abstained:
        return "refused" if question.abstain else "abstained"
    if question.abstain:
        return "wrong"
    if not question.keyed:
        return "unscored"
    return "correct" if is_right(question, answer.short_answer) else "wrong"


def is_right(question: Labelled, text: str) -> bool:
    if question.figures:
        return _leads_with(question.figures, text)
    if question.years:
        return set(_YEAR.findall(text)) == set(question.years)
    if question.spans:
        return _covers(question.spans, text)
    if question.terms:
        return _mentions(question.terms, question.not_terms, text)
    return re.split(r"[,.:;]", text)[0].strip().lower() == (question.direction or question.verdict)


def _leads_with(golds: list[GoldFigure], text: str) -> bool:
    written = [figure for figure in numbers_in(text) if re.search(r"\d", text[figure.start : figure.end])]
    leading = written[: len(golds)]
    if len(leading) < len(golds):
        return False
    if len(golds) > MOST_FIGURES_REORDERED:
        return all(any(_matches(gold, figure) for figure in leading) for gold in golds)
    return any(all(map(_matches, golds, order)) for order in permutations(leading))


def _matches(gold: GoldFigure, figure: Figure) -> bool:
    wanted, given = (abs(gold.value), abs(figure.value)) if gold.either_sign else (gold.value, figure.value)
    digits = given.as_tuple()
    rounding = Decimal("0.5").scaleb(int(digits.exponent)) * (len(digits.digits) >= DIGITS_THAT_ROUND)
    # A label gives pence or cents as their digits alone.
    as_printed = gold.any_scale or (figure.unit.scale in ("pence", "cent") and not gold.scale)
    factors = [SCALE_FACTORS[figure.unit.scale] / SCALE_FACTORS[gold.scale], *[Decimal(1)] * as_printed]
    return any(abs(given * factor - wanted) <= max(gold.tolerance, rounding * factor) for factor in factors)


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in _ARTICLES]


def _covers(spans: list[str], text: str) -> bool:
    given, wanted = _words(text), [_words(span) for span in spans]
    concise = len(given) <= 2 * sum(map(len, wanted)) + SPARE_WORDS
    return concise and all(
        sum(map(given.__contains__, span)) >= SHARE_OF_A_SPAN * len(span) for span in wanted
    )


def _mentions(groups: list[list[str]], unwanted: list[str], text: str) -> bool:
    """A term from each group, the first of them ahead of any unwanted term."""

    def first(terms: list[str]) -> int:
        found = (re.search(rf"(?<!\w){re.escape(term)}", text, re.IGNORECASE) for term in terms)
        return min((match.start() for match in found if match), default=len(text))

    places = [first(group) for group in groups]
    concise = len(text.split()) <= LONGEST_ANSWER_IN_WORDS
    return concise and max(places) < len(text) and min(places) <= first(unwanted)
