from types import SimpleNamespace

from clairfin.reasoners.local.debating import next_draft
from clairfin.reasoners.local.proposals import Proposal
from clairfin.reasoners.local.study import Study
from clairfin.state.claims import Approach, Claim
from clairfin.state.ledger import Attack, Critique, DraftAnswer, Exchange, Trial


def test_an_attack_is_met_with_the_next_candidate():
    def proposal(id, chance):
        draft = DraftAnswer(
            approach=Approach(type="FACT_NUMERIC", formulas=["x"]), bindings={"x": [id]}, confidence=chance
        )
        return Proposal(SimpleNamespace(outcome=id), draft, share=chance)

    study = Study(None, [proposal("half year", 0.6), proposal("quarter", 0.3)], [], "")
    attack = Critique(attacks=[Attack(kind="temporal", severity="high", detail="Not a quarter.")])
    trial = Trial(claim=Claim(text="Revenue", approaches=[Approach(type="FACT_NUMERIC")]))
    assert next_draft(study, trial).evidence_ids == ["half year"]
    trial = trial.but(debate=[Exchange(statement="", evidence=["half year"], critique=attack)])
    rebuttal = next_draft(study, trial)
    assert (rebuttal.evidence_ids, rebuttal.confidence) == (["quarter"], 0.6)
    assert rebuttal.withdrawn == ["half year"]
    trial = trial.but(debate=[*trial.debate, Exchange(statement="", evidence=["quarter"], critique=attack)])
    assert next_draft(study, trial) is None
