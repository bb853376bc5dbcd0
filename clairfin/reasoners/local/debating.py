"""The affirmative puts forward the likeliest reading, and meets an attack that stands with the next."""

from clairfin.reasoners.local.proposals import Proposal
from clairfin.reasoners.local.study import Study
from clairfin.state.ledger import Attack, DraftAnswer, Entailment, Trial

RIVAL_SHARE, LEAST_LEFT, SHORT, NEEDED = 0.25, 0.05, 4, 0.45
NARROWER = "A word of the question narrows what it asks for, and the report does not have that word."
OTHER_WAY = "The sentence found says that it moved the other way."
RIVAL_READING = "Another reading of the question fits the report as well."


def next_draft(study: Study, trial: Trial) -> DraftAnswer | None:
    """What the adversary has refuted makes the readings that are left likelier."""
    if trial.custody and not trial.custody[-1].grounded:
        return None
    standing, left = _standing(study, trial)
    # Refuted evidence is withdrawn, or it would conflict with the next. A conflict refutes neither side.
    conceded = (each for each in trial.debate if any(a.kind != "numeric" for a in each.critique.high))
    for each in standing:
        confidence = min(each.draft.confidence / left, study.proposals[0].draft.confidence)
        return each.draft.but(confidence=confidence, withdrawn=[id for e in conceded for id in e.evidence])
    return None


def _standing(study: Study, trial: Trial) -> tuple[list[Proposal], float]:
    """The readings not yet refuted, and the probability that was not on the answers that they have lost."""
    refuted = [exchange.evidence for exchange in trial.debate if exchange.critique.high]
    standing = [each for each in study.proposals if each.draft.evidence_ids not in refuted]
    kept = [each.reading.outcome for each in standing]
    lost = {each.reading.outcome: each.share for each in study.proposals if each.reading.outcome not in kept}
    return standing, max(1 - sum(lost.values()), LEAST_LEFT)


def entailment_of(draft: DraftAnswer, study: Study, trial: Trial) -> Entailment:
    """How far the evidence bears out this answer rather than another. The fast path has no adversary."""
    own = _proposal_for(draft, study)
    share = min(own.share / _standing(study, trial)[1], 1)
    if not trial.escalated and (fault := _fault(own)):
        return Entailment(label="neutral", confidence=share, reason=fault)
    return Entailment(label="entails", confidence=share, reason=RIVAL_READING * (share < 2 * RIVAL_SHARE))


def attacks_on(draft: DraftAnswer, study: Study) -> list[Attack]:
    own = _proposal_for(draft, study)
    if fault := _fault(own):
        return [Attack(kind="scope", severity="high", detail=fault)]
    rivals = (each for each in study.proposals if each.reading.outcome != own.reading.outcome)
    close = any(RIVAL_SHARE < each.share < own.share for each in rivals)
    return [Attack(kind="scope", severity="medium", detail="Another reading fits almost as well.")] * close


def _fault(own: Proposal) -> str:
    rating, operands = own.reading.weakest, own.reading.query.operands()
    # In a long question a word that is not printed is mostly a paraphrase. In a bare name it is the point.
    is_a_name = all(len(each.words.split()) == rating["words"] <= SHORT for each in operands)
    if is_a_name and min(rating["lacks a modifier"], rating["absent from document"]) > NEEDED:
        return NARROWER
    is_a_cause = rating["words"] <= SHORT and own.draft.approach.type == "CAUSE_ATTRIBUTION"
    return OTHER_WAY if is_a_cause and rating["any way"] < 0 else ""


def _proposal_for(draft: DraftAnswer, study: Study) -> Proposal:
    return next(
        e for e in study.proposals if (e.draft.bindings, e.draft.approach) == (draft.bindings, draft.approach)
    )
