"""How well some words, and what surrounds them, supply what a question is about."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache

from clairfin.finance.period_parser import find_periods
from clairfin.finance.units import find_unit
from clairfin.reasoners.local.lexicon import FILLER_WEIGHT, RELATED_CREDIT, Lexicon, Wanted, Word, stems
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.words import Token, stems_of, word_lists

Layer = tuple[Set[str], float]
"""Stems, and the credit for finding a word among them."""

MINOR_WEIGHT = 0.3
INITIALS_CREDIT, ABBREVIATED_WORDS = 0.9, (3, 4, 5)
_NAME = re.compile(r"\b[A-Z][\w&]+")
# Qualifiers of a row label that a sentence says in other ways.
_MEASURES = frozenset(stems("change increase decrease growth margin ratio cost gain average per"))
_PARTS = frozenset(stems("segment"))
_NO_ONE_ELSE = frozenset(stems("company group"))
MARK_WIDTH = 4
"""A sentence's first word, after any list mark, starts within this many letters."""
_COMPLEMENTS = frozenset({"of", "for", "from", "on", "in", "to"})
_DETERMINERS = frozenset({"the", "our", "its", "their", "a", "an"})
# What a neighbouring word that the question lacks costs, by how surely it makes another metric.
QUALIFIER_COST = 1.0
MODIFIER_COST = 0.6
COMPLEMENT_COST = 0.35


@dataclass(frozen=True)
class Topic(Wanted):
    names: frozenset[str] = frozenset()
    qualifiers: frozenset[str] = frozenset()
    """Words that lack one of its proper names or qualifiers are about something else."""


@dataclass(frozen=True)
class Fit:
    coverage: float
    missing: int
    """How many content words are nowhere to be found."""
    weakest_name: float = 1.0
    """The least credit that a name or a qualifier earned."""


@lru_cache(maxsize=256)
def topic_of(words: str, lexicon: Lexicon, identity: frozenset[str], focus: str = "") -> Topic:
    """Prose rewords more freely than a table does, and seldom names its own issuer."""
    lists = word_lists()
    compounded = {stem for word in words.split() if "-" in word for stem in stems(word)[1:]}
    initials = _initials(stems(words))
    minor = identity | lists.loose | set(stems(focus))

    def loosened(word: Word) -> Word:
        weight = FILLER_WEIGHT if word.stem in lists.asking else word.weight
        weight = 1.0 if word.stem in compounded and not word.stand_ins else weight
        weight = min(weight, MINOR_WEIGHT) if word.stem in minor else weight
        others = tuple((other, RELATED_CREDIT) for other in lists.alike.get(word.stem, ()))
        others += tuple((frozenset([each]), INITIALS_CREDIT) for each in initials.get(word.stem, ()))
        return replace(word, weight=weight, stand_ins=word.stand_ins + others)

    found = tuple(map(loosened, lexicon.wanted(words).words))
    telling = frozenset(word.stem for word in found if word.weight == 1) - _MEASURES
    return Topic(
        found, telling.intersection(stems(" ".join(_NAME.findall(words)))), telling & lexicon.qualifiers
    )


def _initials(found: Sequence[str]) -> dict[str, list[str]]:
    """For each stem, the abbreviations that a report may have coined for a run of words with it."""
    coined: dict[str, list[str]] = {}
    for length in ABBREVIATED_WORDS:
        for run in (found[start : start + length] for start in range(len(found) - length + 1)):
            letters = "".join(stem[0] for stem in run)
            for stem in run:
                coined.setdefault(stem, []).extend(stems(f"{letters} {letters}s"))
    return coined


def fit(topic: Topic, layers: Sequence[Layer]) -> Fit:
    pairs = [(word, max(word.credit(found) * credit for found, credit in layers)) for word in topic.words]
    weight = sum(word.weight for word in topic.words)
    return Fit(
        coverage=sum(word.weight * credit for word, credit in pairs) / weight if weight else 0.0,
        missing=sum(not credit and word.weight > MINOR_WEIGHT for word, credit in pairs),
        weakest_name=min(
            (credit for word, credit in pairs if word.stem in topic.names | topic.qualifiers), default=1.0
        ),
    )


