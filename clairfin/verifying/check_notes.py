"""A check's result, in words that code makes from the evidence."""

from dataclasses import dataclass, replace
from typing import Any

from clairfin.audit.naming import dated, listed, name_of, when
from clairfin.finance.quantities import convert, decimals_of, format_quantity, rounded, size_of
from clairfin.finance.units import RATE_SCALES
from clairfin.state.evidence import Citation, Evidence
from clairfin.state.verification import Check, CheckResult
from clairfin.verifying.comparing import DOUBTS, SLIPS, Relation, outcome_of
from clairfin.verifying.queries import question_for
from clairfin.verifying.reported import Reading

NOTHING = "The report gives no such figure."


@dataclass(frozen=True)
class Ruling:
    result: CheckResult
    reading: Reading | None = None
    """What settled it."""

    def noting(self, remark: str, **fields: Any) -> "Ruling":
        return replace(self, result=self.result.but(note=f"{self.result.note} {remark}".strip(), **fields))

    def in_doubt(self, doubt: str) -> "Ruling":
        return Ruling(self.noting(doubt, status="not_found").result)


def unsettled(check: Check, note: str) -> Ruling:
    own = check.model_dump(include={"kind", "stated", "start", "end"})
    return Ruling(CheckResult(**own, question=question_for(check), status="not_found", note=note))


def stating(check: Check, reading: Reading, related: Relation) -> Ruling:
    found, given = figure_of(check, reading), [f"{dated(each)} {_place(each)}" for each in reading.evidence]
    note = f"The report gives {listed(given)}{f', which makes {found}' * bool(given[1:])}."
    result = unsettled(check, note).result.but(
        status=outcome_of(related), found=found, citations=cited(reading)
    )
    return Ruling(result).in_doubt(DOUBTS[related]) if related in DOUBTS else Ruling(result, reading)


def nearest(check: Check, reading: Reading) -> Ruling:
    note = stating(check, reading, "differs").result.note
    return unsettled(check, f"{note} That, in {reading.evidence[0].where}, may not be what the draft means.")


def with_slip(ruling: Ruling, related: Relation, mistaken: list[Evidence], in_line: bool) -> Ruling:
    for piece in mistaken[:1]:
        kind = "the figure for another period" if in_line else "another figure of the report"
        slip = f"The draft has {kind}: the one{when(piece)} {_place(piece)}, in {piece.where}."
        return ruling.noting(slip, mistaken_for=[piece.citation()])
    return ruling.noting(SLIPS.get(related, ""))


def cited(*readings: Reading) -> list[Citation]:
    return [piece.citation() for each in readings for piece in each.evidence]


def figure_of(check: Check, reading: Reading) -> str:
    """A change is given with its direction, since that may be all that differs."""
    figure, stated = reading.quantity, check.quantity
    if reading.slack is not None:
        if stated and {stated.unit.scale, figure.unit.scale} <= RATE_SCALES:
            figure = convert(figure, stated.unit.scale)
        figure = rounded(figure, min(decimals_of(figure.value), 2))
    if check.kind in ("level", "comparison") or not reading.is_a_change or not figure.value:
        return format_quantity(figure)
    return f"a {'rise' if figure.value > 0 else 'fall'} of {format_quantity(size_of(figure))}"


def _place(piece: Evidence) -> str:
    return f"for {name}" if (name := name_of(piece)) else f"in “{piece.context}”"
