"""Says which part of a claim failed, and where to look instead."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clairfin.audit.leads import (
    CANDIDATES_KEPT,
    best_places,
    described,
    named_leads,
    unread_places,
    unused_candidates,
)
from clairfin.audit.naming import listed, name_of
from clairfin.nodes.run_context import RunContext
from clairfin.reasoners.protocol import Case
from clairfin.reasoners.survey import LACKING, Sighting, Survey
from clairfin.state.answer import CauseKind, ClaimResult
from clairfin.state.evidence import Evidence, Pick
from clairfin.state.ledger import Trial

# Of the ranker's probability of "none of them". Between FOUND and ABSENT it cannot tell.
FOUND, ABSENT, UNSAID = 0.3, 0.93, 0.5
FAR_FETCHED = 0.1
PERIODS_NAMED, MATCHES_NAMED = 6, 3
ADVISED_AGAINST = "The evidence found does not settle it."
COULD_NOT_TELL = "Could not tell whether the documents give it: nothing matches well enough."
SILENT = "The documents do not seem to give it."
UNREADABLE = "could not be read"
_WANTING: tuple[CauseKind, ...] = ("absent", "other_period", "missing_operand")


class Cause(NamedTuple):
    kind: CauseKind
    text: str
    about: Sequence[str] = ()
    """The evidence that it names."""


def objection_to(trial: Trial) -> str:
    """What still stands against the last draft that was debated."""
    critique = trial.debate[-1].critique if trial.debate else None
    if critique is None or not (critique.high or critique.abstain):
        return ""
    return next((attack.detail for attack in (*critique.high, *critique.attacks)), "") or ADVISED_AGAINST


def not_established(case: Case, run: RunContext, objection: str = "") -> ClaimResult:
    trial, ledger = case.trial, case.trial.ledger
    if trial.failure:
        text = _sentence(f"A model call failed, so this was not checked. {trial.failure}")
        return ClaimResult.of(trial).withheld(text, "call_failed").but(failed=True)
    survey, reader = run.reasoner.survey(case), run.reasoner.knows_synonyms
    surveyed = [*(e.evidence for e in survey.leads), *(e.elsewhen for e in survey.sightings)]
    evidence = case.shelf.copies([*surveyed, *(id for ids in survey.rivals for id in ids)]) | ledger.evidence
    cause = _cause(trial, objection or _fault(trial, reader), survey, evidence)
    # What a model has read and pointed at comes before what the ranker guesses.
    pointed = [pick.evidence for pick in (*ledger.picks, *ledger.rivals) if reader]
    leads = [lead for lead in survey.leads if lead.evidence in evidence]
    places = best_places([*cause.about, *pointed], leads, evidence)
    nearest = [*(evidence[id].citation() for id in places), *unused_candidates(ledger, places)]
    # Leads join the ledger only now, so that they sway no ruling and the user can still choose them.
    rivals = [*ledger.rivals, *(lead for lead in leads if lead.evidence in places)]
    ledger = ledger.but(evidence=ledger.evidence | {id: evidence[id] for id in places}, rivals=rivals)
    disputed = (id for c in ledger.conflicts if c.outcome != "prevails" for id in (c.used, c.other))
    result = ClaimResult.of(trial.but(ledger=ledger)).but(
        nearest=nearest[:CANDIDATES_KEPT],
        conflicts=[evidence[id].citation() for id in dict.fromkeys(disputed)],
    )
    kind, text, _ = _with_unread(cause, case, [evidence[id] for id in cause.about or places[:1]])
    named = "; ".join(named_leads(result))
    return result.but(cause_kind=kind, cause=text, reason=f"{text} Nearest: {named}." if named else text)


def _fault(trial: Trial, reader: bool) -> str:
    """What a check or the adversary holds against it. Mere doubt is no fault."""
    if trial.dismissal:
        return trial.dismissal
    if trial.custody and not (check := trial.custody[-1]).grounded:
        doubted = check.entailment is not None and check.entailment.label == "entails"
        return "" if doubted and not reader else check.fault
    if objection := objection_to(trial):
        return objection
    remarks = (each for each in trial.ledger.remarks if UNREADABLE not in each)
    return next(remarks, "") if trial.ledger.leading is None else ""


def _cause(trial: Trial, fault: str, survey: Survey, evidence: Mapping[str, Evidence]) -> Cause:
    draft, fault = trial.draft or trial.ledger.leading, fault and _sentence(fault)
    found = [id for id in draft.evidence_ids if id in evidence] if draft else []
    if trial.claim.declined:
        return Cause("not_understood", fault)
    if tied := next((each for each in trial.ledger.conflicts if each.outcome != "prevails"), None):
        return Cause(
            "rivals", fault or _two(evidence[tied.used], evidence[tied.other]), [tied.used, tied.other]
        )
    lack = None if trial.dismissal else _lack(survey, evidence, [] if draft else trial.ledger.picks)
    # The ranker's doubt does not outweigh a draft that was borne out, or a check's own objection to one.
    stands = draft and draft.confidence >= FAR_FETCHED and (fault or trial.docket)
    if lack and (lack.kind == "other_period" or not stands):
        return lack._replace(text=f"{fault} {lack.text}".strip())
    if fault:
        return Cause("ruled_out", fault, found)
    if survey.rivals:
        ours, theirs = survey.rivals
        pair = [id for ids, others in ((ours, theirs), (theirs, ours)) for id in _first_outside(ids, others)]
        if len(pair) == len(survey.rivals):
            return Cause("rivals", _two(*(evidence[id] for id in pair)), pair)
    if found:
        names = list(dict.fromkeys(_named(evidence[id]) for id in found))
        best = listed(names if len(names) <= MATCHES_NAMED else [*names[: MATCHES_NAMED - 1], "others"])
        text = f"Could not tell: the best match, {best}, is too uncertain to publish, so it was withheld."
        return Cause("weak_match", text, found)
    return Cause("weak_match", COULD_NOT_TELL)


def _first_outside(ids: list[str], others: list[str]) -> list[str]:
    return [id for id in ids if id not in others][:1]


def _two(one: Evidence, other: Evidence) -> str:
    return f"Two readings fit about as well: {described(one)}, and {described(other)}. Say which is meant."


def _lack(survey: Survey, evidence: Mapping[str, Evidence], picks: Sequence[Pick]) -> Cause | None:
    """What the documents are likely to lack. `picks` are those that fell short of making a draft."""
    found = [each for each in survey.sightings if each.absence < FOUND]
    missing = [each for each in survey.sightings if each.absence > LACKING]
    if picked := {pick.operand for pick in picks}:
        found = [each for each in survey.sightings if each.name in picked]
        missing = [each for each in survey.sightings if each.name not in picked]
    elsewhen = next((each for each in missing if each.elsewhen in evidence), None)
    periods = _other_periods(elsewhen, evidence[elsewhen.elsewhen]) if elsewhen else ""
    about = [elsewhen.elsewhen] if elsewhen else []
    if found and missing:
        lacks, has = (listed(list(dict.fromkeys(map(_sought, each)))) for each in (missing, found))
        text = f"The calculation lacks an operand: {has} matched, but {lacks} did not. {periods}"
        return Cause("missing_operand", text.strip(), about)
    if elsewhen:
        return Cause("other_period", periods, about)
    doubts = [each.absence for each in survey.sightings] or [survey.unsaid]
    return Cause("absent", SILENT) if min(doubts) > ABSENT and survey.unsaid > UNSAID else None


def _other_periods(sighting: Sighting, printed: Evidence) -> str:
    periods, asked = list(sighting.periods), sighting.operand.when.period
    span = listed(periods) if len(periods) <= PERIODS_NAMED else f"periods from {periods[0]} to {periods[-1]}"
    name = name_of(printed) or sighting.operand.words
    return f"“{name}” is printed for {span}, but was not found for {asked and asked.label}."


def _sought(sighting: Sighting) -> str:
    operand = sighting.operand
    when = operand.when
    earlier = " for the period before" if when.back or when.step else ""
    dated = f" for {when.period.label}" if when.period and not earlier else earlier
    return f"“{operand.words or operand.category or operand.hints}”{dated}"


def _named(evidence: Evidence) -> str:
    """Without its figure, which was withheld."""
    subject = name_of(evidence)
    return f"{f'“{subject}”' if subject else 'a sentence'} ({evidence.where})"


def _with_unread(cause: Cause, case: Case, leads: list[Evidence]) -> Cause:
    """No report is called silent while a part of it that may hold the answer is unread."""
    if cause.kind in ("not_understood", "rivals") or case.trial.dismissal:
        return cause
    lacking = cause.kind in _WANTING or case.trial.ledger.leading is None
    exhibits = [remark for remark in case.trial.ledger.remarks if UNREADABLE in remark]
    unread = " ".join(map(_sentence, [*exhibits[:1], *unread_places(case.shelf, leads, lacking)]))
    if unread and (cause.kind == "absent" or (cause.kind == "weak_match" and not cause.about)):
        return Cause("unreadable", f"Nothing that was read matches well. {unread}")
    return cause._replace(text=f"{cause.text} {unread}".strip())


def _sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "”")) else ".")
