"""Hybrid retrieval: nearest vectors and matching words propose, and one score of several parts ranks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Literal

import numpy as np

from clairfin.documents.model import Statement
from clairfin.finance.periods import FiscalCalendar, Period, period_fit
from clairfin.finance.terms import terms
from clairfin.library.embedders import Vectors
from clairfin.library.index import NONE, Positions, Section
from clairfin.library.postings import Scores, pairs
from clairfin.library.vector_stores import Collection

# What each part of a hybrid score can add.
WORDS = 0.6
COVERAGE = 0.3
MEANING = 0.9
TITLE = 0.15
BEST_LINE = 1.0
STATEMENT = 0.6
ANY_STATEMENT = 0.1
PERIOD = 0.3
UNREADABLE = 0.8
"""Scales the score of what can give no evidence. It is still found, so that an abstention can name it."""

# The parts of a line's score.
_LINE_COVERAGE = 0.5
_LINE_EXACTNESS = 0.35
_LINE_MEANING = 0.45
_AROUND_CREDIT = 0.7
"""For a word that is in the caption or the headers, and not in the line."""
_PHRASE_CREDIT = 0.9
_PHRASE_WEIGHT = 0.4
_PAIR_WEIGHT = 0.5
_PERIOD_WORD_WEIGHT = 0.3
_PERIOD_CREDIT = {"exact": 1.0, "compatible": 1.0, "unknown": 0.5, "different": 0.0}
_UNDATED_CREDIT = 0.5
_BEST_ROWS = 8
_MOST_PHRASES = 24


@dataclass(frozen=True, slots=True)
class Search:
    text: str
    phrases: tuple[str, ...] = ()
    """Line items and their synonyms, any one of which would do."""
    periods: tuple[Period, ...] = ()
    statement: Statement | None = None
    retrieval: Literal["hybrid", "paper"] = "hybrid"
    dense_weight: float = 0.65
    """The weight of nearness in the paper's blend."""
    pool_factor: int = 4


@dataclass(frozen=True, slots=True)
class Hit:
    document: str
    items: tuple[str, ...]
    """The passages that a chunk touches, or one table, or one chart."""
    score: float
    rows: tuple[int, ...] = ()
    """A table's best rows, best first."""


@dataclass(frozen=True)
class Searched:
    """One modality of one document, ready for queries."""

    section: Section
    vectors: Vectors
    collection: Collection
    calendar: FiscalCalendar


