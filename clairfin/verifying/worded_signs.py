"""Signs that are put in words: a loss, a deficit, or a payment that a report prints in brackets."""

import re

from clairfin.facts.prose.grammar import pattern
from clairfin.finance.quantities import Quantity, with_value

_NEGATIVE = pattern(
    r"\b(?:loss(?:es)?|lost|deficits?|shortfall|outflows?"
    r"|used(?= in| for| by|$)|(?<=cash )used|burn(?:ed|t)?|contraction|deflation)\b"
)
_POSITIVE = pattern(
    r"\b(?:profits?|income(?! tax)|earnings|earned|gains?|surplus(?:es)?|inflows?|provided|generated"
    r"|balance)\b"
)
_PAYMENT = pattern(
    r"\b(?:expens\w+|costs?|spend\w*|expenditures?|capex|pa(?:id|y\w*)|purchas\w+|repurchas\w+|buy\w*|bought"
    r"|dividends?|repa\w+|depreciation|amorti[sz]ation|impairments?|charges?|provisions?|allowances?"
    r"|tax(?:es)?|imports?|acquisitions?|additions|invested|capital investments?|treasury|interest|outlays?"
    r"|distributions?|transfers?|loans?|debt|borrowings?|liabilit\w+|write-?\w+)\b"
)
_SIGNED = pattern(
    r"\b(?:net|growth|change|margin|rate|inflation|return|EPS|equity|cash flows?|activities|capital"
    r"|EBIT(?:DA?|A)?|account|effect|impact|adjustments?)\b"
)
SIGN_NOUN = pattern(r"\b(?:loss|deficit|outflow|profit|gain|surplus|inflow)(?:e?s)?\b")
_SIGN_IN_PROSE = pattern(rf"{SIGN_NOUN.pattern}|\b(?:income(?! tax)|earnings)\b")
_LEFT_OUT = pattern(r"\b(?:pre|post|before|after)-?tax\b|\b(?:before|after|excluding|net of) .*")
"""The tax of "loss before tax" does not make it a payment."""
_EITHER = pattern(r"[(/]|\b(?:or|and|before|after|excluding|net of)\b")
_BRACKETED = re.compile(r"\(([^()]*)\)")
_JUDGED = pattern(r"improv|deteriorat|worse|better")
_LOWER_IS_BETTER = pattern(r"\b(?:inflation|unemployment|debt|leverage|non-?performing)\b")


def worded_sign(words: str) -> int:
    """-1 for "net loss", 1 for "net income", and 0 where the words allow either or say neither."""
    positive, negative = _POSITIVE.search(words), _NEGATIVE.search(words)
    if positive and negative:
        return 0 if _EITHER.search(words) else -1
    return bool(positive) - bool(negative)


def is_negative(words: str) -> bool:
    return bool(_NEGATIVE.search(words))


def is_payment(words: str) -> bool:
    """Whether a report may print it with either sign, and mean the same."""
    return bool(_PAYMENT.search(_LEFT_OUT.sub("", words))) and not worded_sign(words) > 0


def counts_by_size(words: str) -> bool:
    """A deficit or a payment that is printed below zero grows as it falls."""
    return is_negative(words) or is_payment(words)


def has_a_sign(words: str) -> bool:
    """Whether it can truly be above or below zero."""
    return bool(_SIGNED.search(words) or _POSITIVE.search(words) or _NEGATIVE.search(words))


def counts_downwards(label: str) -> bool:
    """Whether a positive figure under this label is a loss: "Net loss", "Deficit (surplus)"."""
    inside = " ".join(_BRACKETED.findall(label))
    outside = _BRACKETED.sub(" ", label)
    return worded_sign(outside) < 0 and not is_negative(inside)


def sign_under(label: str, printed: int) -> int:
    """A "Net loss" is one with either sign, but a negative "(Gain) loss" is a gain."""
    if not counts_downwards(label):
        return printed
    return -printed if worded_sign(" ".join(_BRACKETED.findall(label))) > 0 else -1


def as_meant(figure: Quantity, label: str) -> Quantity:
    return with_value(figure, abs(figure.value) * sign_under(label, -1 if figure.value < 0 else 1))


def sign_words_near(sentence: str, figure: str) -> str:
    """The word that signs a figure in prose, as "deficit" does in "a deficit of 5"."""
    before, _, after = sentence.partition(figure) if figure else (sentence, "", "")
    words = _SIGN_IN_PROSE.findall(" ".join(after.split()[:2])) or _SIGN_IN_PROSE.findall(before)[-1:]
    return str(words[0]) if words else ""


def moving_as_worded(direction: int, verb: str, subject: str) -> int:
    """A deficit that improves gets smaller."""
    lower_is_better = counts_by_size(subject) or _LOWER_IS_BETTER.search(subject)
    return -direction if _JUDGED.match(verb) and lower_is_better else direction
