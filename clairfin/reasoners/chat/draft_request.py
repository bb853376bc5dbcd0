"""The drafter's request, and the draft, search or concession that its reply stands for."""

from collections.abc import Iterator
from dataclasses import dataclass

from clairfin.audit.argument import argue, binding_attacks, conflict_attacks
from clairfin.audit.context import in_context
from clairfin.audit.results import Unfounded
from clairfin.reasoners.chat.asking import Request, Unusable
from clairfin.reasoners.chat.challenge_requests import draft_lines, outcome_lines, readings
from clairfin.reasoners.chat.contexts import contexts_from, fault_in_contexts
from clairfin.reasoners.chat.definitions import Definitions
from clairfin.reasoners.chat.exhibits import Exhibits, documents_block
from clairfin.reasoners.chat.feedback import objections_so_far, rejected_picks, thousandfold_pairs
from clairfin.reasoners.chat.outline import outline_block
from clairfin.reasoners.chat.planned_claims import (
    approach_from,
    claim_block,
    claim_from,
    names_used,
    years_sought,
)
from clairfin.reasoners.chat.quoting import fenced, message, plain
from clairfin.reasoners.chat.replies import ClaimReply, DraftReply
from clairfin.reasoners.protocol import Case
from clairfin.state.claims import QUOTE, Claim
from clairfin.state.evidence import Evidence, Pick
from clairfin.state.ledger import Attack, DraftAnswer

CONTEXT_SHARE = 0.75
OUTLINE_SHARE = 0.2
IF_MISDATED = "If code misreads a period, correct it under `context`."

Move = DraftAnswer | Claim | None


class FailsChecks(Unusable):
    """A draft that code will refuse. If the second try is no better, it goes on, so that this is logged."""

    def __init__(self, complaint: str, draft: DraftAnswer) -> None:
        super().__init__(complaint)
        self.draft = draft


def draft_request(
    case: Case, objections: list[Attack], definitions: Definitions, size: int
) -> Request[DraftReply, Move]:
    trial, ledger = case.trial, case.trial.ledger
    current = trial.draft or ledger.leading
    exhibits = Exhibits(case.shelf, int(size * CONTEXT_SHARE), years_sought(trial.claim))
    exhibits.add_context(ledger.cited(current) if current else [], needed=True)
    exhibits.add_context([ledger.evidence[p.evidence] for p in (*ledger.picks, *ledger.rivals)], needed=False)
    drafter = _Drafter(case, current, exhibits, definitions)
    used = ledger.picks_behind(current) if current else []
    about = " ".join([case.question, *(operand.metric for operand in trial.claim.operands)])
    may_search = not trial.searched and (current is None or bool(objections))
    pairs = (readings(pair, exhibits) for pair in thousandfold_pairs(trial))
    content = message(
        documents_block(case.shelf),
        outline_block(case.shelf, about, int(size * OUTLINE_SHARE)) if may_search else "",
        exhibits.block(),
        fenced("standard_definitions", *map(plain, definitions.offered(case.question))),
        fenced("question", plain(case.question)),
        claim_block(trial.claim, case.shelf),
        fenced("current_reading", *drafter.current_reading()),
        fenced("unused_picks", *drafter.listed([pick for pick in ledger.picks if pick not in used])),
        fenced("rivals", *drafter.listed(ledger.rivals)),
        fenced("remarks", *map(plain, ledger.remarks if current is None else ())),
        fenced("rejected_picks", *rejected_picks(trial, exhibits)),
        fenced("a_thousandfold_apart", *pairs),
        fenced("objections", *objections_so_far(trial, objections)),
        "The one search has been used." if trial.searched else "",
    )
    return Request("draft", content, DraftReply, drafter.read)


