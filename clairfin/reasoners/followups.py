"""Writes a follow-up out in full, from the question before it. An earlier answer is never evidence."""

import re

from clairfin.finance.period_parser import find_periods, resolve_relative
from clairfin.state.claims import Turn

_LEAD_IN = re.compile(r"(?i)(?:and |but |so )?(?:(?:what|how) about )?(?:(?:in|for|at|during) )?(?:the )?")
_RELATIVE_ALONE = re.compile(r"(?i)\w+ (?:year|quarter|month)|(?:a )?(?:year|quarter|month) \w+(?: that)?")


def standalone(question: str, history: list[Turn]) -> str:
    """The question itself, unless it is only another period for the last one."""
    if not history:
        return question
    last = history[-1].question
    lead_in = _LEAD_IN.match(question)
    rest = question[lead_in.end() if lead_in else 0 :].rstrip("?. ")
    asked, named = find_periods(last), find_periods(rest)
    if len(asked) != 1:
        return question
    if len(named) == 1 and (named[0].start, named[0].end) == (0, len(rest)):
        label = rest
    elif _RELATIVE_ALONE.fullmatch(rest) and (period := resolve_relative(f"the {rest}", asked[0].period)):
        label = period.label
    else:
        return question
    return last[: asked[0].start] + label + last[asked[0].end :]
