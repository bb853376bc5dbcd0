"""Points at the cells or chart points for a claim's operands, among those that retrieval found."""

import re
from typing import Any

from pydantic import JsonValue, TypeAdapter

from clairfin.reasoners.local.catalogue import catalogue_of
from clairfin.reasoners.local.expressions import Moment, Term
from clairfin.reasoners.local.grounding import ACCEPTED, Binding, Grounder, Option
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.protocol import Candidates
from clairfin.state.claims import QUOTE, Claim, Operand
from clairfin.state.evidence import Choice, Pick

HIGHEST_CONFIDENCE = 0.98
RIVALS_KEPT = 2
SECOND_READING = 0.06
"""How near the best another document's line must score to be taken for the same metric."""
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
    spread = "periods" if operand.many else ""
    return Term(operand.metric, Moment(operand.period), tuple(operand.documents), spread=spread)  # type: ignore[arg-type]


def choose_figures(candidates: Candidates, lexicon: Lexicon) -> Choice:
    claim, shelf = candidates.claim, candidates.shelf
    shown = {(hit.document, item) for hit in candidates.hits for item in hit.items}
    catalogues = [catalogue_of(shelf, entry) for entry in shelf.entries]
    sheets = {each: [sheet for sheet in each.sheets if (each.id, sheet.id) in shown] for each in catalogues}
    grounder = Grounder(lexicon, {each: found for each, found in sheets.items() if found})
    terms = {operand.name: term_of(operand, claim) for operand in claim.operands if operand.name != QUOTE}
    bindings: dict[str, Binding] = {}
    for approach in claim.approaches:
        names = [
            name for name in dict.fromkeys(re.findall(r"\w+", " ".join(approach.formulas))) if name in terms
        ]
        found = grounder.bind(terms[name] for name in names)
        bindings = {name: found[terms[name]] for name in names if terms[name] in found} | bindings
    picks, rivals, remarks = [], [], []
    for name, term in terms.items():
        binding = bindings.get(name)
        if binding and binding.sound:
            for option in (binding.option, *_second_readings(binding, term)):
                picks += _picks(name, term, option, binding.margin)
            rivals += _rivals(name, term, [o for o in binding.others if not o.agrees_with(binding.option)])
        elif binding and binding.option.score >= ACCEPTED:
            rivals += _rivals(name, term, [binding.option, *binding.others])
            remarks.append(f"More than one line could be {term.metric}, and their figures differ.")
        else:
            rivals += [Pick(operand=name, evidence=fact.id, confidence=0) for fact in grounder.nearest(term)]
            rivals += _rivals(name, term, [binding.option] if binding else [])
    return Choice(picks=picks, rivals=rivals, remark=next(iter(remarks), ""))


def _second_readings(binding: Binding, term: Term) -> list[Option]:
    """Each other document's best line for the same figure, so that the ledger can weigh a restatement."""
    best = {binding.option.line.sheet.setting.document: binding.option}
    if term.spread or term.moment.period is None:
        return []
    for option in binding.others:
        if option.score >= max(ACCEPTED, binding.option.score - SECOND_READING):
            best.setdefault(option.line.sheet.setting.document, option)
    return list(best.values())[1:]


def _picks(name: str, term: Term, option: Option, margin: float) -> list[Pick]:
    features = option.match.features | {
        "match": option.score,
        "margin": margin,
        "period_fit": option.fit,
        "period_named": float(term.moment.period is not None or bool(term.spread)),
    }
    confidence = max(0.0, min(option.score, HIGHEST_CONFIDENCE))
    return [
        Pick(operand=name, evidence=fact.id, confidence=confidence, features=features)
        for fact in option.facts[term.moment]
    ]


def _rivals(name: str, term: Term, options: list[Option]) -> list[Pick]:
    return [_picks(name, term, option, 0.0)[0] for option in options[:RIVALS_KEPT]]
