"""Works out each reading of a question over its likeliest evidence, and weighs the answers that result."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

import numpy as np

from clairfin.audit.argument import argue
from clairfin.audit.results import Unfounded
from clairfin.facts.prose.grammar import direction_of, movements_in
from clairfin.finance.bounds import LeftOpen
from clairfin.finance.quantities import agree
from clairfin.library.shelf import Shelf
from clairfin.query import cues
from clairfin.query.model import Query
from clairfin.query.parser import Parsed
from clairfin.ranking.binding import Rankers, bindings
from clairfin.ranking.expectations import expected_of, kind_of
from clairfin.ranking.gaps import one_of_several, unknown_figure, with_gaps
from clairfin.ranking.models import shares
from clairfin.ranking.quotable import Sentence
from clairfin.ranking.quotations import Quotation, best_quotations
from clairfin.ranking.readings import Worked, is_in_unit_asked, reading_table
from clairfin.ranking.second_look import looked_at_again
from clairfin.ranking.stems import stems_of
from clairfin.ranking.weights import Weights
from clairfin.reasoners.local.line_items import without_meaning
from clairfin.reasoners.local.listing import as_trained, in_full, listed
from clairfin.reasoners.local.query_claims import claim_of, draft_of
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import DraftAnswer, Ledger

LEAST_STRENGTH, SURE_STRENGTH, NO_QUOTATION = 0.002, 0.5, 0.8
WORDS_POSSIBLE, WORDS_LIKELY = 0.02, 0.2
SAY_ALONE, ALIKE = 0.15, 0.05
MOST_FIGURE_READINGS, MOST_QUOTED = 24, 2


@dataclass(frozen=True, eq=False)
class Proposal:
    reading: Worked
    draft: DraftAnswer
    """Its confidence is the probability that its answer is right."""
    share: float = 0.0
    """The probability that its answer is the right one, if any of those proposed is."""


def worked_out(
    question: str, parsed: Parsed, rankers: Rankers, shelf: Shelf, standard: Collection[Decimal]
) -> tuple[list[Proposal], str]:
    """Every reading whose arithmetic holds, and what stopped the first sure one whose arithmetic does not."""
    evidence = dict[str, Evidence]()
    figures = rankers.needed(query for query in parsed.queries if query.form != "words")
    in_figures = [each for query in figures for each in _bound(query, rankers)]
    in_figures.sort(key=lambda each: -each.weakest.probability)
    expected = expected_of(parsed.text, rankers.each[0].weights.habits.answers)
    quoting = _in_words(parsed, in_figures, expected["words"])
    in_words = [each for query in quoting for each in _quoted(query, parsed, rankers)]
    likely = [each for each in in_figures if each.weakest.probability >= LEAST_STRENGTH] or in_figures[:1]
    likely = looked_at_again(parsed, [with_gaps(each, parsed.text, rankers) for each in likely], rankers)
    likely = [replace(e, obstacle=e.obstacle or without_meaning(e, rankers.each[0].lexicon)) for e in likely]
    proposals, obstacle = list[Proposal](), ""
    for reading in (*in_words, *likely):
        if partial_figure := one_of_several(reading, rankers):
            obstacle = obstacle or partial_figure
            continue
        draft = draft_of(reading, parsed, rankers)
        evidence |= {id: copy for id in draft.evidence_ids if id not in evidence and (copy := shelf.copy(id))}
        try:
            claim = claim_of(parsed, [draft])
            argument = argue(question, claim, draft, Ledger.model_construct(evidence=evidence), standard)
        except Unfounded as fault:
            # No worse reading may take the place of one that a bound leaves open.
            if isinstance(fault.__cause__, LeftOpen) and reading is likely[0]:
                return [], str(fault)
            obstacle = obstacle or (reading.obstacle or str(fault)) * (
                reading.weakest.probability > SURE_STRENGTH
            )
            continue
        result = next((each.exact for each in argument.results if each.exact), None)
        answered = replace(reading, answer=argument.short_answer, result=result)
        if not reading.query.is_a_list:
            answered = replace(answered, expected=expected[kind_of(answered)])
        proposals += [Proposal(answered, draft)] * is_in_unit_asked(answered, parsed)
        if len(proposals) >= len(in_words) + MOST_FIGURE_READINGS:
            break
    if any(_needs_no_whole(each.reading) for each in proposals):
        proposals = [each for each in proposals if not each.reading.obstacle]
    unknown = (unknown_figure(each, rankers) for each in parsed.queries if each.form != "words")
    return proposals, obstacle or next(filter(None, unknown), "")


def _in_words(parsed: Parsed, in_figures: list[Worked], expected: float) -> list[Query]:
    """Quotations are slow to find, so they are sought for one wording, and only where words may be wanted."""
    is_sure = any(e.weakest.probability > NO_QUOTATION and e.query.operation == "lookup" for e in in_figures)
    wanted = not in_figures or expected > (WORDS_LIKELY if is_sure else WORDS_POSSIBLE)
    quotations = [each for each in parsed.queries if each.operation == "quotation" and wanted]
    return [
        *(q for q in parsed.queries if q.form == "words" and q.operation != "quotation"),
        *quotations[-1:],
    ]


def _needs_no_whole(reading: Worked) -> bool:
    """A year less nine months, or a count or a mean of quarters, stands where no year can be made of them."""
    operation, sure = reading.query.operation, reading.weakest.probability > SURE_STRENGTH
    if operation == "average of series":
        line = reading.candidates[0].line
        sure = sure and not cues.AVERAGES.search(f"{line.own} {line.across}")
    return (
        sure and not reading.obstacle and operation in ("added periods", "count periods", "average of series")
    )


def weighed(parsed: Parsed, proposals: list[Proposal], weights: Weights) -> list[Proposal]:
    """Likeliest first."""
    if not proposals:
        return []
    readings = [each.reading for each in proposals]
    likely, share = _probabilities(*as_trained(parsed, readings), weights)
    rated = (
        Proposal(each.reading, each.draft.but(confidence=round(float(chance), 4)), float(own))
        for each, chance, own in zip(proposals, likely, share, strict=True)
    )
    best, *others = sorted(rated, key=lambda each: -each.draft.confidence)
    # A figure that is rounded in a sentence is best given as its table has it.
    exact = max([best, *(each for each in others if _restates(each, best))], key=_digits)
    return [exact, *(each for each in (best, *others) if each is not exact)]


def _restates(other: Proposal, best: Proposal) -> bool:
    one, two = other.reading.result, best.reading.result
    query, behind = other.reading.query, best.draft.confidence - other.draft.confidence
    alike = (other.reading.outcome, query.operation, query.measure) == (
        best.reading.outcome,
        "lookup",
        "printed",
    )
    return bool(alike and not other.reading.obstacle and behind < ALIKE and one and two and agree(one, two))


def _digits(proposal: Proposal) -> int:
    result = proposal.reading.result
    return len(result.value.as_tuple().digits) if result and not result.error else 0


def _probabilities(parsed: Parsed, readings: list[Worked], weights: Weights) -> tuple[np.ndarray, np.ndarray]:
    """One model weighs readings against each other, and another judges each answer alone. Both have a say."""
    table = reading_table(parsed, readings)
    each, outcomes = shares(weights.models["readings"].scores(table)), [each.outcome for each in readings]
    together = np.array([[one == other for other in outcomes] for one in outcomes]) @ each
    alone = 1 / (1 + np.exp(-weights.models["answers"].scores(table)))
    likely = (1 - SAY_ALONE) * together + SAY_ALONE * alone
    return np.minimum(likely, 1), together / max(float(each.sum()), 1e-9)


def _bound(query: Query, rankers: Rankers) -> Iterator[Worked]:
    if query.is_a_list:
        # The largest of costs that are printed in brackets is the one of greatest size.
        for each in listed(query, rankers.for_query(query)):
            yield replace(
                each, by_size=query.operation == "extreme member" and all(map(each.is_negative, each.binding))
            )
        return
    for binding in bindings(query, rankers):
        reading = in_full(Worked(query, binding), rankers)
        yield reading
        # Reports print costs in brackets, and a question about their growth or rank may mean their size.
        copied = query.measure == "printed" and query.operation.startswith(("lookup", "each", "period"))
        if not copied and any(reading.is_negative(operand) for operand in binding):
            yield replace(reading, by_size=True)


def _quoted(query: Query, parsed: Parsed, rankers: Rankers) -> list[Worked]:
    """Only the documents with the likeliest sentences are read closely."""
    operand, why = query.operands()[0], bool(cues.CAUSES.search(parsed.text))
    rated = [
        (ranker, *each) for ranker in rankers.serving(operand) for each in ranker.sentences(operand, why)
    ]
    rated = sorted(rated, key=lambda each: -each[2].score)[:MOST_QUOTED]
    rated = [each for each in rated if each[2].probability >= LEAST_STRENGTH]
    if query.operation != "quotation":
        asked = frozenset(stems_of(f"{operand.words} {operand.hints}"))
        said = ((Quotation(r.id, (r.prose.sentences[at],), rating)) for r, at, rating in rated)
        return [Worked(query, quoted=e, answer=way) for e in said if (way := _stated_way(e.spans[0], asked))]
    found = list[Quotation]()
    for ranker in dict.fromkeys(ranker for ranker, _, _ in rated):
        found += islice(best_quotations(parsed.in_full, operand, why, ranker), MOST_QUOTED)
    found.sort(key=lambda each: -each.rating.score)
    return [Worked(query, quoted=each) for each in found[:MOST_QUOTED]]


def _stated_way(sentence: Sentence, asked: frozenset[str]) -> str:
    """Up or Down, if the clause that has most of the question's words says just one of them."""
    clauses = re.split(r";|,? \b(?:while|whereas|although)\b", sentence.text)
    clause = max(clauses, key=lambda each: len(asked.intersection(stems_of(each))))
    ways = {"Up" if direction_of(found) > 0 else "Down" for found in movements_in(clause)}
    return ways.pop() if len(ways) == 1 and not re.search(r"(?i)\bnot\b|n't\b", clause) else ""
