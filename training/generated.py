"""Questions that code writes from a document's Facts and tags. They are never scored."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from lxml import html

from clairfin.evaluation.labelled import GoldFigure
from clairfin.facts.model import Fact, Facts, Line
from clairfin.finance.periods import Period, relabelled, shift
from clairfin.finance.vocabulary import load_vocabulary
from clairfin.ranking.lexicon import Lexicon
from clairfin.ranking.stems import stems_of
from clairfin.ranking.weights import WordHabits
from training.data import Question

FEWEST_LINES = 150
ITEMS, SHORTHANDS, NEAR_MISSES, TAGS = 10, 5, 5, 40
LONGEST_LABEL, LONGEST_CONCEPT = 6, 7
NARROWINGS = """adjusted core underlying deferred overseas online restricted wholesale non-recurring youth
    rural maritime aviation dental livestock seasonal franchise luxury coastal solar textile student laundry
    forestry cosmetics Peruvian Baltic Nordic Kenyan Vietnamese apprentice warranty hospital railway tourism
    veterinary offshore municipal disputed""".split()  # noqa: SIM905
UNTRAINED = Lexicon(load_vocabulary(), WordHabits({}, {}, {}, {}))
_STRANGERS = ("Halvard", "Quillon", "Bexmoor", "Tarn Logistics", "Ostrava Steel")


def generated_questions(path: Path, facts: Facts) -> Iterator[Question]:
    chance = random.Random(path.name)
    if len(facts.lines) < FEWEST_LINES:
        yield from near_misses(facts, chance, 1)
        return
    dated = [
        (line, fact)
        for line in facts.lines
        for fact in line.facts
        if fact.period and fact.period.year and fact.value
    ]
    stated = [
        (line, fact)
        for line, fact in dated
        if facts.exhibits[line.item].statement in ("income", "balance", "cash_flow") and not line.across
    ]
    chance.shuffle(stated)
    plain = [
        (line, fact)
        for line, fact in stated
        if 1 < len(line.own.split()) <= LONGEST_LABEL and _is_unique(line, facts)
    ]
    yield from list(_by_synonym(stated, facts, chance))[:ITEMS]
    yield from (
        _asking(f"{_shorthand(line.own, chance)} {when(fact)}", fact) for line, fact in plain[:SHORTHANDS]
    )
    yield from near_misses(facts, chance, NEAR_MISSES)
    if path.suffix == ".html":
        tagged = list(_by_tag(path))
        yield from chance.sample(tagged, min(TAGS, len(tagged)))


def _is_unique(line: Line, facts: Facts) -> bool:
    return sum(other.own == line.own for other in facts.lines if other.item == line.item) == 1


def when(fact: Fact) -> str:
    assert fact.period
    period = fact.period
    return f"FY{period.year}" if period.months == 12 and not period.month else relabelled(period).label


def _asking(text: str, fact: Fact | None = None) -> Question:
    figures = [GoldFigure(value=fact.value, scale=fact.unit.scale, either_sign=True)] if fact else []
    return Question(
        id=text, question=text, source="generated", query_type="fact", figures=figures, abstain=not fact
    )


def _by_synonym(stated: list[tuple[Line, Fact]], facts: Facts, chance: random.Random) -> Iterator[Question]:
    """A statement's line under another of its item's names, where it is the best-named line for that item."""
    items = list(load_vocabulary().item)
    chance.shuffle(items)
    for item in items:
        names = [frozenset(stems_of(name)) for name in item.names]
        own = [
            (names.index(label), at)
            for at, (line, _) in enumerate(stated)
            if facts.exhibits[line.item].statement == item.statement
            and (label := frozenset(stems_of(line.own))) in names
        ]
        if own and _is_unique(stated[min(own)[1]][0], facts):
            fact = stated[min(own)[1]][1]
            yield _asking(f"What was {chance.choice(item.names)} in {when(fact)}?", fact)


def _shorthand(label: str, chance: random.Random) -> str:
    """Its longest word cut short, or with two letters swapped."""
    words = label.lower().split()
    at = max(range(len(words)), key=lambda place: len(words[place]))
    word = words[at]
    words[at] = word[: chance.choice((4, 5))] if chance.random() < 0.6 else word[:3] + word[4:2:-1] + word[5:]
    return " ".join(words)


def clear_lines(facts: Facts, chance: random.Random) -> list[Line]:
    """Lines of tables whose short label is theirs alone, with a dated figure for several periods."""
    figures = defaultdict(set)
    for line in (each for each in facts.lines if not each.sentence):
        figures[frozenset(stems_of(line.own)) - {"total"}].add(
            tuple(sorted(abs(fact.value) for fact in line.facts))
        )
    lines = [
        line
        for line in facts.lines
        if not (line.sentence or line.across)
        and len(line.facts) > 1
        and re.fullmatch(r"[A-Za-z][A-Za-z &-]{7,40}", line.own)
        if len(figures[frozenset(stems_of(line.own)) - {"total"}]) == 1
        if all(
            fact.period and fact.period.year and fact.value and fact.basis == "actual" for fact in line.facts
        )
    ]
    return chance.sample(lines, len(lines))


def near_misses(facts: Facts, chance: random.Random, count: int) -> list[Question]:
    return [
        _near_miss(line, chance.choice(line.facts), facts, chance)
        for line in clear_lines(facts, chance)[:count]
    ]


def _near_miss(line: Line, fact: Fact, facts: Facts, chance: random.Random) -> Question:
    assert fact.period
    printed = {stem for each in facts.lines for stem in stems_of(f"{each.own} {each.above} {each.across}")}
    years = [
        each.period.year
        for other in facts.lines
        for each in other.facts
        if each.period and each.period.year and other.own == line.own
    ]
    narrowing = next(
        (word for word in chance.sample(NARROWINGS, len(NARROWINGS)) if not printed & set(stems_of(word))),
        "Peruvian",
    )
    earlier = replace(fact, period=shift(fact.period, years=min(years) - 3 - (fact.period.year or 0)))
    return _asking(
        chance.choice(
            [
                f"What was {narrowing} {line.own.lower()} in {when(fact)}?",
                f"What was {narrowing} {line.own.lower()} in {when(fact)}?",
                f"What is the forecast of {line.own.lower()} for {when(fact)}?",
                f"What was {line.own.lower()} in {when(earlier)}?",
                f"What was {chance.choice(_STRANGERS)}'s {line.own.lower()} in {when(fact)}?",
            ]
        )
    )


def _by_tag(path: Path) -> Iterator[Question]:
    """A figure tagged with inline XBRL, asked for by its concept's name and not by its label."""
    root, seen = html.parse(path).getroot(), set()
    periods = {each.get("id"): _period_of(each) for each in root.iter("xbrli:context")}
    for tag in root.iter("ix:nonfraction"):
        period, concept = periods.get(tag.get("contextref")), tag.get("name", "")
        name = re.findall(r"[A-Z][a-z]+", concept.partition(":")[2])
        digits = tag.text_content().replace(",", "")
        if (
            period
            and concept.startswith("us-gaap:")
            and concept not in seen
            and len(name) <= LONGEST_CONCEPT
            and re.fullmatch(r"\d{3,}(?:\.\d+)?", digits)
        ):
            seen.add(concept)
            text = f"{' '.join(name).lower()}, {period.label}"
            value = Decimal(digits).scaleb(int(tag.get("scale", "0")))
            yield _asking(text).model_copy(
                update={"abstain": False, "printed": digits, "figures": [GoldFigure(value=value)]}
            )


def _period_of(context: html.HtmlElement) -> Period | None:
    """None for a context that is for a segment, which the concept's name does not say."""
    dates = [
        each.text_content().strip().split("-")
        for name in ("startdate", "enddate", "instant")
        for each in context.iter(f"xbrli:{name}")
    ]
    if next(context.iter("xbrli:segment"), None) is not None or not dates:
        return None
    first, last = ([int(part) for part in date] for date in (dates[0], dates[-1]))
    months = round(12 * (last[0] - first[0]) + last[1] - first[1] + (last[2] - first[2]) / 30)
    return relabelled(Period("", last[0], month=last[1], day=last[2], months=months))