@dataclass(frozen=True)
class _Drafter:
    case: Case
    current: DraftAnswer | None
    exhibits: Exhibits
    definitions: Definitions

    def listed(self, picks: list[Pick]) -> Iterator[str]:
        evidence = self.case.trial.ledger.evidence
        for name in dict.fromkeys(pick.operand for pick in picks):
            ids = dict.fromkeys(pick.evidence for pick in picks if pick.operand == name)
            yield f"{plain(name)}: {readings([evidence[id] for id in ids], self.exhibits)}"

    def current_reading(self) -> Iterator[str]:
        trial = self.case.trial
        if self.current is None:
            yield "None: no approach has all its operands."
            return
        yield from draft_lines(self.current, trial.ledger, self.exhibits)
        try:
            argument = argue(
                self.case.question, trial.claim, self.current, trial.ledger, self.definitions.literals
            )
            if self.current.wording or self.current.approach.form != "words":
                yield from outcome_lines(argument)
            attacks = binding_attacks(self.case.question, trial.claim, argument, trial.ledger)
            faults = [attack.detail for attack in attacks]
        except Unfounded as fault:
            faults = [str(fault), *(attack.detail for attack in conflict_attacks(trial.ledger))]
        yield from (f"code refuses this: {plain(fault)}" for fault in faults)

    def read(self, reply: DraftReply) -> Move:
        if reply.action == "concede":
            return None
        if reply.action == "search":
            return self._search(reply)
        draft = self._written(reply) if reply.action == "write" else self._kept(reply)
        draft = draft.but(context=contexts_from(reply.context, self.exhibits, self.case.shelf))
        # Said at once, a slip that code finds does not use up the claim's one repair.
        if fault := self._fault_in(draft):
            raise FailsChecks(fault, draft)
        return draft

    def _search(self, reply: DraftReply) -> Claim:
        case = self.case
        if case.trial.searched:
            raise Unusable("The one search has been used. Write or concede.")
        if reply.approach is None or not reply.operands:
            raise Unusable("A search needs `operands` and `approach`.")
        wanted = ClaimReply(text=case.trial.claim.text, operands=reply.operands, approaches=[reply.approach])
        return claim_from(wanted, case.question, case.shelf, self.definitions)

    def _kept(self, reply: DraftReply) -> DraftAnswer:
        if self.current is None:
            raise Unusable("There is no current reading to keep. Write, search or concede.")
        return self.current.but(
            wording=reply.wording or self.current.wording,
            short_wording=reply.short_wording or self.current.short_wording,
            withdrawn=self.exhibits.known(reply.withdrawn),
        )

    def _written(self, reply: DraftReply) -> DraftAnswer:
        if reply.approach is None:
            raise Unusable("To write, give the `approach`.")
        approach = approach_from(reply.approach, self.case.question)
        given: dict[str, list[str]] = {}
        for binding in reply.bindings:
            given.setdefault(binding.operand, []).extend(binding.ids)
        bound = {name: self.exhibits.resolve(ids) for name, ids in given.items() if ids}
        names = names_used(approach)
        standing = self.current.bindings if self.current else {}
        bindings = {name: bound.get(name) or standing.get(name, []) for name in names}
        if approach.form == "words":
            quoted = [id for name, ids in bound.items() if name not in names for id in ids]
            if quoted := list(dict.fromkeys(quoted or ([] if names else standing.get(QUOTE, [])))):
                bindings[QUOTE] = quoted
        if missing := [name for name in names or [QUOTE] if not bindings.get(name)]:
            raise Unusable(f"These operands need bindings: {', '.join(missing)}.")
        if not names and all("/point/" in id for id in bindings[QUOTE]):
            approach = approach.but(type="FACT_TREND")
        draft = DraftAnswer(
            approach=approach,
            bindings=bindings,
            wording=reply.wording,
            short_wording=reply.short_wording,
            withdrawn=[*self.exhibits.known(reply.withdrawn), *self._replaced(bindings)],
        )
        return draft.but(confidence=reply.confidence or (self.current or draft).confidence)

    def _replaced(self, bindings: dict[str, list[str]]) -> list[str]:
        """To bind an operand to something that nobody picked is to say that its picks were mistaken."""
        picks = self.case.trial.ledger.picks
        picked = {(pick.operand, pick.evidence) for pick in picks}
        rebound = {name for name, ids in bindings.items() if all((name, id) not in picked for id in ids)}
        return [pick.evidence for pick in picks if pick.operand in rebound]

    def _copies(self, draft: DraftAnswer) -> dict[str, Evidence]:
        """As the ledger has them, since an evidence agent may have corrected their context."""
        known = self.case.trial.ledger.evidence
        return {
            id: known.get(id, each) for id, each in self.case.shelf.copies(draft.evidence_ids, True).items()
        }

    def _fault_in(self, draft: DraftAnswer) -> str:
        case, claim, ledger = self.case, self.case.trial.claim, self.case.trial.ledger
        copies = self._copies(draft)
        if fault := fault_in_contexts(draft.context, copies, case.shelf):
            return fault
        cited = in_context(copies, draft.context, case.shelf)
        ledger = ledger.but(evidence=ledger.evidence | cited, conflicts=[])
        try:
            argument = argue(case.question, claim, draft, ledger, self.definitions.literals)
        except Unfounded as fault:
            return str(fault)
        attacks = binding_attacks(case.question, claim, argument, ledger)
        return " ".join([*(attack.detail for attack in attacks), *[IF_MISDATED] * bool(attacks)])
