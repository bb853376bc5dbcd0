"""Gives each of a Query's operands its Facts, in the few likeliest ways."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from clairfin.query.model import Operand, Query
from clairfin.ranking.ranker import Candidate, Ranker
from clairfin.ranking.series import Series, pooled, sets_of, through_time

Binding = dict[Operand, Series]

LONE_FIGURES, WAYS_FOR_EACH, ANCHORS, MOST_SETS, SHARED_EXHIBITS = 4, 2, 8, 12, 3
OLDER_REPORT = 0.8
"""A later report of the same issuer is preferred, unless its match is worse by more than this factor."""


class Rankers:
    """The rankers of the documents in hand, latest report first."""

    def __init__(self, rankers: Sequence[Ranker], issuers: Mapping[str, str]) -> None:
        self.issuers = issuers
        self.each = sorted(
            rankers, key=lambda ranker: ranker.catalogue.order(ranker.catalogue.period), reverse=True
        )

    def of(self, document: str) -> Ranker:
        return next(ranker for ranker in self.each if ranker.id == document)

    def serving(self, operand: Operand) -> list[Ranker]:
        return [ranker for ranker in self.each if not operand.documents or ranker.id in operand.documents]

    def candidates(self, operand: Operand) -> list[Candidate]:
        """Those of the one document that answers best, since probabilities are within a document."""
        best: list[Candidate] = []
        for ranker in self.serving(operand):
            found = self._within(operand, ranker)
            if found and (
                not best or OLDER_REPORT * found[0].rating.probability > best[0].rating.probability
            ):
                best = found
        return best

    def for_query(self, query: Query) -> "Rankers":
        return self

    def needed(self, queries: Iterable[Query]) -> Iterator[Query]:
        return iter(queries)

    def _within(self, operand: Operand, ranker: Ranker) -> list[Candidate]:
        return ranker.candidates(operand)


def bindings(query: Query, rankers: Rankers) -> list[Binding]:
    rankers = rankers.for_query(query)
    subjects: dict[Operand, list[Operand]] = {}
    for operand in query.operands():
        subjects.setdefault(operand.subject, []).append(operand)
    ways = [list(_ways(operands, rankers)) for operands in subjects.values()]
    if not all(ways):
        return []
    if len(ways) == 1:
        spread = next(iter(subjects)).spread
        return ways[0][: MOST_SETS if spread == "members" else LONE_FIGURES - (len(query.operands()) > 1)]
    best = [each[0] for each in ways]
    choices = [best, *_from_one_exhibit(ways)]
    choices += [
        [*best[:at], other, *best[at + 1 :]]
        for at, each in enumerate(ways[:3])
        for other in each[1:WAYS_FOR_EACH]
    ]
    joined = ({operand: found for way in choice for operand, found in way.items()} for choice in choices)
    return list({_ids(each): each for each in joined if _are_distinct(each)}.values())


def _ids(binding: Binding) -> tuple[str, ...]:
    return tuple(candidate.id for found in binding.values() for candidate in found)


def _are_distinct(binding: Binding) -> bool:
    """Two things that a question tells apart are not one label, in the same table or in two."""
    found = [each for series in binding.values() for each in series]
    labels = {(e.document, e.line.above, e.line.own, e.line.across, e.fact.period) for e in found}
    return len(labels) == len(found) or (
        len(set(_ids(binding))) == len(found) and len({e.line.item for e in found}) == 1
    )


def _first(binding: Binding) -> Candidate:
    return next(iter(binding.values()))[0]


def _from_one_exhibit(ways: list[list[Binding]]) -> list[list[Binding]]:
    """Figures that are set against each other tend to stand in one table, and in one row or column of it."""
    choices = []
    for lead in (way for each in ways for way in each[:SHARED_EXHIBITS]):
        anchor, taken, choice = _first(lead), set(_ids(lead)), []
        for each in ways:
            beside = [w for w in each if _first(w).line.item == anchor.line.item and not taken & set(_ids(w))]
            aligned = [
                w
                for w in beside
                if _first(w).line.across == anchor.line.across or _first(w).line.own == anchor.line.own
            ]
            choice.append(lead if any(way is lead for way in each) else next(iter(aligned or beside or each)))
            taken |= set(_ids(choice[-1]))
        choices.append(choice)
    return sorted(choices, key=lambda choice: -sum(_first(way).rating.score for way in choice))[
        :SHARED_EXHIBITS
    ]


def _ways(operands: list[Operand], rankers: Rankers) -> Iterator[Binding]:
    """For operands that differ only in time, best first, and no two with the same figures."""
    seen: set[object] = set()
    for way in _series(operands, rankers) if operands[0].spread else _figures(operands, rankers):
        figures = tuple((each.fact.value, each.fact.unit.scale) for found in way.values() for each in found)
        key = (figures, _first(way).line.item if len(seen) >= LONE_FIGURES else "")
        if key not in seen and len(set(_ids(way))) == len(figures):
            seen.add(key)
            yield way


def _figures(operands: list[Operand], rankers: Rankers) -> list[Binding]:
    """From one line if it has them all, or each from wherever it is best found."""
    ranked = [rankers.candidates(operand) for operand in operands]
    if not all(ranked):
        return []
    if len(operands) == 1:
        return [{operands[0]: (each,)} for each in ranked[0]]
    by_line = [{_line_key(each): each for each in reversed(found)} for found in ranked]
    together = [
        [lines[key] for lines in by_line] for key in by_line[-1] if all(key in lines for lines in by_line)
    ]
    together.sort(key=lambda found: -sum(each.rating.score for each in found))
    apart = [found[0] for found in ranked]
    return [
        {o: (each,) for o, each in zip(operands, found, strict=True)}
        for found in (*together[:1], apart, *together[1:])
    ]


def _line_key(candidate: Candidate) -> object:
    """A sentence's figures for one metric are not one Line, but they are one family."""
    line = candidate.line
    return (candidate.document, line.item, line.block) if line.sentence else id(line)


def _series(operands: list[Operand], rankers: Rankers) -> Iterator[Binding]:
    last = operands[-1]
    for anchor in islice(_anchors(rankers.candidates(last)), ANCHORS):
        ranker = rankers.of(anchor.document)
        for series in (
            [pooled(through_time(last, anchor, ranker), rankers.candidates(last))]
            if last.spread == "periods"
            else sets_of(last, anchor, ranker)
        ):
            if len(operands) == 1:
                yield from [{last: series}] if series else []
                continue
            pairs = [(earlier, each) for each in series if (earlier := at_time_of(operands[0], each, ranker))]
            if len(pairs) > 1:
                yield dict(zip((operands[0], last), zip(*pairs, strict=True), strict=True))


def _anchors(candidates: list[Candidate]) -> Iterator[Candidate]:
    """The best two lines of each exhibit."""
    lines: dict[str, set[int]] = {}
    for each in candidates:
        taken = lines.setdefault(each.line.item, set())
        if len(taken) < WAYS_FOR_EACH and id(each.line) not in taken and not each.line.sentence:
            taken.add(id(each.line))
            yield each


def at_time_of(operand: Operand, member: Candidate, ranker: Ranker) -> Candidate | None:
    """A set's member at the other time that the Query wants it for."""
    when = operand.when
    if when.period and when.period.year and member.fact.period and member.fact.period.year:
        when = replace(when, back=member.fact.period.year - when.period.year)
        when = replace(when, step=when.step or not when.back)
    return ranker.before(member, when)
