"""The ways to read a sentence as an answer, for each kind of question but "why"."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile, takewhile

from clairfin.facts.prose.grammar import Span, pattern
from clairfin.finance.figures import find_figures
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.prose import circumstances, directions, meanings
from clairfin.reasoners.local.prose.asking import Want
from clairfin.reasoners.local.prose.echoes import AMOUNT, DENIAL, REMAINDER, Echo
from clairfin.reasoners.local.prose.readings import Reading, part
from clairfin.reasoners.local.prose.words import stems_of, tokens, word_lists

DENIAL_REACH = 50
_PROPER_PHRASE = re.compile(r"\b[A-Z][\w&-]+(?: (?:[A-Z][\w&-]*|\d[\w.]*\b))+")
_POINTS_ELSEWHERE = pattern(r"^\W*see\b|\brefer to\b|\bfollowing table\b|\btable below\b")
_ASKS_FOR_A_VALUE = pattern(
    r"\bwhat (?:is|are|was|were) (?:the|(?:\w+ )?\w+['’]s?)(?= )(?!.*\b(?:on|in|by|as|to|of|with)\W*$)"
)


def description_readings(echo: Echo) -> Iterator[Reading]:
    return _READERS[echo.ask.want](echo)


def _whole(echo: Echo) -> Iterator[Reading]:
    yield echo.reading((part(echo.sentence),), REMAINDER)


def _denial(echo: Echo) -> Iterator[Reading]:
    """The only words that answer for a figure are those that say that there was none."""
    if DENIAL.search(echo.text, max(0, echo.extent.start - DENIAL_REACH), echo.extent.start):
        yield from _whole(echo)


def _thing(echo: Echo) -> Iterator[Reading]:
    value = _ASKS_FOR_A_VALUE.search(echo.ask.question)
    head = takewhile(lambda token: token.nominal, dropwhile(lambda t: not t.nominal, tokens(echo.ask.topic)))
    priced = echo.ask.periods and any(figure.unit.currency for figure in find_figures(echo.text))
    if value and (priced or word_lists().measures & stems_of(head)):
        yield from _denial(echo)
    elif not _POINTS_ELSEWHERE.search(echo.text):
        yield from _instance(echo)
        yield from (each for each in echo.remainder() if not (value and AMOUNT.match(each.answer[0].text)))


def _instance(echo: Echo) -> Iterator[Reading]:
    """The name that has the kind of thing asked for in it, as "Article 160" has for "which article"."""
    kind = set(stems(echo.ask.focus)[-1:])
    names = _PROPER_PHRASE.finditer(echo.text)
    return echo.nearest([Span(*name.span()) for name in names if kind.intersection(stems(name[0]))])


_READERS: dict[Want, Callable[[Echo], Iterator[Reading]]] = {
    "meaning": meanings.definition,
    "parts": meanings.definition,
    "subject": meanings.definition,
    "identity": meanings.definition,
    "members": meanings.members,
    "caption": meanings.caption,
    "business": meanings.business,
    "frequency": circumstances.frequency,
    "duration": circumstances.duration,
    "person": circumstances.person,
    "time": circumstances.time,
    "place": circumstances.place,
    "manner": circumstances.manner,
    "direction": directions.direction,
    "fact": _whole,
    "amount": _denial,
    "thing": _thing,
}
