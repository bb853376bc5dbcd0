"""The drafter's request, and the draft, search or concession that its reply stands for."""

from collections.abc import Iterator
from dataclasses import dataclass

from clairfin.audit.argument import argue, binding_attacks, conflict_attacks
from clairfin.audit.period_check import suits
from clairfin.audit.results import Unfounded, looked_up
from clairfin.reasoners.chat.asking import Request, Unusable
from clairfin.reasoners.chat.claims import approach_from, claim_block, claim_from, names_used, years_sought
from clairfin.reasoners.chat.definitions import Definitions
from clairfin.reasoners.chat.exhibits import Exhibits, documents_block
from clairfin.reasoners.chat.hearing import draft_lines, outcome_lines, readings
from clairfin.reasoners.chat.quoting import fenced, message, plain
from clairfin.reasoners.chat.replies import ClaimReply, DraftReply
from clairfin.reasoners.protocol import Case
from clairfin.state.claims import QUOTE, Claim
from clairfin.state.evidence import Evidence, Pick
from clairfin.state.ledger import Attack, Draft, Trial

# A lookup picked with this confidence goes to its checks without a call to draft it.
SURE = 0.9
CONTEXT_SHARE = 0.75

Move = Draft | Claim | None


class FailsChecks(Unusable):
    """A draft that code will refuse. If the second try is no better, it goes on, so that this is logged."""

    def __init__(self, complaint: str, draft: Draft) -> None:
        super().__init__(complaint)
        self.draft = draft


def is_plain_lookup(trial: Trial) -> bool:
    """Whether the leading reading leaves a drafter nothing to decide: no formula, sign or conflict."""
    ledger, draft = trial.ledger, trial.ledger.leading
    if draft is None or trial.draft or trial.searched or ledger.conflicts or draft.confidence < SURE:
        return False
    copied = draft.approach.form == "figure" and all(map(looked_up, draft.approach.formulas))
    return copied and all(piece.quantity and piece.quantity.value >= 0 for piece in ledger.cited(draft))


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
    content = message(
        documents_block(case.shelf),
        exhibits.block(),
        fenced("standard_definitions", *map(plain, definitions.offered(case.question))),
        fenced("question", plain(case.question)),
        claim_block(trial.claim, case.shelf),
        fenced("current_reading", *drafter.current_reading()),
        fenced("unused_picks", *drafter.listed([pick for pick in ledger.picks if pick not in used])),
        fenced("rivals", *drafter.listed(ledger.rivals)),
        fenced("remarks", *map(plain, ledger.remarks)),
        fenced("objections", *(plain(attack.detail) for attack in objections)),
        "The one search has been used." if trial.searched else "",
    )
    return Request("draft", content, DraftReply, drafter.read)


@dataclass(frozen=True)
class _Drafter:
    case: Case
    current: Draft | None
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
        # A debated draft is repaired after custody. On the fast path this is its only second chance.
        if not self.case.trial.escalated and (fault := self._fault_in(draft)):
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

    def _kept(self, reply: DraftReply) -> Draft:
        if self.current is None:
            raise Unusable("There is no current reading to keep. Write, search or concede.")
        return self.current.but(
            wording=reply.wording or self.current.wording,
            short_wording=reply.short_wording or self.current.short_wording,
            withdrawn=self.exhibits.known(reply.withdrawn),
        )

    def _written(self, reply: DraftReply) -> Draft:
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
        if all(piece.modality == "chart" for piece in self._copies(bindings).values()) and not names:
            approach = approach.but(type="FACT_TREND")
        draft = Draft(
            approach=approach,
            bindings=bindings,
            wording=reply.wording,
            short_wording=reply.short_wording,
            withdrawn=[*self.exhibits.known(reply.withdrawn), *self._replaced(bindings)],
        )
        return self._as_planned(draft.but(confidence=reply.confidence or (self.current or draft).confidence))

    def _replaced(self, bindings: dict[str, list[str]]) -> list[str]:
        """To bind an operand to something that nobody picked is to say that its picks were mistaken."""
        picks = self.case.trial.ledger.picks
        picked = {(pick.operand, pick.evidence) for pick in picks}
        rebound = {name for name, ids in bindings.items() if all((name, id) not in picked for id in ids)}
        return [pick.evidence for pick in picks if pick.operand in rebound]

    def _as_planned(self, draft: Draft) -> Draft:
        """Refuses evidence that code dates to another period than its operand's, and says what it reads."""
        copies = self._copies(draft.bindings)
        for name, ids in draft.bindings.items():
            operand = self.case.trial.claim.operand(name)
            if operand and (stray := [copies[id] for id in ids if not suits(operand, copies[id])]):
                raise FailsChecks(
                    f"{readings(stray, self.exhibits)} is not of the period or document planned for {name}. "
                    "If the plan was wrong and the question does mean this, bind it under a new name.",
                    draft,
                )
        return draft

    def _copies(self, bindings: dict[str, list[str]]) -> dict[str, Evidence]:
        ids = (id for ids in bindings.values() for id in ids)
        return {id: copy for id in ids if (copy := self.case.shelf.copy(id))}

    def _fault_in(self, draft: Draft) -> str:
        question, claim, ledger = self.case.question, self.case.trial.claim, self.case.trial.ledger
        ledger = ledger.but(evidence=ledger.evidence | self._copies(draft.bindings), conflicts=[])
        try:
            argument = argue(question, claim, draft, ledger, self.definitions.literals)
        except Unfounded as fault:
            return str(fault)
        return " ".join(attack.detail for attack in binding_attacks(question, claim, argument, ledger))
