"""Checks that evidence is worded as the metric asked for, and is not its near miss."""

import re
from collections.abc import Iterator

from clairfin.audit.naming import basis_of, subject_of
from clairfin.audit.period_check import suits
from clairfin.documents.titles import subjects_in
from clairfin.finance.quantities import agree
from clairfin.finance.terms import terms
from clairfin.finance.vocabulary import load_vocabulary
from clairfin.query import cues
from clairfin.state.claims import Claim, Operand
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import Attack, DraftAnswer, Ledger

# A pick that the reasoner rated this far below one it passed over is not its best reading.
CLOSER_RIVAL = 0.15
_ASKS_FOR_OUTTURN = re.compile(r"\b(?:actual(?:ly)?|outturn)\b", re.IGNORECASE)
_LOOKS_AHEAD = re.compile(r"\b(?:budget|target|forecast|project|estimat|expect|plan|guid)", re.IGNORECASE)
_ASKS_FOR_WHOLE = re.compile(r"(?:the )?(?:total|overall|consolidated)\b", re.IGNORECASE)
_PLANNED = ("forecast", "budget", "target")


def wording_attacks(question: str, claim: Claim, draft: DraftAnswer, ledger: Ledger) -> list[Attack]:
    attacks = [*_doubled(claim, draft), *_other_issuers(claim, draft, ledger)]
    for name, ids in draft.bindings.items():
        operand = claim.operand(name)
        figures = [piece for id in ids if (piece := ledger.evidence.get(id)) and piece.quantity is not None]
        for evidence in figures if operand else ():
            attacks += _other_basis(question, evidence)
        if operand and len(figures) == 1:
            attacks += _opposite(operand, figures[0])
            attacks += _not_to_date(operand, figures[0])
            attacks += _passed_over(operand, figures[0], ledger, draft.withdrawn)
    return list(dict.fromkeys(attacks))


def _high(detail: str) -> Attack:
    return Attack(kind="scope", severity="high", detail=detail)


def _opposite(operand: Operand, evidence: Evidence) -> Iterator[Attack]:
    """Core for headline, or gross for net."""
    labels = " | ".join([*evidence.row, *evidence.column])
    if clash := load_vocabulary().clash(operand.metric, labels):
        yield _high(f"The question asks for “{clash[0]}”, and the figure found is “{clash[1]}”.")


def _not_to_date(operand: Operand, evidence: Evidence) -> Iterator[Attack]:
    """Where "year to date" could not be given dates, the figure's own labels must say it."""
    asked = cues.TO_DATE.search(operand.metric)
    labels = " | ".join([*evidence.row, *evidence.column, evidence.context, *evidence.headings[-1:]])
    said = {bool(found["trailing"]) for found in cues.TO_DATE.finditer(labels)}
    if asked and bool(asked["trailing"]) not in said:
        detail = f"The question asks for “{asked[0]}”, and nothing says that the figure found is for that."
        yield Attack(kind="temporal", severity="high", detail=detail)


def _other_basis(question: str, evidence: Evidence) -> Iterator[Attack]:
    if (
        evidence.status in _PLANNED
        and _ASKS_FOR_OUTTURN.search(question)
        and not _LOOKS_AHEAD.search(question)
    ):
        yield _high(f"The question asks for an actual figure, and the one found is a {basis_of(evidence)}.")


def _doubled(claim: Claim, draft: DraftAnswer) -> Iterator[Attack]:
    """One figure cannot be two things that the question tells apart."""
    sought: dict[str, Operand] = {}
    for name, ids in draft.bindings.items():
        operand = claim.operand(name)
        if operand is not None and not operand.many and len(ids) == 1:
            other = sought.setdefault(ids[0], operand)
            if (other.metric, other.period) != (operand.metric, operand.period):
                yield _high(f"One figure was found for both {other.metric} and {operand.metric}.")


def _other_issuers(claim: Claim, draft: DraftAnswer, ledger: Ledger) -> Iterator[Attack]:
    """Figures of different issuers go together only where the plan sought each in its own documents."""
    issuers = {piece.issuer.casefold() for piece in ledger.cited(draft) if piece.issuer}
    operands = [operand for name in draft.bindings if (operand := claim.operand(name))]
    if len(issuers) > 1 and not all(operand.documents for operand in operands):
        yield _high("The figures found are from different issuers. Name the issuer in the question.")


def _passed_over(
    operand: Operand, evidence: Evidence, ledger: Ledger, withdrawn: list[str]
) -> Iterator[Attack]:
    """A part taken for the whole, or a poor match taken because better ones could not be told apart."""
    picks = (pick for pick in ledger.picks if (pick.operand, pick.evidence) == (operand.name, evidence.id))
    confidence = max((pick.confidence for pick in picks), default=1.0)
    for pick in (each for each in ledger.rivals if each.evidence not in withdrawn):
        rival = ledger.evidence[pick.evidence]
        if pick.operand != operand.name or not suits(operand, rival) or not _differ(rival, evidence):
            continue
        its_total = (
            rival.total and rival.container == evidence.container and rival.row[:-1] == evidence.row[:-1]
        )
        if (
            its_total
            and not evidence.total
            and _ASKS_FOR_WHOLE.match(operand.metric)
            and pick.confidence > confidence
        ):
            yield _high(f"The question asks for a total, and “{subject_of(evidence)}” is a part of one.")
        elif narrowing := _narrower_title(evidence, rival, operand):
            yield _high(f"The figure found is only for “{narrowing}”, and another table has the whole.")
        elif rival.modality != "text" and pick.confidence > confidence + CLOSER_RIVAL:
            yield _high(f"“{subject_of(rival)}” fits the question better than the figure found.")


def _narrower_title(evidence: Evidence, rival: Evidence, operand: Operand) -> str:
    """Two tables have this row and column, and its own title is the other's with a word added."""
    same_labels = (evidence.row, evidence.column) == (rival.row, rival.column)
    if not (evidence.kind == rival.kind == "cell" and same_labels and _is_smaller(evidence, rival)):
        return ""
    own, other = (next(reversed(subjects_in(each.context)), "") for each in (evidence, rival))
    # A word of the question that the other table lacks may be the added one, put differently.
    printed = set(terms(" ".join([other, *rival.row, *rival.column, "total"])))
    narrows = other and set(terms(operand.metric)) <= printed and set(terms(other)) < set(terms(own))
    return own if narrows else ""


def _is_smaller(part: Evidence, whole: Evidence) -> bool:
    first, second = part.quantity, whole.quantity
    return bool(first and second and first.unit == second.unit and 0 < first.value < second.value)


def _differ(first: Evidence, second: Evidence) -> bool:
    return bool(first.quantity and second.quantity and not agree(first.quantity, second.quantity))
