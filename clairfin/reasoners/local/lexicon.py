"""The vocabulary in stems: what a question's words want, and how well a text supplies them."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from clairfin.finance.formulas import Formula, load_formulas
from clairfin.finance.terms import STOP_WORDS, terms, words
from clairfin.finance.units import currency_named
from clairfin.finance.vocabulary import Category, LineItem, Vocabulary, load_vocabulary

Stems = tuple[str, ...]

SYNONYM_CREDIT = 0.95
RELATED_CREDIT = 0.7
FILLER_WEIGHT, LIGHT_WEIGHT = 0.15, 0.12
LONGEST_PHRASE = 7


@lru_cache(maxsize=50_000)
def stems(text: str) -> Stems:
    return tuple(terms(text))


_COSTS = stems("expense expenditure spending cost")
_PARTICLES = frozenset({"up", "out", "off", "down", "over", "through", "per", "together", "abroad", "under"})
_BEFORE_A_NOUN = frozenset({"the", "a", "an", "of", "in", "on", "for", "net", "total", "other", "non"})
_ADVERB = re.compile(r"(?!(?:month|week|quarter|year|hour)ly)\w{2,}(?:[tdsce]|al)ly")


@dataclass(frozen=True)
class Word:
    """One word of a question."""

    stem: str
    weight: float
    stand_ins: tuple[tuple[frozenset[str], float], ...]
    """Sets of stems that say the same, each with the credit that it earns, best first."""

    @property
    def filler(self) -> bool:
        return self.weight <= FILLER_WEIGHT

    def credit(self, found: Set[str]) -> float:
        if self.stem in found:
            return 1.0
        return next((credit for phrase, credit in self.stand_ins if phrase <= found), 0.0)


@dataclass(frozen=True)
class Wanted:
    """The words of a metric, ready to be matched."""

    words: tuple[Word, ...]

    def widened(self, others: Mapping[str, Sequence[tuple[frozenset[str], float]]]) -> "Wanted":
        """The same words, with more stand-ins for some of their stems."""
        return Wanted(
            tuple(
                replace(word, stand_ins=(*word.stand_ins, *others.get(word.stem, ()))) for word in self.words
            )
        )

    def coverage(self, found: Set[str]) -> float:
        """The weighted share of the words that `found` has, itself or in other words."""
        weight = sum(word.weight for word in self.words)
        return sum(word.weight * word.credit(found) for word in self.words) / weight if weight else 0.0

    def missing(self, found: Set[str]) -> list[str]:
        """The stems of the content words that nothing in `found` explains."""
        return [word.stem for word in self.words if not word.filler and not word.credit(found)]

    def explained(self, found: Set[str]) -> set[str]:
        """The stems in `found` that these words account for."""
        said = {word.stem for word in self.words if word.stem in found}
        phrases = (phrase for word in self.words for phrase, _ in word.stand_ins)
        return said.union(*(phrase for phrase in phrases if phrase <= found))


class Lexicon:
    def __init__(self, vocabulary: Vocabulary, formulas: Sequence[Formula]) -> None:
        self.vocabulary = vocabulary
        self._idle = frozenset(form for word in vocabulary.idle_words for form in _forms(word))
        self._fillers = frozenset(_each_stem(vocabulary.fillers))
        self.fillers = self._fillers | frozenset(_each_stem(self._idle))
        self._categories = {stems(name): each for each in vocabulary.category for name in each.names}
        self.qualifiers = frozenset(_each_stem(vocabulary.qualifiers))
        self._items = {stems(name): item for item in reversed(vocabulary.item) for name in item.names}
        self._formulas = {stems(name): formula for formula in reversed(formulas) for name in formula.names}
        self._others: dict[Stems, dict[str, float]] = {}
        same = (*vocabulary.synonyms, *vocabulary.places)
        for groups, credit in ((vocabulary.related, RELATED_CREDIT), (same, SYNONYM_CREDIT)):
            for group in groups:
                for phrase in group:
                    others = {other: credit for other in group if stems(other) not in ((), stems(phrase))}
                    self._others.setdefault(stems(phrase), {}).update(others)
        self._verbs = frozenset(
            form for verb in (*vocabulary.verbs, *vocabulary.verbal_nouns) for form in _inflections(verb)
        )
        self._places = {name: group[0] for group in vocabulary.places for name in group}
        self._place_names = _any_name(self._places)
        self._light = self._fillers | frozenset(_each_stem(vocabulary.unit_words))
        self._flows = frozenset(_each_stem(vocabulary.flows))
        self._stocks = frozenset(_each_stem(vocabulary.not_flows))
        self.wanted = lru_cache(maxsize=4096)(self._wanted)
        self.clash = lru_cache(maxsize=16384)(vocabulary.clash)
        self.places_in = lru_cache(maxsize=16384)(self._places_in)
        self.ranks = lru_cache(maxsize=256)(self._ranks)

    def is_light(self, stem: str) -> bool:
        """Whether a label can have this word without being another metric for it."""
        return stem in self._light or _is_a_currency_code(stem)

    def says_something(self, label: Stems) -> bool:
        return not all(map(self.is_light, label))

    def share_known(self, label: Iterable[str], known: Set[str]) -> float:
        """How much of a label the known stems account for."""
        weights = {stem: LIGHT_WEIGHT if self.is_light(stem) else 1.0 for stem in label}
        lacking = sum(weight for stem, weight in weights.items() if stem not in known)
        return 1 - lacking / max(sum(weights.values()), 1.0)

    def is_flow(self, metric: str) -> bool:
        """Whether a metric adds up over time, as sales do and balances, rates and prices do not."""
        item, found = self.item(metric), set(stems(metric))
        flows = item.statement in ("income", "cash_flow") if item else not self._flows.isdisjoint(found)
        return flows and self._stocks.isdisjoint(found)

    def category(self, noun: str) -> Category | None:
        return self._categories.get(stems(noun)[-1:])

    def is_called_total(self, metric: str) -> bool:
        """Whether "total" before a metric makes the usual name of a line item."""
        item = self.item(metric)
        return item is not None and any(name.startswith("total") for name in item.names)

    def is_of_a_part(self, text: str) -> bool:
        """Whether a title says that its table is about something other than the issuer as a whole."""
        said = f" {' '.join(stems(text))} "
        return any(f" {' '.join(stems(scope))} " in said for scope in self.vocabulary.other_scopes)

    def place_mentions(self, text: str) -> list[str]:
        """Each place that a text names, by its usual name. Letter case tells "US" from "us"."""
        return [self._places[name] for name in self._place_names.findall(text.replace(".", ""))]

    def _places_in(self, text: str) -> frozenset[str]:
        return frozenset(self.place_mentions(text))

    def _ranks(self, item: LineItem) -> dict[Stems, int]:
        return {stems(name): rank for rank, name in reversed(list(enumerate(item.names)))}

    def item(self, metric: str) -> LineItem | None:
        """The line item that a metric names, if that is all it says."""
        keys = self._keys(metric)
        costs = (self._items.get(key[:-1]) for key in keys if key[-1] in _COSTS)
        found = next((self._items[key] for key in keys if key in self._items), None)
        return found or next((item for item in costs if item and item.outflow), None)

    def formula(self, metric: str) -> Formula | None:
        return next((self._formulas[key] for key in self._keys(metric) if key in self._formulas), None)

    def formula_within(self, metric: str) -> tuple[Formula, str] | None:
        """A formula named at either end of a metric, with the proper name that makes up the rest."""
        said = metric.split()
        for cut in range(1, len(said)):
            head, tail = " ".join(said[:cut]), " ".join(said[cut:])
            for name, rest in ((head, tail), (tail, head)):
                if (formula := self.formula(name)) and not rest.islower() and self._is_only_a_name(rest):
                    return formula, rest
        return None

    def _is_only_a_name(self, text: str) -> bool:
        plain = " ".join(word for word in text.split() if word.islower())
        return not self.says_something(stems(plain)) and self.qualifiers.isdisjoint(stems(text))

    def phrases(self, metric: str) -> list[str]:
        """Other wordings of a metric, or of parts of it, to search for."""
        if item := self.item(metric):
            return list(item.names)
        found = stems(metric)
        others = (self._others[found[start:end]] for start, end in self._known_spans(found))
        return list(
            dict.fromkeys(p for each in others for p, credit in each.items() if credit >= SYNONYM_CREDIT)
        )

    def _keys(self, metric: str) -> list[Stems]:
        """A metric's stems, then the same with fewer and fewer of the fillers at its ends."""
        found = stems(metric)
        idle = self._idle_in(metric)
        content = [index for index, stem in enumerate(found) if stem not in idle]
        if not content:
            return []
        starts, ends = range(content[0] + 1), range(len(found), content[-1], -1)
        return sorted((found[start:end] for start in starts for end in ends), key=len, reverse=True)

    def _idle_in(self, metric: str) -> frozenset[str]:
        said = words(metric)
        idle = [word for at, word in enumerate(said) if word in self._idle or self._is_a_verb(said, at)]
        # A currency that opens a name tells rows apart, as in "euro deposits". Elsewhere it is a unit.
        units = [word for before, word in pairwise(said) if before in ("in", "many") and currency_named(word)]
        return self._fillers.union(_each_stem((*idle, *units)))

    def _is_a_verb(self, said: list[str], at: int) -> bool:
        """A verb or an adverb follows its subject and has no noun hard after it, or else follows "to"."""
        word = said[at]
        if at == 0 or not (word in self._verbs or _ADVERB.fullmatch(word)):
            return False
        following = said[at + 1] if at + 1 < len(said) else "the"
        closes = following in STOP_WORDS or following in _PARTICLES or following in self._idle
        may_be_a_noun = word in self.vocabulary.verbal_nouns or said[at - 1] in _BEFORE_A_NOUN
        return said[at - 1] == "to" or (closes and not may_be_a_noun)

    def _known_spans(self, found: Stems) -> list[tuple[int, int]]:
        return [
            (start, end)
            for start in range(len(found))
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(found)) + 1)
            if found[start:end] in self._others
        ]

    def _wanted(self, metric: str) -> Wanted:
        found, idle = stems(metric), self._idle_in(metric)
        stand_ins: dict[str, dict[frozenset[str], float]] = {stem: {} for stem in found}
        for start, end in self._known_spans(found):
            for phrase, credit in self._others[found[start:end]].items():
                for stem in found[start:end]:
                    key = frozenset(stems(phrase))
                    stand_ins[stem][key] = max(credit, stand_ins[stem].get(key, 0.0))
        return Wanted(
            tuple(
                Word(
                    stem,
                    FILLER_WEIGHT if stem in idle else 1.0,
                    tuple(sorted(others.items(), key=lambda other: -other[1])),
                )
                for stem, others in stand_ins.items()
            )
        )


@lru_cache(maxsize=50_000)
def _is_a_currency_code(stem: str) -> bool:
    return currency_named(stem.upper()) == stem.upper()


def _forms(word: str) -> list[str]:
    root = word.removesuffix("*")
    return [root] if root == word else [root, f"{root}s", f"{root}es", f"{root.removesuffix('e')}ed"]


def _inflections(verb: str) -> list[str]:
    """Some are no words, which does no harm. The form in -s is left out, being as often a plural."""
    roots = (verb.removesuffix("e"), verb + verb[-1], re.sub("y$", "i", verb))
    return [verb, *(root + ending for root in roots for ending in ("ed", "ing"))]


def _any_name(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(names, key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b(?! ?(?:\$|[Dd]ollars?))")


def _each_stem(phrases: Iterable[str]) -> Iterable[str]:
    return (stem for phrase in phrases for stem in stems(phrase))


@cache
def load_lexicon(extra_folder: Path | None = None) -> Lexicon:
    return Lexicon(load_vocabulary(extra_folder), load_formulas(extra_folder))
