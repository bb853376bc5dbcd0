"""Writes the readings that were kept as a claim: its operands, and an approach for each reading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from clairfin.finance.periods import Period, shift
from clairfin.reasoners.local.attempts import WIDEST_LEAD, Attempt
from clairfin.reasoners.local.choosing import noted
from clairfin.reasoners.local.expressions import Reading, Term, spelled
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.options import Binding
from clairfin.state.claims import Approach, Claim, ClaimType, Operand


@dataclass(frozen=True)
class Asked:
    """What a question says about its answer, whichever way it is read."""

    text: str
    topic: str
    """What is asked for, with its periods."""
    subject: str
    """The same without them."""
    scale: str | None
    decimals: int | None


@dataclass
class _Operands:
    names: dict[Term, str] = field(default_factory=dict)

    def name(self, term: Term) -> str:
        if term not in self.names:
            words = re.findall(r"[a-z]+", term.metric.lower())[-2:] or ["figure"]
            self.names[term] = "_".join([*words, str(len(self.names) + 1)])
        return self.names[term]


def claim_of(asked: Asked, attempts: Sequence[Attempt], lexicon: Lexicon) -> Claim:
    operands = _Operands()
    approaches = [_approach(asked, attempt, operands) for attempt in attempts]
    found = {t: b for attempt in reversed(attempts) if attempt.sound for t, b in attempt.bindings.items()}
    terms: JsonValue = {name: noted(term) for term, name in operands.names.items()}
    doubt = 1 - attempts[0].lead / WIDEST_LEAD if attempts[0].sound else 1.0
    return Claim(
        text=asked.text,
        operands=[_operand(name, term, found.get(term), lexicon) for term, name in operands.names.items()],
        approaches=approaches,
        notes={"terms": terms, "features": {"reading_doubt": doubt}},
    )


def _approach(asked: Asked, attempt: Attempt, operands: _Operands) -> Approach:
    reading = attempt.reading
    is_figure = reading.form == "figure"
    return Approach(
        type=_type_of(reading),
        form=reading.form,
        formulas=[spelled(result, operands.name) for result in attempt.results],
        name=asked.topic if is_figure else asked.subject,
        assumption=" ".join(reading.assumptions),
        scale=asked.scale if is_figure else None,
        decimals=asked.decimals,
    )


def _type_of(reading: Reading) -> ClaimType:
    if reading.form == "direction":
        return "FACT_TREND"
    divides = any(re.search(r"/|growth|cagr", spelled(result, lambda _: "x")) for result in reading.results)
    return "RATIO_IDENTITY" if divides and reading.form == "figure" else "FACT_NUMERIC"


def _operand(name: str, term: Term, binding: Binding | None, lexicon: Lexicon) -> Operand:
    """Where a line was found for it, the search is given that line's own words."""
    line, item = binding.option.line if binding else None, lexicon.item(term.metric)
    printed = [line.text.replace(" | ", " "), line.sheet.title] if line else []
    return Operand(
        name=name,
        metric=term.metric or term.category,
        phrases=list(filter(None, [*printed, *lexicon.phrases(term.metric)])),
        period=_period_of(term, binding),
        statement=line.sheet.statement if line else item.statement if item else None,
        documents=list(term.documents),
        many=bool(term.spread),
    )


def _period_of(term: Term, binding: Binding | None) -> Period | None:
    """The period asked for. One that is only implied is taken from the figure found."""
    moment = term.moment
    if moment.onward:
        return None
    if moment.back and binding:
        return binding.option.facts[moment][0].period
    return shift(moment.period, years=-moment.back) if moment.period and moment.back else moment.period
