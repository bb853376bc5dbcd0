"""The stems that the ranker matches: the library's, with one word for a phrase whose parts would mislead."""

import re
from functools import lru_cache

from clairfin.finance.terms import terms

_OVER_TIME = re.compile(r"(?i)\b(?:(year|quarter|month)[ -](?:on|over|to)[ -]\1|([yqm])(?:-o-|-on-|/)\2)\b")
_PER_SHARE = re.compile(r"(?i)(?:\bper[ -]|/ ?)((?:(?:basic|diluted|common|ordinary) )*)share\b")
_COUNTED = re.compile(r"(?i)\b(\d\d?)(?:yrs?|y)\b")


def stems_of(text: str) -> list[str]:
    return list(_stems(text))


@lru_cache(maxsize=8192)
def _stems(text: str) -> tuple[str, ...]:
    """ "Month-on-month" and "m/m" are "mom", "5y" is "5 years", and "per share" is no number of shares."""
    text = _OVER_TIME.sub(lambda found: "{0}o{0}".format((found[1] or found[2])[0].lower()), text)
    if "share" in text.casefold():  # Few texts have it, and the pattern is slow to search for.
        text = _PER_SHARE.sub(r"\1 pershare", text)
    return tuple(terms(_COUNTED.sub(r"\1 years", text)))