def search(
    sections: Mapping[str, Searched], query: Search, k: int, embed: Callable[[Sequence[str]], Vectors]
) -> list[Hit]:
    sections = {id: searched for id, searched in sections.items() if searched.section.facts.items}
    if not sections or k < 1:
        return []
    vector = embed([query.text])[0]
    rank = _paper if query.retrieval == "paper" else _hybrid
    found = [_hits(id, each.section, *rank(each, query, vector, k), k) for id, each in sections.items()]
    # Each document keeps a share, so that one of two that are compared cannot crowd the other out.
    share = 0 if query.retrieval == "paper" else max(1, k // (len(found) + 1))
    ranked = [(at >= share, -hit.score, hit) for hits in found for at, hit in enumerate(hits)]
    kept = sorted(ranked, key=lambda each: each[:2])[:k]
    return sorted((hit for *_, hit in kept), key=lambda hit: -hit.score)


def in_turn(*rankings: Sequence[Hit]) -> list[Hit]:
    """The best of each, then the next of each. A table keeps the rows that any of them wants."""
    merged: dict[tuple[str, tuple[str, ...]], Hit] = {}
    for hit in filter(None, chain.from_iterable(zip_longest(*rankings))):
        first = merged.get((hit.document, hit.items), hit)
        merged[hit.document, hit.items] = replace(first, rows=tuple(dict.fromkeys((*first.rows, *hit.rows))))
    return list(merged.values())


def _hits(id: str, section: Section, units: Scores, lines: Scores, k: int) -> list[Hit]:
    hits = []
    for unit in _best(units, k):
        own = np.flatnonzero((section.line_units == unit) & (section.line_rows != NONE))
        rows = section.line_rows[own[_best(lines[own], _BEST_ROWS)]]
        hits.append(Hit(id, section.facts.items[unit], round(float(units[unit]), 4), tuple(rows.tolist())))
    return hits


def _best(scores: Scores, count: int) -> Positions:
    order = np.argsort(-scores, kind="stable")[:count]
    return order[scores[order] > 0].astype(np.int32)


def _nearest(searched: Searched, vector: Vectors, count: int) -> Scores:
    """The cosine of each of the nearest vectors, and NaN for the rest and, in a last place, for NONE."""
    cosines = np.full(len(searched.vectors) + 1, np.nan)
    if len(searched.vectors):
        for position, cosine in searched.collection.nearest(vector, count):
            cosines[position] = cosine
    return cosines


def _by_unit(section: Section, lines: Scores) -> Scores:
    best = np.zeros(len(section.facts.items))
    np.maximum.at(best, section.line_units, lines)
    return best


def _paper(searched: Searched, query: Search, vector: Vectors, k: int) -> tuple[Scores, Scores]:
    """As published: the nearest vectors, by a blend of nearness and the share of the query's terms."""
    section, wanted = searched.section, set(terms(query.text))
    nearness = 1 / (1 + np.sqrt(np.maximum(2 - 2 * _nearest(searched, vector, query.pool_factor * k), 0)))

    def blend(vectors: Positions, present: Scores) -> Scores:
        share = present / max(len(wanted), 1)
        blended: Scores = query.dense_weight * nearness[vectors] + (1 - query.dense_weight) * share
        return np.nan_to_num(blended)

    lines = blend(section.line_vectors, section.lines.count(wanted))
    units = blend(section.unit_vectors, section.whole.count(wanted))
    return np.maximum(units, _by_unit(section, lines)), lines


def _hybrid(searched: Searched, query: Search, vector: Vectors, k: int) -> tuple[Scores, Scores]:
    section = searched.section
    wordings = _wordings(query)
    lines = _line_scores(section, wordings)
    units = _word_scores(section, query, wordings) + _fact_scores(searched, query)

    pool = query.pool_factor * k
    near = ~np.isnan(_nearest(searched, vector, pool))
    proposed = near[section.unit_vectors] | (_by_unit(section, near[section.line_vectors] * 1.0) > 0)
    proposed[_best(units + BEST_LINE * _by_unit(section, lines), pool)] = True

    cosines = np.zeros(len(searched.vectors) + 1)
    rows = np.union1d(section.unit_vectors[proposed], section.line_vectors[proposed[section.line_units]])
    if len(rows := rows[rows != NONE]):
        cosines[rows] = np.maximum(searched.vectors[rows] @ vector, 0)
    lines = lines + _LINE_MEANING * cosines[section.line_vectors]
    units = units + MEANING * cosines[section.unit_vectors] + BEST_LINE * _by_unit(section, lines)
    units[section.facts.unreadable] *= UNREADABLE
    return np.where(proposed, np.maximum(units, 1e-3), 0), lines


def _wordings(query: Search) -> dict[tuple[str, ...], float]:
    """The terms of the query and of each phrase, with the credit for matching them."""
    wordings = {tuple(terms(phrase)): _PHRASE_CREDIT for phrase in query.phrases[:_MOST_PHRASES]}
    wordings[tuple(terms(query.text))] = 1.0
    wordings.pop((), None)
    return wordings


def _word_scores(section: Section, query: Search, wordings: Mapping[tuple[str, ...], float]) -> Scores:
    weights: dict[str, float] = {}
    coverage, titled = np.zeros((2, len(section.facts.items)))
    for period in query.periods:
        weights |= dict.fromkeys(terms(f"{period.label} {period.year or ''}"), _PERIOD_WORD_WEIGHT)
    for wording, credit in sorted(wordings.items(), key=lambda each: each[1]):
        weight = 1.0 if credit == 1 else _PHRASE_WEIGHT
        weights |= dict.fromkeys(wording, weight) | dict.fromkeys(pairs(wording), weight * _PAIR_WEIGHT)
        shares = _shares(section, wording).items()
        coverage = np.maximum(coverage, credit * sum(s * section.whole.holding(t) for t, s in shares))
        titled = np.maximum(titled, credit * sum(s * section.titles.holding(t) for t, s in shares))
    bm25 = section.whole.bm25(weights)
    return WORDS * bm25 / (bm25.max() or 1) + COVERAGE * coverage + TITLE * titled


def _shares(section: Section, wording: Sequence[str]) -> dict[str, float]:
    """How much of a wording each of its terms is: the rarer, the more."""
    rarities = {term: section.whole.rarity(term) for term in wording}
    total = sum(rarities.values())
    return {term: rarity / total for term, rarity in rarities.items()}


def _line_scores(section: Section, wordings: Mapping[tuple[str, ...], float]) -> Scores:
    """How fully each line says some wording, and how little else its label says."""
    best = np.zeros(len(section.line_units))
    for wording, credit in wordings.items() if len(best) else ():
        coverage = np.zeros(len(best))
        for term, share in _shares(section, wording).items():
            around = (section.titles.holding(term) | section.frames.holding(term))[section.line_units]
            coverage += share * np.maximum(section.lines.holding(term), _AROUND_CREDIT * around)
        exactness = section.labels.count(wording) / np.maximum(section.label_sizes, 1)
        best = np.maximum(best, credit * coverage * (_LINE_COVERAGE + _LINE_EXACTNESS * exactness))
    return best


def _fact_scores(searched: Searched, query: Search) -> Scores:
    facts = searched.section.facts
    scores = np.array(
        [
            (STATEMENT if statement == query.statement else ANY_STATEMENT) if statement else 0.0
            for statement in facts.statements
        ]
    )
    for asked in query.periods if facts.periods else ():
        fits = [_PERIOD_CREDIT[period_fit(asked, found, searched.calendar)] for found in facts.periods]
        credits = [max((fits[at] for at in own), default=_UNDATED_CREDIT) for own in facts.unit_periods]
        scores += PERIOD / len(query.periods) * np.array(credits)
    return scores
