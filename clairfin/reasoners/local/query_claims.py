"""Writes Queries and their evidence as the claims and drafts that travel through the graph."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from clairfin.query import model
from clairfin.query.parser import MEMBER, Parsed
from clairfin.ranking.binding import Rankers
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.readings import Worked
from clairfin.ranking.stems import stems_of
from clairfin.reasoners.local.line_items import keeps_its_sign
from clairfin.state.claims import QUOTE, TOTAL, Approach, Claim, ClaimType, Operand
from clairfin.state.ledger import DraftAnswer

NOT_UNDERSTOOD = (
    "It asks for no figure, comparison or quotation. Say what to compare, or name a model for a judgement."
)
_OF_A_SERIES = ("count periods", "count members")


def evidence_ids(candidate: Candidate, reading: Worked | None = None) -> list[str]:
    """The size of a fall is negative, unless the question itself asks how far something fell."""
    line = candidate.line
    asks_for_size = (
        reading is not None and reading.query.form == "figure" and candidate.rating["same way"] > 0
    )
    signed = line.role == "change" and line.direction < 0 and not asks_for_size
    ids = [candidate.document + fact.id for fact in candidate.cited]
    return [id.replace("/figure/", "/change/") for id in ids] if signed else ids


def draft_of(reading: Worked, parsed: Parsed, rankers: Rankers) -> DraftAnswer:
    query = reading.query
    if quoted := reading.quoted:
        spans = [each.id_in(quoted.document) for each in quoted.spans]
        in_words = Approach(type=_type_of(query, []), form="words")
        return DraftAnswer(approach=in_words, bindings={QUOTE: spans}, short_wording=reading.answer)

    reading, names = _member_by_member(reading, parsed)
    query = reading.query

    def name(operand: model.Operand) -> str:
        found = reading.binding[operand][0]
        by_size = reading.by_size and not keeps_its_sign(operand, reading, rankers.each[0].lexicon)
        by_size = by_size or (not found.addends and _is_an_outflow(operand, reading, rankers))
        own = ("sum({})" if found.cited[1:] else "{}").format(names[operand])
        own = _signed(names[operand], found) if found.addends else own
        return ("abs({})" if by_size and reading.is_negative(operand) else "{}").format(own)

    formulas = [model.spelled(result, name) for result in query.results]
    is_figure = (query.form == "figure" or query.is_a_list) and query.operation not in _OF_A_SERIES
    bindings = dict[str, list[str]]()
    for operand, found in reading.binding.items():
        ids = [id for each in found for id in evidence_ids(each, reading)]
        members = {f"{names[operand]}{MEMBER}{at}": [id] for at, id in enumerate(ids)}
        bindings |= members if found[0].addends[1:] else {names[operand]: ids}
    if reading.total and not reading.total.whole and isinstance(query.results[0], model.Operand):
        total = f"{parsed.names[query.results[0]]}{MEMBER}{TOTAL}"
        bindings[total] = evidence_ids(reading.total)
        formulas.append(f"abs({total})" if formulas[0].startswith("abs(") else total)
    approach = Approach(
        type=_type_of(query, formulas),
        form=query.form,
        formulas=formulas,
        name=query.name or _name_of_a_sum(reading),
        assumption=query.assumption,
        scale=_scale(parsed, reading) if is_figure else None,
        decimals=parsed.decimals,
        places=query.places,
    )
    return DraftAnswer(approach=approach, bindings=bindings)


def _signed(name: str, found: Candidate) -> str:
    """A standard item, with costs positive however they are printed."""
    if not found.addends[1:]:
        [(fact, sign)] = found.addends
        return name if sign > 0 else f"abs({name})" if fact.value < 0 else f"(-{name})"
    terms = (f"{'-' if sign < 0 else '+'} {name}{MEMBER}{at}" for at, (_, sign) in enumerate(found.addends))
    return f"({' '.join(terms).removeprefix('+ ')})"


def _name_of_a_sum(reading: Worked) -> str:
    is_looked_up = reading.query.operation == "lookup" and reading.query.measure == "printed"
    return reading.query.operands()[0].words if is_looked_up and reading.candidates[0].addends[1:] else ""


def _member_by_member(reading: Worked, parsed: Parsed) -> tuple[Worked, dict[model.Operand, str]]:
    """Where a set's members are each a sum of parts, each needs an operand of its own."""
    sets = {operand: found for operand, found in reading.binding.items() if operand.spread}
    if not any(each.cited[1:] for found in sets.values() for each in found):
        return reading, parsed.names
    names, binding, members = {}, {}, defaultdict[int, dict[model.Operand, model.Operand]](dict)
    for operand, found in sets.items():
        for at, each in enumerate(found):
            own = members[at][operand] = replace(operand, category=str(at))
            names[own], binding[own] = f"{parsed.names[operand]}{MEMBER}{at}", (each,)
    results = (
        each for result in reading.query.results for each in model.for_each(result, [*members.values()])
    )
    return replace(
        reading, query=replace(reading.query, results=tuple(results)), binding=dict(binding)
    ), names


