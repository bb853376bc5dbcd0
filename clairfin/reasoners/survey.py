"""What the ranker makes of a claim that was not established: where to look, and which part is lacking."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import exp

from clairfin.facts.dating import is_for
from clairfin.query import cues
from clairfin.query.model import Operand
from clairfin.ranking.binding import Rankers
from clairfin.ranking.ranker import Candidate
from clairfin.state.claims import QUOTE
from clairfin.state.evidence import Pick

CONTENDERS = 10
# Leads are weighed by the root of their odds, so that several fair matches on a page outweigh a lone one.
FLATTENING = 2
SURE, LACKING = 0.1, 0.7
"""An operand's absence is below the first if it is surely there, and above the second if it is likely not."""
PRINTED = 0.5

Scored = list[tuple[str, float]]
"""Evidence ids with their log odds against "none of them", best first."""


@dataclass(frozen=True)
class Sighting:
    """How one operand fares."""

    name: str
    operand: Operand
    absence: float
    """The ranker's probability that no figure is the one asked for."""
    elsewhen: str = ""
    """If the item is printed only for other periods, the id of one of its figures."""
    periods: tuple[str, ...] = ()
    """Those periods, earliest first."""


@dataclass(frozen=True)
class Survey:
    leads: list[Pick] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    """For the operands of the way to the answer that lacks least."""
    unsaid: float = 0.0
    """The ranker's probability that no sentence answers the question."""
    rivals: Sequence[list[str]] = ()
    """The evidence of two readings that give different answers, if neither is clearly the one meant."""


def survey(text: str, ways: Sequence[Mapping[str, Operand]], rankers: Rankers) -> Survey:
    """Each way to the answer has its operands by name."""
    figures = {name: operand for way in ways for name, operand in way.items() if name != QUOTE}
    quoted = next((way[QUOTE] for way in ways if QUOTE in way), next(iter(figures.values()), Operand(text)))
    found = {name: _figures(operand, rankers) for name, operand in figures.items()}
    leads = [pick for name, scored in found.items() for pick in _leads(name, scored, 1 / len(found))]
    sentences = _sentences(quoted, bool(cues.CAUSES.search(text)), rankers)
    absence = {name: _none_of(_figures(_alone(operand), rankers)) for name, operand in figures.items()}
    in_figures = (list(way) for way in ways if way and QUOTE not in way)
    best = min(in_figures, key=lambda names: _shortfall([absence[name] for name in names]), default=[])
    return Survey(
        leads=[*leads, *_leads(QUOTE, sentences, 1)],
        sightings=[_sighting(name, _alone(figures[name]), absence[name], rankers) for name in best],
        unsaid=_none_of(sentences),
    )


def _alone(operand: Operand) -> Operand:
    """As if it were the whole question. The ranker takes an operand of a calculation to be there."""
    return replace(operand, hints="", kind="") if operand.kind == "level" and operand.words else operand


def _shortfall(absences: list[float]) -> tuple[float, float]:
    """A calculation that is sure of one operand and lacks another tells more than a doubtful whole."""
    worst, best = max(absences), min(absences)
    return SURE if best < SURE and worst > LACKING else worst, best


def _id(candidate: Candidate) -> str:
    return candidate.document + candidate.cited[-1].id


def _figures(operand: Operand, rankers: Rankers) -> Scored:
    found = (each for ranker in rankers.serving(operand) for each in ranker.candidates(operand))
    return _best([(_id(each), each.rating.score) for each in found])


def _sentences(operand: Operand, why: bool, rankers: Rankers) -> Scored:
    found = [
        (ranker.prose.sentences[at].id_in(ranker.id), rating.score)
        for ranker in rankers.serving(operand)
        for at, rating in ranker.sentences(operand, why)
    ]
    return _best(found)


def _best(scored: Scored) -> Scored:
    return sorted(scored, key=lambda each: -each[1])[:CONTENDERS]


def _none_of(scored: Scored) -> float:
    return 1 / (1 + sum(exp(score) for _, score in scored))


def _leads(name: str, scored: Scored, weight: float) -> Iterator[Pick]:
    odds = {id: exp(score / FLATTENING) for id, score in scored}
    total = 1 + sum(odds.values())
    return (Pick(operand=name, evidence=id, confidence=weight * own / total) for id, own in odds.items())


def _sighting(name: str, operand: Operand, absence: float, rankers: Rankers) -> Sighting:
    """Asked again with no period, an item that is printed only for other periods is found."""
    asked = operand.when.period
    found = rankers.candidates(operand.subject) if asked and absence > LACKING else []
    if not asked or not found or found[0].rating.probability < PRINTED:
        return Sighting(name, operand, absence)
    # Its namesakes, and the lines that print the same figure, may have more periods.
    labels, catalogue = (found[0].line.own, found[0].line.across), rankers.of(found[0].document).catalogue
    alike = [e for e in found if e.rating.probability >= PRINTED or (e.line.own, e.line.across) == labels]
    best = max(alike, key=lambda each: len(each.line.facts))
    dated = [fact.period for each in alike for fact in each.line.facts if fact.period and fact.period.year]
    if not dated or any(is_for(asked, each, (), catalogue.calendar, False) for each in dated):
        return Sighting(name, operand, absence)
    labelled = {(catalogue.order(each), each.months or 0): each.label for each in dated}
    periods = dict.fromkeys(label for _, label in sorted(labelled.items()))
    return Sighting(name, operand, absence, _id(best), tuple(periods))
