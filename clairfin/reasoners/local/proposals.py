"""Works out each reading of a question over its likeliest evidence, and weighs the answers that result."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from clairfin.audit.argument import argue
from clairfin.audit.results import Unfounded
from clairfin.facts.prose.grammar import direction_of, movements_in
from clairfin.library.shelf import Shelf
from clairfin.query import cues
from clairfin.query.model import Query
from clairfin.query.parser import Parsed
from clairfin.ranking.binding import Rankers, bindings
from clairfin.ranking.models import Table, shares
from clairfin.ranking.quotations import Quotation, quotations
from clairfin.ranking.readings import Quoted, Worked, is_in_unit_asked, reading_table
from clairfin.ranking.sentences import Sentence
from clairfin.ranking.stems import stems_of
from clairfin.ranking.weights import Weights
from clairfin.reasoners.local.claims import Naming, claim_of, draft_of
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import Draft, Ledger

LEAST_STRENGTH, SURE_STRENGTH = 0.002, 0.5
MOST_FIGURE_READINGS, SENTENCES_QUOTED = 24, 2


@dataclass(frozen=True, eq=False)
class Proposal:
    reading: Worked
    draft: Draft
    """Its confidence is the probability that its answer is right."""
    share: float = 0.0
    """The probability that its answer is the right one, if any of those proposed is."""


def worked_out(
    question: str, parsed: Parsed, rankers: Rankers, shelf: Shelf, standard: Collection[Decimal]
) -> tuple[list[Proposal], str]:
    """Every reading whose arithmetic holds, and what stopped the first sure one whose arithmetic does not."""
    naming, evidence = Naming(parsed.queries), dict[str, Evidence]()
    in_figures = [
        each for query in parsed.queries if query.form != "words" for each in _bound(query, rankers)
    ]
    in_words = [
        each for query in parsed.queries if query.form == "words" for each in _quoted(query, parsed, rankers)
    ]
    in_figures.sort(key=lambda each: -each.weakest.probability)
    likely = [
        each for at, each in enumerate(in_figures) if each.weakest.probability >= LEAST_STRENGTH or at == 0
    ]
    proposals, obstacle = list[Proposal](), ""
    for reading in (*in_words, *likely):
        draft = draft_of(reading, parsed, naming, rankers)
        evidence |= {id: copy for id in draft.evidence_ids if id not in evidence and (copy := shelf.copy(id))}
        try:
            claim = claim_of(parsed, [draft], naming)
            argument = argue(question, claim, draft, Ledger.model_construct(evidence=evidence), standard)
        except Unfounded as fault:
            obstacle = obstacle or str(fault) * (reading.weakest.probability > SURE_STRENGTH)
            continue
        result = next((each.exact for each in argument.results if each.exact), None)
        answered = replace(reading, answer=argument.short_answer, result=result)
        proposals += [Proposal(answered, draft)] * is_in_unit_asked(answered, parsed)
        if len(proposals) >= len(in_words) + MOST_FIGURE_READINGS:
            break
    return proposals, obstacle


def weighed(parsed: Parsed, proposals: list[Proposal], weights: Weights) -> list[Proposal]:
    """Likeliest first."""
    if not proposals:
        return []
    readings = [each.reading for each in proposals]
    likely, share = probabilities(
        reading_table(parsed, readings), [each.outcome for each in readings], weights
    )
    rated = (
        Proposal(each.reading, each.draft.but(confidence=round(float(chance), 4)), float(own))
        for each, chance, own in zip(proposals, likely, share, strict=True)
    )
    return sorted(rated, key=lambda each: -each.draft.confidence)


def probabilities(table: Table, outcomes: list[object], weights: Weights) -> tuple[np.ndarray, np.ndarray]:
    """One model weighs readings against each other, and another judges each answer alone. Both have a say."""
    each = shares(weights.models["readings"].scores(table))
    together = np.array([[one == other for other in outcomes] for one in outcomes]) @ each
    alone = 1 / (1 + np.exp(-weights.models["answers"].scores(table)))
    return np.minimum((2 * together + alone) / 3, 1), together / max(float(each.sum()), 1e-9)


def _bound(query: Query, rankers: Rankers) -> Iterator[Worked]:
    for binding in bindings(query, rankers):
        reading = Worked(query, binding)
        yield reading
        # Reports print costs in brackets, and a question about their growth or rank may mean their size.
        copied = query.measure == "printed" and query.operation.startswith(("lookup", "each", "period"))
        if not copied and any(reading.is_negative(operand) for operand in binding):
            yield replace(reading, by_size=True)


def _quoted(query: Query, parsed: Parsed, rankers: Rankers) -> Iterator[Worked]:
    operand, why = query.operands()[0], bool(cues.CAUSES.search(parsed.text))
    found = [
        (ranker, *each) for ranker in rankers.serving(operand) for each in ranker.sentences(operand, why)
    ]
    asked = frozenset(stems_of(f"{operand.words} {operand.hints}"))
    for ranker, at, rating in sorted(found, key=lambda each: -each[2].score)[:SENTENCES_QUOTED]:
        sentences = ranker.prose.sentences
        if rating.probability < LEAST_STRENGTH:
            return
        if query.operation == "quotation":
            yield from (
                Worked(query, quoted=Quoted(each, ranker.id, rating))
                for each in quotations(sentences, at, asked, why)
            )
        elif way := _stated_way(sentences[at], asked):
            yield Worked(
                query, quoted=Quoted(Quotation((sentences[at],), "whole"), ranker.id, rating), answer=way
            )


def _stated_way(sentence: Sentence, asked: frozenset[str]) -> str:
    """Up or Down, if the clause that has most of the question's words says just one of them."""
    clauses = re.split(r";|,? \b(?:while|whereas|although)\b", sentence.text)
    clause = max(clauses, key=lambda each: len(asked.intersection(stems_of(each))))
    ways = {direction_of(found) for found in movements_in(clause)}
    return (
        ""
        if len(ways) != 1 or re.search(r"(?i)\bnot\b|n't\b", clause)
        else "Up"
        if ways.pop() > 0
        else "Down"
    )
