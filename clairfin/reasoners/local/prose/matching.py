"""How well some words, and what surrounds them, supply what a question is about."""

import re
from collections.abc import Sequence, Set
from itertools import pairwise
from math import log1p

from clairfin.finance.period_parser import find_periods
from clairfin.finance.units import find_unit
from clairfin.reasoners.local.lexicon import Lexicon, stems
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.topics import Topic
from clairfin.reasoners.local.prose.words import Token, stems_of, tokens, word_lists

MOST_COUNTED = 3
MOST_MISSING = 0.42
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


def overlap(topic: Topic, own: Set[str], sentence: Sentence) -> dict[str, float] | None:
    """Where the question's words are: among `own`, which name the answer, or ever further from them.

    None if they are about something else: a proper name, a qualifier or much of the question is not there.
    """
    paragraph, identity = sentence.paragraph, sentence.paragraph.source.identity
    said = sentence.whole | own | identity
    before = said | sentence.nearby | sentence.before
    around = before | paragraph.surroundings | paragraph.above

    def lacking(found: Set[str]) -> set[str]:
        return {word.stem for word in topic.words if word.stem in topic.telling and not word.credit(found)}

    remote, missing = lacking(before), lacking(around)
    lost = sum(word.weight for word in topic.words if word.stem in missing)
    if missing & topic.names or remote & topic.qualifiers or _is_a_sibling(topic, remote, sentence):
        return None
    if lost > MOST_MISSING * sum(word.weight for word in topic.words):
        return None
    matched = sum(word.weight * word.credit(said) for word in topic.words if word.stem in topic.telling)
    return {
        "named": topic.coverage({*own, *identity}) - 1,
        "said": topic.coverage(said) - 1,
        "led_up_to": topic.coverage(before) - 1,
        "matched": log1p(matched),
        "missing_words": min(len(missing), MOST_COUNTED),
        "remote_name": bool(remote & topic.names),
        "missing_modifier": any(
            first in remote and second not in remote for first, second in topic.compounds
        ),
        "missing_head": any(first not in remote and second in remote for first, second in topic.compounds),
        "compounds": _kept_together(topic, sentence),
    }


def _is_a_sibling(topic: Topic, lacking: Set[str], sentence: Sentence) -> bool:
    """Whether a noun asked about is only there with another modifier: "freight costs" for "rent costs"."""
    heads = {second for first, second in topic.compounds if first in lacking} & sentence.stems
    known = topic.explained(sentence.stems) | sentence.paragraph.source.identity | word_lists().asking
    for head in heads:
        before = [a for a, b in pairwise(tokens(f". {sentence.text}")) if head in b.stems]
        if before and all(a.nominal and known.isdisjoint(a.stems) for a in before):
            return True
    return False


def _kept_together(topic: Topic, sentence: Sentence) -> float:
    """From 0 if the sentence prints each of the question's compounds, to -1 if it prints none."""
    printed = set(pairwise(stems(sentence.text)))
    return -len(topic.compounds - printed) / (len(topic.compounds) or 1)


def names_another(topic: Topic, name: Sequence[Token], sentence: Sentence, lexicon: Lexicon) -> bool:
    """Whether words lack a proper name that was asked for, and have another."""
    found, text = stems_of(name), sentence.paragraph.text
    lacking = [word for word in topic.words if word.stem in topic.names and not word.credit(found)]
    if all(word.stem in topic.places for word in lacking):
        named = " ".join(text[token.start : token.end] for token in name)
        return bool(lacking and lexicon.places_in(named))
    if all(word.credit(sentence.whole) and word.stem not in topic.places for word in lacking):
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
