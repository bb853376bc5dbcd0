"""Points at the cells or chart points for a claim's operands, among those that retrieval found."""

import re
from dataclasses import replace
from typing import Any

from pydantic import JsonValue, TypeAdapter

from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.catalogue import catalogue_of
from clairfin.reasoners.local.expressions import Moment, Term
from clairfin.reasoners.local.grounding import Grounder
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.options import ACCEPTED, Binding, Option
from clairfin.reasoners.local.parsing.issuers import issuers_of
from clairfin.reasoners.protocol import Candidates
from clairfin.state.claims import QUOTE, STATED, Claim, Operand
from clairfin.state.evidence import Choice, Pick

HIGHEST_CONFIDENCE = 0.98
EXACT_IN_PROSE = 0.92
RIVALS_KEPT = 2
SECOND_READING = 0.1
"""How near the best another document's line must score to be taken for the same metric."""
OTHER_ISSUER = 0.2
"""The same, for another issuer's line to make a question that names no issuer ambiguous."""
_TERM = TypeAdapter(Term)


def noted(term: Term) -> JsonValue:
    """A term as a claim's notes hold it."""
    found: JsonValue = _TERM.dump_python(term, mode="json", exclude_defaults=True)
    return found


def term_of(operand: Operand, claim: Claim) -> Term:
    """A claim that another planner wrote has no notes, and its operand says all that is known."""
    notes: Any = claim.notes.get("terms") or {}
    if operand.name in notes:
        return _TERM.validate_python(notes[operand.name])
    term = Term(operand.metric, Moment(operand.period), tuple(operand.documents))
    return replace(term, spread="periods") if operand.many else term


def choose_figures(candidates: Candidates, lexicon: Lexicon) -> Choice:
    claim, shelf = candidates.claim, candidates.shelf
    shown = {(hit.document, item) for hit in candidates.hits for item in hit.items}
    catalogues = [catalogue_of(shelf, entry) for entry in shelf.entries]
    sheets = {each: [sheet for sheet in each.sheets if (each.id, sheet.id) in shown] for each in catalogues}
    grounder = Grounder(lexicon, {each: found for each, found in sheets.items() if found}, shelf)
    terms = {each.name: term_of(each, claim) for each in claim.operands if each.name not in (QUOTE, STATED)}
    bindings: dict[str, Binding] = {}
    for approach in claim.approaches:
        names = [
            name for name in dict.fromkeys(re.findall(r"\w+", " ".join(approach.formulas))) if name in terms
        ]
        found = grounder.bind(terms[name] for name in names)
        bindings = {name: found[terms[name]] for name in names if terms[name] in found} | bindings
    choices = [_choice(name, term, bindings.get(name), grounder, shelf) for name, term in terms.items()]
    planned: Any = claim.notes.get("features") or {}
    return Choice(
        picks=[pick.but(features=pick.features | planned) for choice in choices for pick in choice.picks],
        rivals=[rival for choice in choices for rival in choice.rivals],
        remark=next((choice.remark for choice in choices if choice.remark), ""),
    )


def without_loose_prose(choice: Choice, candidates: Candidates, lexicon: Lexicon) -> Choice:
    """Where a report has the statement for a line item, a sentence stands in for it only if it is exact."""
    statements = {
        s for entry in candidates.shelf.entries for s in catalogue_of(candidates.shelf, entry).statements
    }
    items = {operand.name: lexicon.item(operand.metric) for operand in candidates.claim.operands}
    strict = {name for name, item in items.items() if name != QUOTE and item and item.statement in statements}
    loose = [pick for pick in choice.picks if pick.operand in strict and pick.confidence < EXACT_IN_PROSE]
    return choice.but(
        picks=[pick for pick in choice.picks if pick not in loose], rivals=choice.rivals + loose
    )


def _choice(name: str, term: Term, binding: Binding | None, grounder: Grounder, shelf: Shelf) -> Choice:
    if binding is None or binding.option.score < ACCEPTED:
        nearest = [Pick(operand=name, evidence=fact.id, confidence=0) for fact in grounder.nearest(term)]
        return Choice(rivals=nearest + _rivals(name, term, [binding.option] if binding else []))
    best = binding.option
    disagreeing = [option for option in binding.others if not option.agrees_with(best)]
    if stranger := _from_another_issuer(binding, shelf):
        remark = f"More than one issuer gives {term.metric}. Name the issuer in the question."
        return Choice(rivals=_rivals(name, term, [best, stranger]), remark=remark)
    if binding.tied:
        remark = f"More than one line could be {term.metric}, and their figures differ."
        return Choice(rivals=_rivals(name, term, [best, *disagreeing]), remark=remark)
    features = {"margin": binding.margin}
    options = (best, *_second_readings(binding, term))
    picks = [pick for option in options for pick in _picks(name, term, option, features)]
    return Choice(picks=picks, rivals=_rivals(name, term, disagreeing))


def _from_another_issuer(binding: Binding, shelf: Shelf) -> Option | None:
    issuer = issuers_of(shelf.entries).issuer
    ours = issuer[binding.option.line.sheet.setting.document]
    close = (o for o in binding.others if o.score >= max(ACCEPTED, binding.option.score - OTHER_ISSUER))
    return next((option for option in close if issuer[option.line.sheet.setting.document] != ours), None)


def _second_readings(binding: Binding, term: Term) -> list[Option]:
    """Each other document's best line for the same figure, so that the ledger can weigh a restatement."""
    best = {binding.option.line.sheet.setting.document: binding.option}
    if term.spread or term.moment.period is None:
        return []
    for option in binding.others:
        if option.score >= max(ACCEPTED, binding.option.score - SECOND_READING):
            best.setdefault(option.line.sheet.setting.document, option)
    return list(best.values())[1:]


def _picks(name: str, term: Term, option: Option, features: dict[str, float]) -> list[Pick]:
    features = (
        option.match.features
        | features
        | {
            "match": option.score,
            "period_fit": option.fit,
        }
    )
    confidence = max(0.0, min(option.score, HIGHEST_CONFIDENCE))
    return [
        Pick(operand=name, evidence=fact.id, confidence=confidence, features=features)
        for fact in option.facts[term.moment]
    ]


def _rivals(name: str, term: Term, options: list[Option]) -> list[Pick]:
    return [_picks(name, term, option, {})[0] for option in options[:RIVALS_KEPT]]
