"""What one evidence agent finds for a claim: the ranked Facts or sentences of its own modality."""

from collections.abc import Iterator

from clairfin.query.model import Operand
from clairfin.ranking.binding import Rankers
from clairfin.ranking.ranker import Candidate
from clairfin.reasoners.local.claims import evidence_id
from clairfin.reasoners.local.proposals import Proposal
from clairfin.reasoners.local.study import Study
from clairfin.state.claims import QUOTE, Claim
from clairfin.state.evidence import Choice, Modality, Pick

LEAST_PICKED = 0.3
PICKS_OF_A_DOCUMENT, RIVALS_KEPT = 2, 3
SEVERAL_ISSUERS = "The question fits more than one issuer. Name the issuer."
_LETTERS = {"table": "t", "chart": "c", "text": "p"}


def choice_in(modality: Modality, claim: Claim, study: Study, rankers: Rankers) -> Choice:
    picks: dict[tuple[str, str], Pick] = {}
    rivals: list[Pick] = []
    for operand in claim.operands:
        using = [each for each in (*study.proposals, *study.unlikely) if operand.name in each.draft.bindings]
        for at, proposal in enumerate(using):
            found = [
                pick
                for pick in _bound(operand.name, proposal)
                if pick.evidence.split("/")[1][0] == _LETTERS[modality]
            ]
            if at == 0 and proposal in study.proposals:
                picks |= {(pick.operand, pick.evidence): pick for pick in found}
            else:
                rivals += found[:1]
        if operand.name != QUOTE and not operand.many:
            for candidate, sure in _ranked(study.naming.operands[operand.name], modality, rankers):
                pick = Pick(
                    operand=operand.name,
                    evidence=evidence_id(candidate),
                    confidence=min(candidate.rating.probability, 1),
                )
                if sure and using and using[0] in study.proposals:
                    picks.setdefault((operand.name, pick.evidence), pick)
                else:
                    rivals.append(pick)
    rivals = sorted({pick.evidence: pick for pick in rivals}.values(), key=lambda pick: -pick.confidence)
    unpicked = [pick for pick in rivals if (pick.operand, pick.evidence) not in picks]
    if _fits_several_issuers(claim, study, rankers):
        return Choice(rivals=[*picks.values(), *unpicked][:RIVALS_KEPT], remark=SEVERAL_ISSUERS)
    return Choice(picks=list(picks.values()), rivals=unpicked[:RIVALS_KEPT], remark=study.obstacle)


def _fits_several_issuers(claim: Claim, study: Study, rankers: Rankers) -> bool:
    for operand in (study.naming.operands[each.name] for each in claim.operands if each.name != QUOTE):
        fitting = (
            r
            for r in rankers.serving(operand)
            if any(e.rating.probability > LEAST_PICKED for e in r.candidates(operand)[:1])
        )
        if not operand.documents and len({rankers.issuers[ranker.id] for ranker in fitting}) > 1:
            return True
    return False


def _bound(name: str, proposal: Proposal) -> list[Pick]:
    reading = proposal.reading
    chances = {each.id.replace("/figure/", "/"): each.rating.probability for each in reading.candidates}
    return [
        Pick(
            operand=name,
            evidence=id,
            confidence=min(
                chances.get(
                    id.replace("/figure/", "/").replace("/change/", "/"), reading.weakest.probability
                ),
                1,
            ),
        )
        for id in proposal.draft.bindings[name]
    ]


def _ranked(operand: Operand, modality: Modality, rankers: Rankers) -> Iterator[tuple[Candidate, bool]]:
    """Each document's best, and whether each is likely enough to corroborate or contradict a reading."""
    for ranker in rankers.serving(operand):
        found = [each for each in ranker.candidates(operand) if each.modality == modality]
        for at, candidate in enumerate(found[:RIVALS_KEPT]):
            yield (
                candidate,
                at < PICKS_OF_A_DOCUMENT
                and candidate.rating.probability >= LEAST_PICKED
                and candidate.rating.score > -2,
            )
