"""Turns a model's operands and approaches into the ledger's, and describes them back to it."""

import keyword
import re

from clairfin.audit.results import Unfounded, looked_up, operand_names
from clairfin.finance.period_parser import period_of
from clairfin.finance.units import RATE_SCALES, find_unit
from clairfin.library.shelf import Shelf
from clairfin.query.cues import BASES
from clairfin.reasoners.chat.asking import Unusable
from clairfin.reasoners.chat.definitions import Definitions
from clairfin.reasoners.chat.exhibits import document_tags
from clairfin.reasoners.chat.outline import exhibits_at
from clairfin.reasoners.chat.quoting import fenced, plain
from clairfin.reasoners.chat.replies import ApproachReply, ClaimReply, OperandReply
from clairfin.state.claims import QUOTE, Approach, Claim, ClaimType, Operand

MOST_OPERANDS = 40
MOST_PHRASES = 24
MOST_APPROACHES = 4
MOST_FORMULAS = 24
_ASKS_FOR_ROUNDING = re.compile(r"(?i)\bround|decimal|nearest|whole number|integer|\b\d ?d\.?p\b")


def claim_from(reply: ClaimReply, question: str, shelf: Shelf, definitions: Definitions) -> Claim:
    operands = [_operand(each, shelf, definitions) for each in reply.operands]
    approaches = [approach_from(each, question) for each in reply.approaches[:MOST_APPROACHES]]
    names = [operand.name for operand in operands]
    if len(set(names)) < len(names) or len(names) > MOST_OPERANDS:
        raise Unusable(f"A claim takes up to {MOST_OPERANDS} operands, each with a name of its own.")
    if unknown := [name for approach in approaches for name in names_used(approach) if name not in names]:
        raise Unusable(f"The formulas name operands that the claim lacks: {', '.join(unknown)}.")
    if QUOTE not in names and any(approach.form == "words" for approach in approaches):
        operands.append(Operand(name=QUOTE, metric=reply.text, many=True))
    return Claim(text=reply.text.strip() or question, operands=operands, approaches=approaches)


def _operand(reply: OperandReply, shelf: Shelf, definitions: Definitions) -> Operand:
    if not reply.name.isidentifier() or keyword.iskeyword(reply.name) or not reply.metric.strip():
        raise Unusable(f"The operand {reply.name!r} needs a metric, and a plain identifier as its name.")
    item = definitions.line_item(reply.metric)
    phrases = dict.fromkeys([*reply.phrases, *(item.names if item else ())])
    return Operand(
        name=reply.name,
        metric=reply.metric,
        phrases=[phrase for phrase in phrases if phrase.strip()][:MOST_PHRASES],
        # A label that is no one period binds nothing here. The question's own periods still do.
        period=period_of([reply.period]),
        statement=reply.statement,
        documents=[id for id, tag in document_tags(shelf).items() if tag in reply.documents],
        many=reply.many or reply.name == QUOTE,
        kind=reply.kind or "",
        basis=reply.basis if reply.basis in BASES else "",
        exhibits=exhibits_at(reply.places, shelf),
    )


def approach_from(reply: ApproachReply, question: str) -> Approach:
    """A scale or a rounding counts only if the question asks for one, so that neither can bend a figure."""
    formulas = [formula.strip() for formula in reply.formulas if formula.strip() not in ("", QUOTE)]
    if len(formulas) > MOST_FORMULAS or not (formulas or reply.form == "words"):
        raise Unusable(f"The form {reply.form} takes from one to {MOST_FORMULAS} formulas.")
    return Approach(
        type=_type_of(reply, formulas),
        form=reply.form,
        formulas=formulas,
        name=reply.name,
        assumption=reply.assumption,
        scale=_scale_asked(reply.scale or "", question),
        decimals=reply.decimals if _ASKS_FOR_ROUNDING.search(question) else None,
        places=(min(reply.ranks), max(reply.ranks)) if reply.ranks else None,
    )


def _scale_asked(scale: str, question: str) -> str | None:
    """A percentage comes from the formula, since 6.4 in a table of rates is not 640%."""
    unit = find_unit(f"in {scale}") if scale else None
    if unit is None or not unit.scale or unit.scale == "percent":
        return None
    asked = {found.scale for word in question.split() if (found := find_unit(f"in {word.strip('?.,()')}"))}
    named = unit.scale in asked or unit.scale in question.lower()
    return unit.scale if named and (unit.scale not in RATE_SCALES or unit.scale == "basis point") else None


def _type_of(reply: ApproachReply, formulas: list[str]) -> ClaimType:
    """It follows from the approach, so a model cannot choose the weights that its evidence is given."""
    if not formulas:
        return "CAUSE_ATTRIBUTION"
    if reply.form == "direction":
        return "FACT_TREND"
    computed = reply.form == "figure" and not all(map(looked_up, formulas))
    return "RATIO_IDENTITY" if computed else "FACT_NUMERIC"


def names_used(approach: Approach) -> list[str]:
    try:
        return list(dict.fromkeys(name for formula in approach.formulas for name in operand_names(formula)))
    except Unfounded as fault:
        raise Unusable(str(fault)) from fault


def years_sought(claim: Claim) -> set[int]:
    return {operand.period.year for operand in claim.operands if operand.period and operand.period.year}


def claim_block(claim: Claim, shelf: Shelf) -> str:
    tags = document_tags(shelf)
    operands = (_described(operand, tags) for operand in claim.operands)
    approaches = (f"approach: {approach_line(approach)}" for approach in claim.approaches)
    return fenced("claim", *map(plain, (claim.text, *operands, *approaches)))


def _described(operand: Operand, tags: dict[str, str]) -> str:
    facts = [
        operand.metric,
        operand.period.label if operand.period else "",
        operand.basis,
        "a series" if operand.many and operand.name != QUOTE else "",
        *(f"in {tags[id]}" for id in operand.documents),
    ]
    return f"operand {operand.name}: {'; '.join(filter(None, facts))}"


def approach_line(approach: Approach) -> str:
    asked = {"scale": approach.scale, "decimals": approach.decimals, "ranks": approach.places}
    options = [f"{name} {value}" for name, value in asked.items() if value is not None]
    return "; ".join([f"form {approach.form}", *approach.formulas, *options])
