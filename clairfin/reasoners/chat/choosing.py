"""An evidence agent's request: one modality's candidates, from which the model picks by id."""

from clairfin.reasoners.chat.asking import Request, Unusable
from clairfin.reasoners.chat.claims import claim_block, years_sought
from clairfin.reasoners.chat.exhibits import Exhibits, documents_block
from clairfin.reasoners.chat.quoting import fenced, message, plain
from clairfin.reasoners.chat.replies import ChoiceReply
from clairfin.reasoners.protocol import Candidates
from clairfin.state.evidence import Choice, Pick

MOST_RIVALS = 16
# Prose and charts get less room than tables, which are shown whole.
SHARES = {"table": 1.0, "text": 0.6, "chart": 0.4}


def choice_request(candidates: Candidates, size: int) -> Request[ChoiceReply, Choice]:
    claim, shelf = candidates.claim, candidates.shelf
    exhibits = Exhibits(shelf, int(size * SHARES[candidates.modality]), years_sought(claim))
    exhibits.add_hits(candidates.hits)
    content = message(
        documents_block(shelf),
        exhibits.block(),
        fenced("question", plain(candidates.question)),
        claim_block(claim, shelf),
    )

    def read(reply: ChoiceReply) -> Choice:
        if unknown := [pick.operand for pick in reply.picks if claim.operand(pick.operand) is None]:
            raise Unusable(f"The claim has no operand {', '.join(unknown)}. Other finds go under rivals.")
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

    return Request("choose", content, ChoiceReply, read)
