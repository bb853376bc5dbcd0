"""Rules on each check of a statement."""

from collections.abc import Iterable

from clairfin.facts.prose.grammar import pattern
from clairfin.library.mentions import strangers_in
from clairfin.ranking.models import Model
from clairfin.state.evidence import Citation
from clairfin.state.verification import Check, Outcome, Statement, StatementResult
from clairfin.verifying.check_notes import NOTHING, Ruling, cited, nearest, stating, unsettled, with_slip
from clairfin.verifying.comparing import DOUBTS, SLIPS, Relation, outcome_of
from clairfin.verifying.directions import direction
from clairfin.verifying.reported import Reading, Reports
from clairfin.verifying.segments import LIKELY, segment_for
from clairfin.verifying.weighing import (
    PLAUSIBLE,
    Field,
    Weighed,
    is_another_printing,
    shipped_model,
    sure_outcome,
)

NEEDED_MODIFIER, NEEDED_WORD = 0.4, 0.7
"""How usual it must be for a word to be printed beside its figure, for the lack of it to rule one out."""

_AS_USUAL = pattern(r"\b(?:total|consolidated|group|all|reported|actual)\b")

NOT_ASKED = "What this refers to could not be made out."
NO_REPORT = "No one issuer's report fits it. Name the issuer or the document."
NO_ENDS = "The figures that it compares were not both established."


def verdict_on(statement: Statement, reports: Reports, model: Model | None = None) -> StatementResult:
    examiner, rulings = _Examiner(statement, reports, model or shipped_model()), list[Ruling]()
    for check in statement.checks:
        rulings.append(
            examiner.ruling(check.but(issuer=statement.issuer), [rulings[at] for at in check.ends])
        )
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


class _Examiner:
    def __init__(self, statement: Statement, reports: Reports, model: Model) -> None:
        self._statement, self._reports, self._model = statement, reports, model

    def ruling(self, check: Check, ends: list[Ruling]) -> Ruling:
        if not check.words or not self._reports.shelf.entries:
            return unsettled(check, NO_REPORT if check.words else NOT_ASKED)
        settled = [each.reading for each in ends if each.reading]
        if len(settled) < len(ends):
            return unsettled(check, NO_ENDS)
        first = self._in_its_segment(check, settled)
        if check.or_when is None or first.result.status == "supported":
            return first
        second = self._in_its_segment(check.but(when=check.or_when), settled)
        if first.reading and second.result.status == "supported":
            return first.in_doubt(f"The draft may mean another period. {second.result.note}")
        return first if first.reading or not second.reading else second

    def _in_its_segment(self, check: Check, ends: list[Reading]) -> Ruling:
        name, surely = segment_for(check, self._statement, self._reports)
        part = check.but(segment=name)
        if surely or not name:
            return self._ruled(part, ends)
        whole = self._ruled(check, ends)
        if not any(each.probability >= LIKELY for each in self._reports.readings(part)):
            return whole
        ruling = self._ruled(part, ends)
        if (ruling.result.status, whole.result.status) == ("contradicted", "supported"):
            return ruling.in_doubt(f"The draft is right only if it is not about {name}.")
        return ruling

    def _ruled(self, check: Check, ends: list[Reading]) -> Ruling:
        if check.quantity is None:
            return direction(check, ends, self._reports)
        field = Field(check, self._reports.readings(check), self._reports.rankers)
        weighed = field.weighed(self._model)
        if outcome := sure_outcome(weighed):
            _, reading, related = next(each for each in weighed if outcome_of(each.relation) == outcome)
            if self._is_about_another(check, reading, related) or (
                related == "agrees" and _has_a_twin(reading, weighed)
            ):
                return nearest(check, reading)
            return self._settled(field, reading, related)
        for _, reading, related in (each for each in weighed if each.reading.probability > PLAUSIBLE):
            return stating(check, reading, related) if related in DOUBTS else nearest(check, reading)
        return unsettled(check, NOTHING)

    def _is_about_another(self, check: Check, reading: Reading, related: Relation) -> bool:
        """No digits make up for a word that narrows the figure, or an owner, that the report never names."""
        rating = reading.weakest.rating
        if check.segment and related == "differs" and rating["all lacks most"] > NEEDED_WORD:
            return True  # It was found by the segment's name alone.
        narrowed = (
            rating["lacks a modifier"] > NEEDED_MODIFIER and rating["absent from document"] > NEEDED_WORD
        )
        return narrowed or bool(
            rating["name absent from document"] and strangers_in(check.words, self._reports.shelf)
        )

    def _settled(self, field: Field, reading: Reading, related: Relation) -> Ruling:
        check, pairs = field.check, zip(field.readings, field.relations, strict=True)
        other, its = next((pair for pair in pairs if is_another_printing(pair[0], reading)), (None, ""))
        if other and "agrees" in (related, its):
            drafts, rival = (reading, other) if related == "agrees" else (other, reading)
            if rival.evidence[0].modality == "table" or drafts is other:
                doubt = (
                    f"The report gives two figures, and the draft has the one in {drafts.evidence[0].where}."
                )
                return stating(check, rival, "differs").noting("", conflicts=cited(drafts)).in_doubt(doubt)
        ruling = stating(check, reading, related).noting("", conflicts=cited(other) if other else [])
        place, in_line = field.slip(reading) if related in ("differs", "swapped") else (None, False)
        if related == "differs" and not place:
            place = next((each for each in field.places if each.line.own == reading.weakest.line.own), None)
        return with_slip(ruling, related, self._reports.copies(place) if place else [], in_line)


def _has_a_twin(reading: Reading, weighed: list[Weighed]) -> bool:
    """Whether its row has another figure for the period, and the draft does not say which column it means."""
    own = reading.weakest
    row = (own.line.item, own.line.position, own.fact.unit)
    rivals = (
        e.reading.weakest
        for e in weighed
        if e.relation in SLIPS and e.reading.probability > PLAUSIBLE and e.reading.slack is None
    )
    unsaid = own.line.across and own.rating["across covers"] == 0 and not _AS_USUAL.search(own.line.across)
    in_a_table = reading.slack is None and not own.line.sentence
    return bool(in_a_table and unsaid) and any(
        (e.line.item, e.line.position, e.fact.unit) == row and e.line is not own.line for e in rivals
    )
