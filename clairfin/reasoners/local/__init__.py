"""The reasoner that needs no model: a small grammar, and scored matching against what was read."""

import asyncio
from pathlib import Path

from clairfin.reasoners.local.choosing import choose_figures, without_loose_prose
from clairfin.reasoners.local.lexicon import load_lexicon
from clairfin.reasoners.local.planning import plan_claims
from clairfin.reasoners.local.prose import choose_in_labels, choose_in_prose, prose_attacks, worded
from clairfin.reasoners.protocol import Brief, Candidates, Case
from clairfin.state.claims import Claim
from clairfin.state.evidence import Choice
from clairfin.state.ledger import Argument, Attack, Critique, Draft, Entailment

__all__ = ["LocalReasoner"]

NARROW_MARGIN = 0.04


class LocalReasoner:
    name = "local"
    knows_synonyms = False

    def __init__(self, vocabulary: Path | None = None) -> None:
        self._lexicon = load_lexicon(vocabulary)

    async def plan(self, brief: Brief) -> list[Claim]:
        return await asyncio.to_thread(plan_claims, brief.question, brief.shelf, self._lexicon)

    async def choose(self, candidates: Candidates) -> Choice:
        return await asyncio.to_thread(self._choose, candidates)

    def _choose(self, candidates: Candidates) -> Choice:
        if candidates.modality == "text":
            return without_loose_prose(choose_in_prose(candidates, self._lexicon), candidates, self._lexicon)
        figures = choose_figures(candidates, self._lexicon)
        if candidates.modality == "chart":
            return figures
        labels = choose_in_labels(candidates, self._lexicon)
        return Choice(
            picks=figures.picks + labels.picks,
            rivals=figures.rivals + labels.rivals,
            remark=figures.remark or labels.remark,
        )

    async def draft(self, case: Case, objections: list[Attack]) -> Draft | Claim | None:
        """It opens with its best reading, so it has nothing better to meet an objection with."""
        return None if objections else worded(case)

    async def attack(self, case: Case, argument: Argument, found: list[Attack]) -> Critique:
        attacks = prose_attacks(case, argument)
        picks = [pick for pick in case.trial.ledger.picks_behind(argument.draft) if "match" in pick.features]
        if any(pick.features["margin"] < NARROW_MARGIN for pick in picks):
            attacks.append(
                Attack(kind="scope", severity="medium", detail="Another line fits almost as well.")
            )
        return Critique(attacks=attacks)

    async def entail(self, case: Case, argument: Argument) -> Entailment:
        """Code wrote the statement from the evidence, so the only doubt is whether that is what was asked."""
        picks = case.trial.ledger.picks_behind(argument.draft)
        confidence = min((pick.confidence for pick in picks), default=argument.draft.confidence)
        return Entailment(label="entails", confidence=confidence)

    async def compose(self, question: str, statements: list[str]) -> list[str]:
        return statements
