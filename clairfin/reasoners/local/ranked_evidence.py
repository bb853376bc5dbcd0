"""What is found for a claim: each evidence agent's ranked Facts or sentences, and an abstention's leads."""

from collections.abc import Iterator
from dataclasses import replace

from clairfin.finance.quantities import agree
from clairfin.ranking.binding import Rankers
from clairfin.ranking.catalogue import MODALITY_OF
from clairfin.ranking.ranker import Candidate
from clairfin.reasoners.local.line_items import item_named
from clairfin.reasoners.local.query_claims import evidence_ids
from clairfin.reasoners.local.study import Study
from clairfin.reasoners.survey import Survey, survey
from clairfin.state.claims import QUOTE, Claim
from clairfin.state.evidence import Choice, Modality, Pick

LIKELY = 0.3
FULLY_ASKED, MOSTLY_ASKED = 0.9, 0.5
RIVALS_KEPT, CANDIDATES_OFFERED = 3, 8
A_REAL_RIVAL = 0.25
# These split a name or a period on the chance that it helps, so the user did not ask for their operands.
_PIECED_TOGETHER = ("each item", "added periods")
SEVERAL_ISSUERS = "The question fits more than one issuer. Name the issuer."


def choice_in(modality: Modality, claim: Claim, study: Study, rankers: Rankers) -> Choice:
    found = [each for operand in claim.operands for each in _ranked(operand.name, study, rankers)]
    own = [(pick, sure) for pick, sure in found if MODALITY_OF[pick.evidence.split("/")[1][0]] == modality]
    several = _fits_several_issuers(claim, study, rankers)
    picks = {(pick.operand, pick.evidence): pick for pick, sure in own if sure and not several}
    rivals = {pick.evidence: pick for pick, _ in own if (pick.operand, pick.evidence) not in picks}
    nearest = sorted(rivals.values(), key=lambda pick: -pick.confidence)[:RIVALS_KEPT]
    remark = SEVERAL_ISSUERS if several else study.obstacle
    return Choice(picks=list(picks.values()), rivals=nearest, remark=remark)


def with_namesakes(choice: Choice, modality: Modality, study: Study, rankers: Rankers) -> Choice:
    """Where a statement's own line was taken, the ranker's others are there for a reviewer to pick."""
    rivals = list[Pick]()
    for name in study.proposals[0].draft.bindings if study.proposals else ():
        operand = study.parsed.operand(name)
        if name == QUOTE or not item_named(operand, rankers.each[0].lexicon):
            return choice
        used = study.proposals[0].reading.binding[operand][0]
        others = {
            each.fact.value: Pick(
                operand=name,
                evidence=evidence_ids(each)[-1],
                confidence=min(each.rating.probability, used.rating.probability, 1),
            )
            for each in reversed(rankers.candidates(operand)[:CANDIDATES_OFFERED])
            if each.modality == modality and each.fact.value != used.fact.value
        }
        rivals += sorted(others.values(), key=lambda pick: -pick.confidence)[:RIVALS_KEPT]
    picked = {pick.evidence for pick in choice.picks}
    return (
        choice.but(rivals=[each for each in rivals if each.evidence not in picked])
        if study.proposals
        else choice
    )


def survey_of(study: Study, rankers: Rankers) -> Survey:
    parsed = study.parsed
    ways = [
        {QUOTE if query.form == "words" else parsed.names[each]: each for each in query.operands()}
        for query in parsed.queries
        if query.operation not in _PIECED_TOGETHER or query is parsed.queries[0]
    ]
    likely = [each for each in study.proposals if each.draft.confidence >= A_REAL_RIVAL]
    other = [each for each in likely if each.reading.outcome != likely[0].reading.outcome]
    rivals = [each.draft.evidence_ids for each in (likely[0], other[0])] if other else []
    return replace(survey(parsed.text, ways, rankers), rivals=rivals)


def _ranked(name: str, study: Study, rankers: Rankers) -> Iterator[tuple[Pick, bool]]:
    """Evidence for one operand, and whether it is picked or only comes near."""
    operand = study.parsed.operand(name)
    using = [each for each in (*study.proposals, *study.unlikely) if name in each.draft.bindings]
    lead = using[0] if using and using[0] in study.proposals else None
    for proposal in using:
        rating = next((each.rating for each in proposal.reading.binding.get(operand, ())), None)
        confidence = min((rating or proposal.reading.weakest).probability, 1)
        for id in proposal.draft.bindings[name]:
            yield Pick(operand=name, evidence=id, confidence=confidence), proposal is lead
    for ranker in rankers.serving(operand) if name != QUOTE and not operand.spread else ():
        used = lead.reading.binding[operand][0] if lead else None
        for other in {each.modality: each for each in reversed(ranker.candidates(operand))}.values():
            second = _as_second_reading(other, used) if used else None
            confidence = min(second or other.rating.probability, 1)
            id = evidence_ids(other)[-1]
            yield Pick(operand=name, evidence=id, confidence=confidence), second is not None


def _as_second_reading(other: Candidate, used: Candidate) -> float | None:
    """Its confidence, if another modality or document gives the same thing, agreeing or not."""
    rating = other.rating
    if (other.document, other.modality) == (used.document, used.modality) or other.whole or used.whole:
        return None
    if agree(other.fact.quantity, used.fact.quantity):
        return rating.probability if rating["titled covers"] > MOSTLY_ASKED else None
    if rating.score < 0 or rating["own covers"] < FULLY_ASKED or rating["head is asked"] < MOSTLY_ASKED:
        return None
    # The ranker shares one probability between rivals. What disagrees with a table is shown all the same.
    return used.rating.probability if used.modality == "table" else rating.probability


def _fits_several_issuers(claim: Claim, study: Study, rankers: Rankers) -> bool:
    operands = (study.parsed.operand(each.name) for each in claim.operands if each.name != QUOTE)
    for operand in (each for each in operands if not each.documents):
        best = (found for ranker in rankers.each for found in ranker.candidates(operand)[:1])
        if len({rankers.issuers[each.document] for each in best if each.rating.probability > LIKELY}) > 1:
            return True
    return False