def _scale(parsed: Parsed, reading: Worked) -> str | None:
    """A figure whose own scale was not found cannot be put into another."""
    unscaled = any(not each.fact.unit.scale and not each.fact.unit.currency for each in reading.candidates)
    return None if unscaled and reading.query.measure == "printed" else parsed.scale


def _is_an_outflow(operand: model.Operand, reading: Worked, rankers: Rankers) -> bool:
    """Whether it is a line item that is asked for by its size, even where it is printed in brackets."""
    named, query = rankers.each[0].lexicon.item_in(stems_of(operand.words)), reading.query
    found = reading.binding[operand][0]
    is_the_item = query.operation in ("lookup", "average") and found.rating["item's name"] > 0
    return named is not None and named[0].outflow and (query.measure != "printed" or is_the_item)


def _type_of(query: model.Query, formulas: list[str]) -> ClaimType:
    if query.operation == "quotation":
        return "CAUSE_ATTRIBUTION"
    if query.form in ("direction", "words"):
        return "FACT_TREND"
    divides = any(re.search(r"/|growth\(|cagr\(", formula) for formula in formulas)
    return "RATIO_IDENTITY" if divides and query.form == "figure" else "FACT_NUMERIC"


def claim_of(parsed: Parsed, drafts: Sequence[DraftAnswer]) -> Claim:
    """With the approaches of these drafts, and the operands that they need."""
    names = dict.fromkeys(name for draft in drafts for name in draft.bindings)
    several = {name for draft in drafts for name, ids in draft.bindings.items() if ids[1:]}
    approaches = {draft.approach.model_dump_json(): draft.approach for draft in drafts}
    return Claim(
        text=parsed.text,
        operands=[_operand(name, parsed.operand(name), name in several) for name in names],
        approaches=list(approaches.values()),
    )


def unanswered(parsed: Parsed) -> Claim:
    """The plainest reading of a question that none fits, so that the evidence agents show what is nearest."""
    if not parsed.queries:
        return Claim(text=parsed.text, approaches=[Approach(type="FACT_NUMERIC")], declined=NOT_UNDERSTOOD)
    query, in_words = parsed.queries[0], parsed.queries[0].form == "words"
    names = [QUOTE] if in_words else [parsed.names[operand] for operand in query.operands()]
    formulas = [] if in_words else [model.spelled(each, parsed.names.__getitem__) for each in query.results]
    approach = Approach(type=_type_of(query, formulas), form=query.form, formulas=formulas)
    operands = [_operand(name, parsed.operand(name)) for name in names]
    return Claim(text=parsed.text, operands=operands, approaches=[approach])


def _operand(name: str, operand: model.Operand, several: bool = False) -> Operand:
    when = operand.when
    exact = not (when.back or when.step or operand.spread == "periods")
    return Operand(
        name=name,
        metric=operand.words or operand.category,
        period=when.period if exact else None,
        documents=list(operand.documents),
        many=several or bool(operand.spread) or name == QUOTE,
    )
