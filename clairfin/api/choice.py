"""Works an answer out again with evidence that the user chose in place of the reasoner's."""

from collections.abc import Mapping, Sequence

from clairfin.audit.argument import argue
from clairfin.audit.composing import findings
from clairfin.audit.fusion import weigh
from clairfin.audit.period_check import is_read_as, period_attacks
from clairfin.audit.results import Unfounded, operand_names
from clairfin.errors import InputError
from clairfin.reasoners.resources import Resources
from clairfin.state.answer import Answer, ClaimResult
from clairfin.state.claims import QUOTE, Approach, Claim
from clairfin.state.ledger import Argument, DraftAnswer, Ledger, Trial
from clairfin.state.method import Method

MARK = "With your choice of evidence:"
SHORT_MARK = "(your choice)"
CAUTION = "Check your choice."
ALONE = "the_answer"
_AS_IT_STANDS = {
    ALONE: Approach(type="FACT_NUMERIC", formulas=[ALONE]),
    QUOTE: Approach(type="CAUSE_ATTRIBUTION", form="words"),
}

Bindings = dict[str, list[str]]


def choosable(claim: ClaimResult) -> dict[str, str]:
    """The evidence that an audited claim shows and the user may choose, with the operand that each fills."""
    trial = claim.trial
    shown = {citation.id for citation in (*claim.citations, *claim.conflicts, *claim.nearest)}
    picks = [pick for pick in (*trial.ledger.picks, *trial.ledger.rivals) if pick.evidence in shown]
    options: dict[str, str] = {}
    for pick in picks:
        quoted = trial.ledger.evidence[pick.evidence].quantity is None
        usable = _approach(trial, pick.operand) is not None and quoted == (pick.operand == QUOTE)
        if usable and _with(trial, _bindings(trial), pick.operand, pick.evidence):
            options.setdefault(pick.evidence, pick.operand)
    # Where nothing was established, a place that fills no operand may still be the answer as it stands.
    for each in () if claim.passed else claim.nearest:
        options.setdefault(each.id, ALONE if each.quantity else QUOTE)
    return options


def with_choices(
    answer: Answer, chosen: Mapping[str, Sequence[str]], resources: Resources, method: Method
) -> Answer:
    """`chosen` has evidence ids for some claims. A later id displaces an earlier one for its operand."""
    if not chosen:
        return answer
    options = {claim.id: choosable(claim) for claim in answer.claims}
    if any(id not in options.get(claim, ()) for claim, ids in chosen.items() for id in ids):
        raise InputError("That is not one of this claim's candidates. Choose one that the answer shows.")
    claims = [
        _reworked(answer.question, claim, chosen[claim.id], resources, method)
        if claim.id in chosen
        else claim
        for claim in answer.claims
    ]
    fields = findings(claims, [claim.statement or "" for claim in claims if claim.passed])
    return answer.but(**fields, risk_calibrated=False)


def _reworked(
    question: str, audited: ClaimResult, ids: Sequence[str], resources: Resources, method: Method
) -> ClaimResult:
    """Code still copies and computes every figure. Whether they are the ones meant is the user's word."""
    trial, operands, bindings = audited.trial, choosable(audited), _bindings(audited.trial)
    for id in ids:
        bindings |= _with(trial, bindings, operands[id], id)
    approach = _approach(trial, operands[ids[-1]]) or _AS_IT_STANDS[operands[ids[-1]]]
    shown = {each.id: each for each in (*audited.citations, *audited.conflicts, *audited.nearest)}
    unsettled = ClaimResult.of(trial).but(reviewed=True, usage=audited.usage, nearest=list(shown.values()))
    if lacking := [name for name in _operands(approach) if name not in bindings]:
        return unsettled.withheld(f"It also needs a figure for {_sought(trial, lacking[0])}.")
    draft = DraftAnswer(approach=approach, bindings={name: bindings[name] for name in _operands(approach)})
    ledger = weigh(trial.claim, draft, trial.ledger, method)
    try:
        argument = argue(question, trial.claim, draft, ledger, resources.standard)
    except Unfounded as error:
        return unsettled.withheld(f"Your choice gives no answer. {error}")
    disagreeing = list(dict.fromkeys(conflict.other for conflict in ledger.conflicts))
    caution = _caution(question, trial.claim, argument, ledger, ids)
    return unsettled.but(
        verdict="Supported",
        statement=f"{MARK} {argument.statement} {caution}".rstrip(),
        caution=caution or None,
        short_answer=f"{argument.short_answer} {SHORT_MARK}",
        formula=argument.arithmetic,
        citations=[piece.citation() for piece in ledger.shown(draft)],
        conflicts=[ledger.evidence[id].citation() for id in disagreeing],
        nearest=[each for id, each in shown.items() if id not in (*draft.evidence_ids, *disagreeing)],
        trial=trial.but(ledger=ledger, draft=draft, argument=argument, docket=None),
    )


def _caution(question: str, claim: Claim, argument: Argument, ledger: Ledger, ids: Sequence[str]) -> str:
    """No model has vouched for a user's choice, so code's reading of its period holds."""
    chosen = {id: ledger.evidence[id].but(vouched=False) for id in ids}
    attacks = period_attacks(question, claim, argument, ledger.but(evidence=ledger.evidence | chosen))
    return " ".join(f"{CAUTION} {attack.detail}" for attack in attacks)


def _operands(approach: Approach) -> list[str]:
    """A model's wording was about other evidence, so a claim in words falls back on quoting."""
    if approach.form == "words":
        return [] if approach.formulas else [QUOTE]
    return list(dict.fromkeys(name for formula in approach.formulas for name in operand_names(formula)))


def _approach(trial: Trial, operand: str) -> Approach | None:
    """The way to the answer that uses this operand: the one that was taken, if it does."""
    taken = [draft.approach for draft in (trial.draft, trial.ledger.leading) if draft]
    for approach in (*taken, *trial.claim.approaches):
        try:
            if operand in _operands(approach):
                return approach
        except Unfounded:
            continue  # A model's formula that cannot be read is no way to the answer.
    return None


def _bindings(trial: Trial) -> Bindings:
    """What each operand stands on before any choice: the draft's evidence, else its best pick."""
    picked: Bindings = {}
    for pick in sorted(trial.ledger.picks, key=lambda pick: -pick.confidence):
        if not _is_series(trial, pick.operand):
            picked.setdefault(pick.operand, [pick.evidence])
    draft = trial.draft or trial.ledger.leading
    return picked | (draft.bindings if draft else {})


def _is_series(trial: Trial, name: str) -> bool:
    operand = trial.claim.operand(name)
    return name != QUOTE and operand is not None and operand.many


def _with(trial: Trial, bindings: Bindings, operand: str, id: str) -> Bindings:
    """The operand bound to this evidence. Empty for a series that has no one member of its period."""
    if not _is_series(trial, operand):
        return {operand: [id]}
    evidence, members = trial.ledger.evidence, bindings.get(operand, [])
    same = [m for m in members if (period := evidence[m].period) and is_read_as(period, evidence[id])]
    return {operand: [id if member in same else member for member in members]} if len(same) == 1 else {}


def _sought(trial: Trial, name: str) -> str:
    operand = trial.claim.operand(name)
    if operand is None:
        return name
    return f"{operand.metric} in {operand.period.label}" if operand.period else operand.metric
