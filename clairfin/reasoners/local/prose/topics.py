"""What a question is about: its words, each weighed by how much it tells in one document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from clairfin.reasoners.local.lexicon import (
    FILLER_WEIGHT,
    RELATED_CREDIT,
    SYNONYM_CREDIT,
    Lexicon,
    Wanted,
    Word,
    stems,
)
from clairfin.reasoners.local.prose.sentences import Source
from clairfin.reasoners.local.prose.usage import Usage
from clairfin.reasoners.local.prose.words import tokens, word_lists

MINOR_WEIGHT = 0.25
SHORTEST_HALF = 3
INITIALS_CREDIT, ABBREVIATED_WORDS = 0.9, (3, 4, 5)
_NAME = re.compile(r"\b[A-Z][\w&]+")
_ALL_BUT = re.compile(r"\bother than\b")
# Qualifiers of a row label that a sentence says in other ways.
_MEASURES = frozenset(stems("change increase decrease growth margin ratio cost gain average per"))


@dataclass(frozen=True)
class Topic(Wanted):
    telling: frozenset[str]
    """The stems that say which thing is meant, as against those that any rewording might drop."""
    names: frozenset[str]
    places: frozenset[str]
    """The names that are those of countries or regions."""
    qualifiers: frozenset[str]
    """Words that lack one of its proper names or qualifiers are about something else."""
    compounds: frozenset[tuple[str, str]]
    """Each telling stem with the noun that it stands right before, as "youth" before "unemployment"."""


def topic_of(words: str, lexicon: Lexicon, source: Source, focus: str = "") -> Topic:
    if (words, focus) not in source.topics:
        source.topics[words, focus] = _topic(_ALL_BUT.sub("non", words), lexicon, source, focus)
    topic: Topic = source.topics[words, focus]
    return topic


def _topic(words: str, lexicon: Lexicon, source: Source, focus: str) -> Topic:
    """Prose rewords more freely than a table does, and seldom names its own issuer."""
    lists, usage, said = word_lists(), source.usage, stems(words)
    hyphenated = {stem for word in words.split() if "-" in word for stem in stems(word)[1:]}
    hyphenated -= {word.stem for word in lexicon.wanted(words).words if word.stand_ins}
    wanted = lexicon.wanted(words).widened(source.catalogue.stand_ins(words)).widened(_spellings(said, usage))
    # "Bond yields" are a thing, where "what did it yield" has a verb.
    heads = {second for _, second in _compounds(words, frozenset(said) - lists.loose)} & lists.measures
    modifiers = {first for first, _ in _compounds(words, lists.loose_alone)}
    minor = (
        source.identity
        | (lists.loose - heads - modifiers)
        | set(stems(focus))
        | set(filter(str.isdigit, said))
    )

    def weighed(word: Word) -> Word:
        weight = FILLER_WEIGHT if word.stem in lists.asking else word.weight
        weight = 1.0 if word.stem in hyphenated else weight
        weight = min(weight, MINOR_WEIGHT if word.stem in minor else usage.weight(word.stem))
        others = tuple((other, RELATED_CREDIT) for other in lists.alike.get(word.stem, ()))
        stand_ins = (*word.stand_ins, *others)
        return replace(word, weight=weight, stand_ins=tuple(sorted(stand_ins, key=lambda each: -each[1])))

    found = tuple(map(weighed, wanted.words))
    telling = frozenset(word.stem for word in found if word.weight > MINOR_WEIGHT)
    compounds = frozenset(_compounds(words, telling))
    proper = (telling - _MEASURES).intersection(stems(" ".join(_NAME.findall(words))))
    places = proper.intersection(
        stems(" ".join(name for name in _NAME.findall(words) if lexicon.places_in(name)))
    )
    return Topic(
        found,
        telling=telling,
        names=places | {stem for stem in proper if not usage.is_everywhere(stem)},
        places=places,
        qualifiers=frozenset(first for first, _ in compounds) & lexicon.qualifiers - _MEASURES,
        compounds=compounds,
    )


def _compounds(words: str, telling: frozenset[str]) -> list[tuple[str, str]]:
    nouns = telling | word_lists().measures
    found = [token for token in tokens(words) if token.word not in ("-", "/")]
    pairs = ((a.stems[-1], b.stems[0]) for a, b in pairwise(found) if a.nominal and b.nominal)
    return [(first, second) for first, second in pairs if first in telling and second in nouns]


def _spellings(found: Sequence[str], usage: Usage) -> dict[str, list[tuple[frozenset[str], float]]]:
    """For each stem, what a report may print instead: words run together or apart, or initials."""
    coined: dict[str, list[tuple[frozenset[str], float]]] = {}

    def add(run: Sequence[str], printed: str, credit: float) -> None:
        for stem in run:
            coined.setdefault(stem, []).extend((frozenset([each]), credit) for each in stems(printed))

    for run in pairwise(found):
        if run[0] != "non":
            add(run, "".join(run), SYNONYM_CREDIT)
    for stem in found:
        # The stemmer leaves the plural of a code such as "3D" as it is.
        coined.setdefault(stem, []).append((frozenset([f"{stem}s"]), SYNONYM_CREDIT))
    for stem in (stem for stem in found if stem not in usage):
        halves = ((stem[:cut], stem[cut:]) for cut in range(SHORTEST_HALF, len(stem) - SHORTEST_HALF + 1))
        known = (frozenset(each) for each in halves if all(half in usage for half in each))
        coined.setdefault(stem, []).extend((each, SYNONYM_CREDIT) for each in known)
    for length in ABBREVIATED_WORDS:
        for start in range(len(found) - length + 1):
            letters = "".join(stem[0] for stem in found[start : start + length])
            add(found[start : start + length], f"{letters} {letters}s", INITIALS_CREDIT)
    return coined
