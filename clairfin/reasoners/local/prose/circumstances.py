"""Finds the words that say when, where, how, how often, for how long, or who."""

import re
from collections.abc import Iterator

from clairfin.facts.prose.grammar import Span, pattern
from clairfin.finance.period_parser import find_periods
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.prose.asking import Want
from clairfin.reasoners.local.prose.echoes import AMOUNT, ASKED_FOR, LIKELY, POSSIBLE, Echo
from clairfin.reasoners.local.prose.meanings import linked
from clairfin.reasoners.local.prose.readings import Reading, part, rest
from clairfin.reasoners.local.prose.words import word_count, word_lists

SHORT_PHRASE_WORDS = 12
ADJACENT_WORDS = 3

_NUMBER = r"(?:\d+(?:\.\d+)?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty)"
_FREQUENCY = pattern(
    r"\b(?:at least )?(?:(?:semi-?|bi-?)?annually|(?:yearly|quarterly|monthly|weekly|daily)\b"
    r"(?! [a-z]+s\b)|periodically|regularly|on an? [\w-]+ basis"
    r"|(?:every|each|once an?|twice an?) (?:\w+ )?(?:year|quarter|month|week|day|reporting \w+)s?)"
)
_DURATION = pattern(
    r"\b(?:(?:weighted[- ]average )?(?:\w+ )?(?:period|term|life) of )?(?:approximately |about |up to )?"
    rf"(?:{_NUMBER}(?: to | and |-))?{_NUMBER}[- ](?:year|month|week|day)s?\b"
)
_OPENERS: dict[Want, re.Pattern[str]] = {
    "time": pattern(
        r"\b(?:only )?(?:when(?:ever)?|if|once|upon|where|until|unless|as soon as|after"
        r"|at the (?:time|point|end|earlier|later))\b"
    ),
    "place": pattern(r"\b(?:in|within|under|at|on|from|see|refer to)\b"),
    "manner": pattern(
        r"\b(?:by|using|based (?:up)?on|as|at|on|through|with|under|in accordance|from|into|over|via"
        r"|(?:we (?:\w+ly )?)?uses?)\b"
    ),
}
_NEXT_CLAUSE = pattern(r"[;(]|, (?:\w+ing|which|or|but|while)\b|,? and (?:the|we|is|are)\b")
_WORKED_OUT = pattern(r"\b(?:calculat|comput|deriv|determin|measur)")
_ASKS_FOR_A_DATE = pattern(r"\b(?:did|was|were|has|date|year|period|will)\b")
_DATE_OPENING = pattern(r"\b(?:during|since|by|until) (?:the )?$")
_NAME = re.compile(r"\b[A-Z][\w&'-]+\.?(?: (?:[A-Z]\.|&|(?:de|van|von)(?= [A-Z])|[A-Z][\w&'-]+))+")
_POST = pattern(r"\b(?:chief|vice|deputy) \w+")
_PAST_POST = pattern(r"\b(?:previously|former(?:ly)?|prior to|served as)\b(?!.*\bsince\b)")
_IS = pattern(r",? (?:is |was )?")


def frequency(echo: Echo) -> Iterator[Reading]:
    return echo.nearest([Span(*found.span()) for found in _FREQUENCY.finditer(echo.text)])


def duration(echo: Echo) -> Iterator[Reading]:
    return echo.nearest([Span(*found.span()) for found in _DURATION.finditer(echo.text)])


def time(echo: Echo) -> Iterator[Reading]:
    spans, given = [], {found.period.label for found in find_periods(echo.ask.question)}
    for found in find_periods(echo.text):
        opening = _DATE_OPENING.search(echo.text, 0, found.start)
        quoted = echo.text.endswith(("“", '"'), 0, found.start)
        if not quoted and found.period not in echo.ask.periods and found.period.label not in given:
            spans.append(Span(opening.start() if opening else found.start, found.end))
    dates, conditions = list(echo.nearest(spans)), list(_opened(echo))
    if _ASKS_FOR_A_DATE.search(echo.ask.question):
        yield from dates or conditions
    else:
        yield from echo.remainder(LIKELY) if _FREQUENCY.search(echo.text) else conditions or dates


def place(echo: Echo) -> Iterator[Reading]:
    yield from _opened(echo)
    yield from echo.remainder()


def manner(echo: Echo) -> Iterator[Reading]:
    """A definition says how a thing is worked out. A figure does not."""
    defined = linked(echo) if _WORKED_OUT.search(echo.ask.question) else ()
    readings = [*_opened(echo), *echo.remainder(), *defined]
    return (reading for reading in readings if not AMOUNT.match(reading.answer[0].text))


def _opened(echo: Echo) -> Iterator[Reading]:
    """A phrase that opens with a fitting word, right after the question's words or ahead of them."""
    sentence, text, extent, want = echo.sentence, echo.text, echo.extent, echo.ask.want
    after = _OPENERS[want].search(text, extent.end)
    if after and (answer := rest(sentence, after.start(), _phrase_end(echo, after.start()))):
        close = word_count(text[extent.end : after.start()]) <= ADJACENT_WORDS
        if close or want == "time":
            yield echo.reading(echo.or_whole(answer), ASKED_FOR if close else POSSIBLE)
    elif want == "time" and (first := _OPENERS[want].search(text, 0, extent.start)):
        comma = text.rfind(", ", first.end(), extent.start)
        yield echo.reading((part(sentence, first.start(), comma if comma > 0 else extent.start),), LIKELY)


def _phrase_end(echo: Echo, start: int) -> int | None:
    """A time or a place ends with its clause. A method may take the rest of the sentence."""
    following = _NEXT_CLAUSE.search(echo.text, start)
    brief = echo.ask.want == "manner" or word_count(echo.text[start:]) <= SHORT_PHRASE_WORDS
    return following.start() if following and not brief else None


def person(echo: Echo) -> Iterator[Reading]:
    """The holder of a post is named right beside it. Asked about a name, a sentence describes it."""
    titles, text, post = word_lists().titles, echo.text, echo.extent
    if titles.isdisjoint(stems(echo.ask.topic)):
        yield from linked(echo)
    elif _holds_the_post(echo):
        others = titles.union(echo.asked)
        names = (name for name in _NAME.finditer(text) if stems(name[0].split()[0]))
        people = [Span(*name.span()) for name in names if others.isdisjoint(stems(name[0]))]
        after = [name for name in people if _IS.fullmatch(text, post.end, name.start)]
        yield from echo.nearest(after or [name for name in people if name.end <= post.start][:1])


def _holds_the_post(echo: Echo) -> bool:
    """An executive who is chief financial officer is not the chief executive officer, nor is a former one."""
    post = _POST.search(echo.ask.topic)
    return (post is None or post[0].lower() in echo.text.lower()) and not _PAST_POST.search(echo.text)
