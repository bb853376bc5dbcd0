"""The affirmative puts forward the likeliest reading, and meets an attack that stands with the next."""

from clairfin.reasoners.local.proposals import Proposal
from clairfin.reasoners.local.study import Study
from clairfin.state.ledger import Attack, Draft, Entailment, Trial

RIVAL_SHARE = 0.25
RIVAL_READING = "Another reading of the question fits the report as well."


def next_draft(study: Study, trial: Trial) -> Draft | None:
    """What the adversary has refuted makes the readings that are left likelier."""
    if trial.custody and not trial.custody[-1].grounded:
        return None
    standing, left = _standing(study, trial)
    if not standing:
        return None
    return standing[0].draft.but(
        confidence=round(min(standing[0].draft.confidence / left, study.proposals[0].draft.confidence), 4)
    )


def _standing(study: Study, trial: Trial) -> tuple[list[Proposal], float]:
    """The readings not yet refuted, and the probability that was not on the answers that they have lost."""
    refuted = [exchange.evidence for exchange in trial.debate if exchange.critique.high]
    standing = [each for each in study.proposals if each.draft.evidence_ids not in refuted]
    if not standing:
        return [], 1
    lost = {
        e.reading.outcome: e.share
        for e in study.proposals
        if e not in standing and e.reading.outcome != standing[0].reading.outcome
    }
    return standing, max(1 - sum(lost.values()), 0.05)


def entailment_of(draft: Draft, study: Study, trial: Trial) -> Entailment:
    """How far the evidence bears out this answer rather than another."""
    own = _proposal_for(draft, study)
    confidence = min(own.share / _standing(study, trial)[1], 1)
    return Entailment(
        label="entails", confidence=confidence, reason=RIVAL_READING if confidence < 2 * RIVAL_SHARE else ""
    )


def doubts_about(draft: Draft, study: Study) -> list[Attack]:
    own = _proposal_for(draft, study)
    rivals = (each for each in study.proposals if each.reading.outcome != own.reading.outcome)
    close = any(RIVAL_SHARE < each.share < own.share for each in rivals)
    return (
        [Attack(kind="scope", severity="medium", detail="Another reading fits almost as well.")]
        if close
        else []
    )


def _proposal_for(draft: Draft, study: Study) -> Proposal:
    return next(
        e for e in study.proposals if (e.draft.bindings, e.draft.approach) == (draft.bindings, draft.approach)
    )
