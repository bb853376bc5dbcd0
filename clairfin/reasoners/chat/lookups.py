"""When one printed figure is so plainly the answer that a call can be spared."""

from clairfin.audit.results import is_a_lookup
from clairfin.reasoners.chat.feedback import thousandfold_pairs
from clairfin.state.ledger import DraftAnswer, Trial

SURE = 0.9


def is_plain_lookup(trial: Trial) -> bool:
    """Whether the leading reading leaves a drafter nothing to decide: no formula, conflict or odd scale."""
    ledger, draft = trial.ledger, trial.ledger.leading
    if draft is None or trial.draft or trial.searched or not _is_sure(draft, trial):
        return False
    # What is measured on a chart may be better added up from a table.
    other_way = any(pick.operand not in draft.bindings for pick in ledger.picks)
    return not (
        (other_way and any(piece.measured for piece in ledger.cited(draft))) or thousandfold_pairs(trial)
    )


def is_settled_lookup(trial: Trial) -> bool:
    """Whether custody's audit, which saw the rivals and the near misses, leaves the adversary no question."""
    entailment = trial.custody[0].entailment if len(trial.custody) == 1 else None
    return _is_sure(trial.draft, trial) and entailment is not None and entailment.confidence >= SURE


def _is_sure(draft: DraftAnswer | None, trial: Trial) -> bool:
    if draft is None or trial.ledger.conflicts or draft.confidence < SURE:
        return False
    return is_a_lookup(draft.approach)
