"""The period that flows to a figure in prose from its paragraph, its section or its report."""

from dataclasses import replace
from functools import lru_cache

from clairfin.documents.model import Passage
from clairfin.facts.dating import named_periods
from clairfin.facts.model import Fact, Source
from clairfin.facts.prose.passage_figures import ProseFigure
from clairfin.facts.prose.sentence_periods import period_mentions
from clairfin.finance.period_parser import resolve_relative
from clairfin.finance.periods import Period, shift

HEADINGS_READ = 2


def with_flowing_period(fact: Fact, found: ProseFigure, passage: Passage, report: Period | None) -> Fact:
    """It is only implied, since a figure that its own clause does not date may be for no period at all."""
    if fact.period and fact.period.year:
        return fact
    section = _of_section(passage.headings[-HEADINGS_READ:], report)
    sources: list[tuple[Period | None, Source]] = [(found.topic, "text"), (section, "section")]
    likeliest, source = next((each for each in sources if each[0]), (report, "document" if report else ""))
    if likeliest and found.relative:
        likeliest = resolve_relative(found.relative, likeliest)
    elif likeliest and found.role == "base" and fact.period is None:
        likeliest = shift(likeliest, years=-1)
    others = named_periods([passage.text, *passage.headings[-1:]])
    implied = dict.fromkeys(filter(None, [likeliest, *others, section, report]))
    return replace(fact, implied=tuple(implied), dated_by=source)


@lru_cache(maxsize=1024)
def _of_section(headings: tuple[str, ...], report: Period | None) -> Period | None:
    """What the nearest dated heading is about: the 2023 of "2023 compared with 2022"."""
    mentions = (mention for heading in reversed(headings) for mention in period_mentions(heading, report))
    return next((m.period for m in mentions if m.period and m.period.year and not (m.base or m.term)), None)
