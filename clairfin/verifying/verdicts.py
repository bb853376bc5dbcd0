"""Rules on each check of a statement, and says what the report gives."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from clairfin.audit.naming import dated, listed, name_of, when
from clairfin.finance.quantities import (
    Quantity,
    agree,
    convert,
    decimals_of,
    format_quantity,
    in_units,
    rounded,
    size_of,
)
from clairfin.finance.units import RATE_SCALES
from clairfin.ranking.models import Model, shares
from clairfin.state.evidence import Citation, Evidence
from clairfin.state.verification import Check, CheckResult, Outcome, Statement, StatementResult
from clairfin.verifying import signs
from clairfin.verifying.comparing import DOUBTS, SLIPS, Relation, relation
from clairfin.verifying.queries import question_for
from clairfin.verifying.readings import Reading, Reports
from clairfin.verifying.segments import LIKELY, segment_for
from clairfin.verifying.weighing import Field, shipped_model

SURE: dict[Outcome, float] = {"supported": 0.85, "contradicted": 0.7}
"""The least probability for each ruling. To pass a false figure costs the most."""
PLAUSIBLE = 0.05
"""The least probability, by its words alone, of a figure that is shown beside the one meant."""
TWO_PRINTINGS = Decimal("0.02")
"""Figures under like words that are this close are one figure, which the report gives in two ways."""

NOT_ASKED = "What this refers to could not be made out."
NO_REPORT = "No one issuer's report fits it. Name the issuer or the document."
NOTHING = "The report gives no such figure."
NO_ENDS = "The figures that it compares were not both established."
OTHER_METRIC = "That may not be what the draft means."


class Ruling(NamedTuple):
    result: CheckResult
    reading: Reading | None = None

    def in_doubt(self, doubt: str) -> "Ruling":
        return Ruling(self.result.but(status="not_found", note=f"{self.result.note} {doubt}"))


def verdict_on(statement: Statement, reports: Reports, model: Model | None = None) -> StatementResult:
    examiner, rulings = Examiner(statement, reports, model or shipped_model()), list[Ruling]()
    for check in statement.checks:
        rulings.append(examiner.ruling(check, [rulings[at] for at in check.ends]))
    checks = [each.result for each in rulings]
    outcomes = {check.status for check in checks}
    status: Outcome = "supported"
    if outcomes != {"supported"}:
        status = "contradicted" if "contradicted" in outcomes else "not_found"
    deciding = [check for check in checks if check.status == status]
    shown = [check for check in deciding if check.kind != "direction"] or deciding
    return StatementResult(
        text=statement.text,
        place=statement.place,
        status=status,
        found="; ".join(dict.fromkeys(check.found for check in shown if check.found)) or None,
        note=" ".join(dict.fromkeys(check.note for check in shown)),
        citations=_distinct(citation for check in deciding for citation in check.citations),
        conflicts=_distinct(citation for check in checks for citation in check.conflicts),
        checks=checks,
    )


def _distinct(citations: Iterable[Citation]) -> list[Citation]:
    return list({citation.id: citation for citation in citations}.values())


def outcome_of(related: Relation) -> Outcome:
    return "supported" if related == "agrees" else "contradicted" if related in SLIPS else "not_found"


class Examiner(NamedTuple):
    statement: Statement
    reports: Reports
    model: Model

    def ruling(self, check: Check, ends: list[Ruling]) -> Ruling:
        if not check.words or not self.reports.shelf.entries:
            return self._unsettled(check, NO_REPORT if check.words else NOT_ASKED)
        if not all(each.reading for each in ends):
            return self._unsettled(check, NO_ENDS)
        settled = [each.reading for each in ends if each.reading]
        if len(settled) == 2:
            return self._between(check, *settled)
        first = self._in_its_segment(check, settled)
        if check.or_when is None:
            return first
        second = self._in_its_segment(check.but(when=check.or_when), settled)
        if {first.result.status, second.result.status} == {"supported", "contradicted"}:
            wrong, right = (first, second) if second.result.status == "supported" else (second, first)
            return wrong.in_doubt(f"The draft does not say which period it means. {right.result.note}")
        return first if first.reading or not second.reading else second

    def _in_its_segment(self, check: Check, ends: list[Reading]) -> Ruling:
        name, surely = (
            (check.segment, True) if check.segment else segment_for(check, self.statement, self.reports)
        )
        part, whole = self._field(check.but(segment=name)), None
        if name and not surely:
            whole = self._field(check)
            if not part.readings or part.readings[0].probability < LIKELY:
                return self._ruled(whole, ends)
        ruled = self._ruled(part, ends)
        if (
            whole
            and ruled.result.status == "contradicted"
            and self._ruled(whole, ends).result.status == "supported"
        ):
            return ruled.in_doubt(f"The draft's figure is right if it is not about {name}.")
        return ruled

    def _field(self, check: Check) -> Field:
        return Field(check, self.reports.readings(check, self.statement.issuer), self.reports.rankers)

    def _ruled(self, field: Field, ends: list[Reading]) -> Ruling:
        if field.check.quantity is None:
            return self._direction(field, ends)
        if not field.readings:
            return self._unsettled(field.check, NOTHING)
        chances = shares(self.model.scores(field.table())).tolist()
        ranked = sorted(zip(chances, field.readings, field.relations, strict=True), key=lambda each: -each[0])
        totals = dict.fromkeys(SURE, 0.0)
        for chance, reading, related in ranked:
            if related == "inexact":
                # A rounded printing counts for the exact figure that it rounds.
                exact = (
                    r
                    for _, e, r in ranked
                    if r not in DOUBTS and e.probability > PLAUSIBLE and agree(e.quantity, reading.quantity)
                )
                related = next(exact, related)
            totals[outcome_of(related)] = totals.get(outcome_of(related), 0) + chance
        for outcome in (each for each in SURE if totals[each] >= SURE[each]):
            _, reading, related = next(each for each in ranked if outcome_of(each[2]) == outcome)
            return self._settled(field, reading, related)
        _, reading, related = ranked[0]
        if reading.probability < PLAUSIBLE:
            return self._unsettled(field.check, NOTHING)
        return self._stating(field.check, reading, related).in_doubt(DOUBTS.get(related, OTHER_METRIC))

    def _settled(self, field: Field, reading: Reading, related: Relation) -> Ruling:
        others = [each for each in field.readings if _is_another_printing(each, reading)][:1]
        if (
            related == "agrees"
            and others
            and (reading.evidence[0].modality, others[0].evidence[0].modality) == ("text", "table")
        ):
            table = self._stating(field.check, others[0], related, [reading])
            return table.in_doubt(
                f"The report gives two figures, and the draft has the one in {reading.evidence[0].where}."
            )
        ruled = self._stating(field.check, reading, related, others)
        place, in_line = field.slip(reading) if related in ("differs", "swapped") else (None, False)
        if related == "differs" and not place:
            place = next(
                (
                    e.candidates[-1]
                    for e, r in zip(field.readings, field.relations, strict=True)
                    if r == "agrees" and e.slack is None
                ),
                None,
            )
        mistaken = self.reports.copies(place)[:1] if place else []
        slip = SLIPS.get(related, "")
        for piece in mistaken:
            kind = "the figure for another period" if in_line else "another figure of the report"
            slip = f"The draft has {kind}: {_named(piece)}{when(piece)}, in {piece.where}."
        note = f"{ruled.result.note} {slip}".strip()
        return Ruling(
            ruled.result.but(note=note, mistaken_for=[each.citation() for each in mistaken]), reading
        )

    def _direction(self, field: Field, ends: list[Reading]) -> Ruling:
        """With no value to go by, it takes the line of a figure that was settled, or else a sure match."""
        check, pairs = field.check, list(zip(field.readings, field.relations, strict=True))
        if ends:
            pairs = [
                pair
                for pair in pairs
                if agree(pair[0].candidates[-1].fact.quantity, ends[0].candidates[-1].fact.quantity)
            ]
            worded = (
                e
                for e in self._field(check.but(kind="level", quantity=ends[0].quantity)).readings
                if agree(e.quantity, ends[0].quantity)
            )
            for each in (e for e in (ends[0], *worded) if e.slack is None and e.weakest.line.role == "level"):
                if way := each.weakest.line.direction:
                    return self._stating(
                        check.but(kind="level"),
                        each,
                        "agrees" if way == check.direction else "sign",
                        said=f"It says that it {'rose' if way > 0 else 'fell'}.",
                    )
        else:
            pairs = [pair for pair in pairs if pair[0].probability >= SURE["contradicted"]]
        if not pairs:
            return self._unsettled(check, NOTHING)
        ruled = self._stating(check, *pairs[0])
        if len({related for _, related in pairs[:2]}) > 1:
            return ruled.in_doubt(
                "The draft does not say what it compares with, and the answer depends on that."
            )
        return ruled.in_doubt(DOUBTS[pairs[0][1]]) if pairs[0][1] in DOUBTS else ruled

    def _between(self, check: Check, first: Reading, last: Reading) -> Ruling:
        """The direction from one established figure to the other."""
        old, new = (
            abs(in_units(e.quantity)) * signs.sign_under(e.label, -1 if e.quantity.value < 0 else 1)
            for e in (first, last)
        )
        sized = max(old, new) < 0 and (signs.is_negative(check.words) or signs.is_payment(check.words))
        moved = Quantity(old - new if sized else new - old, last.quantity.unit)
        found = f"From {_figure(check, first)} to {_figure(check, last)}"
        result = self._unsettled(check, f"{found}.").result.but(
            status=outcome_of(relation(check, moved)), found=found
        )
        return Ruling(result.but(citations=[each.citation() for each in (*first.evidence, *last.evidence)]))

    def _unsettled(self, check: Check, note: str) -> Ruling:
        question = question_for(check, self.statement.issuer) if check.words else ""
        place = check.model_dump(include={"kind", "stated", "start", "end"})
        return Ruling(CheckResult(**place, question=question, status="not_found", note=note))

    def _stating(
        self,
        check: Check,
        reading: Reading,
        related: Relation,
        others: Iterable[Reading] = (),
        said: str = "",
    ) -> Ruling:
        found, pieces = _figure(check, reading), reading.evidence
        given = listed([f"{dated(each)} for {_named(each)}" for each in pieces])
        worked = reading.slack is not None or len(pieces) > 1
        result = self._unsettled(
            check, f"The report gives {given}{f', which makes {found}' * worked}. {said}".strip()
        ).result
        conflicts = [piece.citation() for each in others for piece in each.evidence]
        cited = [each.citation() for each in pieces]
        return Ruling(
            result.but(status=outcome_of(related), found=found, citations=cited, conflicts=conflicts), reading
        )


def _named(piece: Evidence) -> str:
    return name_of(piece) or f"“{piece.context}”"


def _figure(check: Check, reading: Reading) -> str:
    """A change is given with its direction, since that may be all that differs."""
    figure, stated = reading.quantity, check.quantity
    if reading.slack is not None:
        if stated and {stated.unit.scale, figure.unit.scale} <= RATE_SCALES:
            figure = convert(figure, stated.unit.scale)
        figure = rounded(figure, min(decimals_of(figure.value), 2))
    if check.kind in ("level", "comparison") or not reading.is_a_change or not figure.value:
        return format_quantity(figure)
    return f"a {'rise' if figure.value > 0 else 'fall'} of {format_quantity(size_of(figure))}"


def _is_another_printing(other: Reading, own: Reading) -> bool:
    one, two = (abs(in_units(each.quantity)) for each in (own, other))
    copied = own.slack is None and other.slack is None and not (own.quantity.error or other.quantity.error)
    alike = other.probability > PLAUSIBLE and not other.weakest.rating["all lacks most"]
    apart = other.evidence[0].modality != own.evidence[0].modality
    differs = (
        not agree(size_of(own.quantity), size_of(other.quantity)) and abs(one - two) < one * TWO_PRINTINGS
    )
    return copied and alike and apart and differs
