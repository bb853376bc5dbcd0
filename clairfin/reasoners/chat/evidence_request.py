"""An evidence agent's request: its candidates inside their exhibits, from which the model picks by id."""

from clairfin.reasoners.chat.asking import Request, Unusable
from clairfin.reasoners.chat.contexts import contexts_from, fault_in_contexts
from clairfin.reasoners.chat.exhibits import Exhibits, documents_block
from clairfin.reasoners.chat.planned_claims import claim_block, years_sought
from clairfin.reasoners.chat.quoting import fenced, message, plain
from clairfin.reasoners.chat.replies import ChoiceReply
from clairfin.reasoners.chat.shortlist import Shortlist, exhibits_for
from clairfin.reasoners.protocol import Candidates
from clairfin.state.evidence import Choice, Pick

MOST_RIVALS = 16
RANKED_LISTED = 4
# Prose and charts get less room than tables, which are shown whole.
SHARES = {"table": 1.0, "text": 0.6, "chart": 0.4}


class UnprintedContext(Unusable):
    """If the second try is no better, the choice goes on, and the node sets its picks aside."""

    def __init__(self, complaint: str, choice: Choice) -> None:
        super().__init__(complaint)
        self.choice = choice


def choice_request(
    candidates: Candidates, shortlist: Shortlist, size: int
) -> Request[ChoiceReply, Choice] | None:
    """None where nothing of this agent's fits the claim."""
    claim, shelf = candidates.claim, candidates.shelf
    hits = exhibits_for(candidates.modality, claim, candidates.hits, shortlist, shelf)
    if not hits:
        return None
    ranked = {name: [each.id for each in found] for name, found in shortlist.facts.items()}
    exhibits = Exhibits(shelf, int(size * SHARES[candidates.modality]), years_sought(claim))
    exhibits.add_hits(hits, [id for ids in ranked.values() for id in ids])
    content = message(
        documents_block(shelf),
        exhibits.block(),
        fenced("question", plain(candidates.question)),
        claim_block(claim, shelf),
        fenced("ranked", *(_ranked_line(name, ids, exhibits) for name, ids in ranked.items())),
    )

    def read(reply: ChoiceReply) -> Choice:
        if unknown := [pick.operand for pick in reply.picks if claim.operand(pick.operand) is None]:
            raise Unusable(f"The claim has no operand {', '.join(unknown)}. Other finds go under rivals.")
        choice = _choice(reply, exhibits).but(context=contexts_from(reply.context, exhibits, shelf))
        copies = shelf.copies(pick.evidence for pick in (*choice.picks, *choice.rivals))
        if fault := fault_in_contexts(choice.context, copies, shelf):
            raise UnprintedContext(fault, choice)
        return choice

    return Request("choose", content, ChoiceReply, read)


def _ranked_line(name: str, ids: list[str], exhibits: Exhibits) -> str:
    shown = list(filter(None, map(exhibits.short, ids)))[:RANKED_LISTED]
    return f"{plain(name)}: {', '.join(shown)}" if shown else ""


def _choice(reply: ChoiceReply, exhibits: Exhibits) -> Choice:
    picks = [
        Pick(operand=pick.operand, evidence=id, confidence=pick.confidence, stance=pick.stance)
        for pick in reply.picks
        for id in exhibits.resolve(pick.ids)
    ]
    rivals = [
        Pick(operand=rival.operand, evidence=id, confidence=0)
        for rival in reply.rivals
        for id in exhibits.known(rival.ids)
    ]
    return Choice(picks=picks, rivals=rivals[:MOST_RIVALS], remark=reply.remark)