def names_another(topic: Topic, name: Sequence[Token], sentence: Sentence) -> bool:
    """Whether words lack a proper name that was asked for, and have another."""
    found, text = stems_of(name), sentence.paragraph.text
    if all(word.credit(found) for word in topic.words if word.stem in topic.names):
        return False
    known = {*topic.explained(found), *sentence.paragraph.source.identity, *_NO_ONE_ELSE}
    for token in name:
        printed = text[token.start : token.end]
        # A sentence's first word is a name only if it has a capital elsewhere too.
        inside = token.start > sentence.span.start + MARK_WIDTH or re.search(
            rf"[a-z,] {re.escape(printed)}\b", text
        )
        proper = printed.isupper() or (printed.istitle() and inside)
        if proper and token.nominal and known.isdisjoint(token.stems) and not _is_unit_or_date(printed):
            return True
    return False


def _is_unit_or_date(word: str) -> bool:
    return bool(find_periods(word) or find_unit(word))


def surplus(name: Sequence[Token], explained: Set[str], lexicon: Lexicon, identity: Set[str]) -> float:
    """How much the noun phrases that hold the question's words say beyond them.

    "Cloud revenue" and "cost of revenue" are both more than "revenue".
    """
    phrases = _noun_phrases(name)
    matched = [any(set(token.stems) & (explained - lexicon.fillers) for token in each) for each in phrases]
    known = {*explained, *(lexicon.fillers - _PARTS), *identity} | (word_lists().asking - lexicon.qualifiers)
    costs: dict[str, float] = {}
    for index, phrase in enumerate(phrases):
        beside = [other for other in (index - 1, index + 1) if 0 <= other < len(phrases) and matched[other]]
        if matched[index] or any(
            _joint(name, phrase, phrases[other]) == "of" for other in beside if other > index
        ):
            cost = MODIFIER_COST
        elif any(_joint(name, phrases[other], phrase) in _COMPLEMENTS for other in beside if other < index):
            cost = COMPLEMENT_COST
        else:
            continue
        extra = [stem for token in phrase for stem in token.stems if stem not in known]
        if extra:
            qualified = cost == MODIFIER_COST and not lexicon.qualifiers.isdisjoint(extra)
            costs[" ".join(extra)] = QUALIFIER_COST if qualified else cost
    return sum(costs.values())


def interposed(name: Sequence[Token], position: int, explained: Set[str], lexicon: Lexicon) -> float:
    """What stands between a figure and the nearest of the question's words may be what it measures."""
    telling = explained - lexicon.fillers
    hits = [token.start for token in name if not telling.isdisjoint(token.stems)]
    others = [
        phrase[0].start
        for phrase in _noun_phrases(name)
        if all(explained.isdisjoint(t.stems) for t in phrase) and not lexicon.fillers >= stems_of(phrase)
    ]
    between = (sum(min(hit, position) < at < max(hit, position) for at in others) for hit in hits)
    return COMPLEMENT_COST * min(between, default=0)


def _noun_phrases(name: Sequence[Token]) -> list[list[Token]]:
    phrases: list[list[Token]] = []
    last: Token | None = None
    for token in name:
        if token.nominal and last and last.nominal and token.start - last.end <= 1:
            phrases[-1].append(token)
        elif token.nominal:
            phrases.append([token])
        last = token
    return phrases


def _joint(name: Sequence[Token], first: list[Token], second: list[Token]) -> str:
    between = [token.word for token in name if first[-1].end <= token.start < second[0].start]
    if second[0].start - first[-1].end > sum(len(word) + 1 for word in between) + 1:
        return ""
    return " ".join(word for word in between if word not in _DETERMINERS | {"related", "relating"})
