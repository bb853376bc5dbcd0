"""What the trained ranker finds for a claim, and which evidence agents are worth a call."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf

from clairfin.audit.results import is_a_lookup
from clairfin.documents.model import Chart, Table
from clairfin.facts.ids import rows_of
from clairfin.finance.terms import terms
from clairfin.library import Hit
from clairfin.library.retrieval import in_turn
from clairfin.library.shelf import Shelf
from clairfin.query import cues
from clairfin.ranking.binding import Rankers
from clairfin.ranking.catalogue import MODALITY_OF
from clairfin.ranking.ranker import Candidate
from clairfin.state.claims import QUOTE, Claim, Operand
from clairfin.state.evidence import MODALITIES, Modality

WORDINGS_RANKED = 3
FACTS_KEPT = 10
SENTENCES_KEPT = 4
# The share of some wording's terms that a chart's title and labels must have.
CHART_FIT = 0.5
EXHIBITS_PASSED_ON = 4


@dataclass(frozen=True)
class Shortlist:
    facts: dict[str, list[Candidate]] = field(default_factory=dict)
    """For each operand, best first."""
    hits: list[Hit] = field(default_factory=list)
    """The exhibits that hold them, and those of the likeliest sentences."""


def shortlist_for(claim: Claim, rankers: Rankers) -> Shortlist:
    facts = {each.name: _facts(each, rankers) for each in claim.operands if each.name != QUOTE}
    holders = [
        [Hit(c.document, (c.line.item,), 0, rows_of([c.id])) for c in found] for found in facts.values()
    ]
    quoted = [_passages(each, claim, rankers) for each in claim.operands if each.name == QUOTE]
    return Shortlist(facts, in_turn(*quoted, *holders))


def _facts(operand: Operand, rankers: Rankers) -> list[Candidate]:
    wordings = list(dict.fromkeys([operand.metric, *operand.phrases]))[:WORDINGS_RANKED]
    asked = [operand.in_query(words) for words in wordings]
    found = [c for each in asked for ranker in rankers.serving(each) for c in ranker.candidates(each)]
    best = {each.id: each for each in sorted(found, key=lambda each: each.rating.score)}
    return sorted(best.values(), key=lambda each: -each.rating.score)[:FACTS_KEPT]


def _passages(operand: Operand, claim: Claim, rankers: Rankers) -> list[Hit]:
    asked, why = operand.in_query(operand.metric), bool(cues.CAUSES.search(claim.text))
    found = [
        Hit(ranker.id, (own.passage.id,), rating.score, rows_of([own.cell]))
        for ranker in rankers.serving(asked)
        for at, rating in ranker.sentences(asked, why)
        for own in [ranker.prose.sentences[at]]
    ]
    return sorted(found, key=lambda hit: -hit.score)[:SENTENCES_KEPT]


def exhibits_for(
    modality: Modality, claim: Claim, searched: list[Hit], shortlist: Shortlist, shelf: Shelf
) -> list[Hit]:
    """What one evidence agent is shown, best first. With nothing, it makes no call."""
    own = {each: _of(each, claim, shortlist, shelf) for each in MODALITIES}
    if modality == "chart" and not own["chart"]:
        return []
    passed_on: list[Hit] = []
    if all(own.values()) and is_a_lookup(claim.approaches[0]):
        # Two calls are enough for one printed figure. What fits least is shown with what fits next.
        least, next_least, _ = sorted(MODALITIES, key=lambda each: _fit(each, shortlist))
        if modality == least:
            return []
        passed_on = own[least][:EXHIBITS_PASSED_ON] if modality == next_least else []
    named = [hit for hit in _named(claim, shelf) if _modality(hit) == modality]
    return [*named, *in_turn(own[modality], searched, passed_on)]


def _of(modality: Modality, claim: Claim, shortlist: Shortlist, shelf: Shelf) -> list[Hit]:
    found = [*_named(claim, shelf), *shortlist.hits, *(_charts(claim, shelf) if modality == "chart" else ())]
    return in_turn([hit for hit in found if _modality(hit) == modality])


def _modality(hit: Hit) -> Modality:
    return MODALITY_OF[hit.items[0][0]]


def _fit(modality: Modality, shortlist: Shortlist) -> float:
    scores = (
        each.rating.score for found in shortlist.facts.values() for each in found if each.modality == modality
    )
    return max(scores, default=-inf)


def _named(claim: Claim, shelf: Shelf) -> Iterator[Hit]:
    """The exhibits at the places that the model asked for, if they can give evidence."""
    for exhibit in dict.fromkeys(each for operand in claim.operands for each in operand.exhibits):
        document, _, id = exhibit.partition("/")
        item = shelf.item(document, id)
        if item.agreed if isinstance(item, Table) else not isinstance(item, Chart) or item.series:
            yield Hit(document, (id,), 0)


def _charts(claim: Claim, shelf: Shelf) -> list[Hit]:
    wordings = [set(terms(words)) for each in claim.operands for words in (each.metric, *each.phrases)]
    found = []
    for entry in shelf.entries:
        for chart in (each for each in shelf.document(entry.id).charts if each.series):
            labels = {point.label for series in chart.series for point in series.points if not point.period}
            names = (series.name for series in chart.series)
            printed = set(terms(" ".join([chart.title, *chart.headings[-1:], *names, *labels])))
            fit = max((len(words & printed) / len(words) for words in wordings if words), default=0)
            found += [Hit(entry.id, (chart.id,), fit)] * (fit > CHART_FIT)
    return sorted(found, key=lambda hit: -hit.score)
