"""The Hallucination Risk Index, as published."""

from clairfin.state.method import Method


def hallucination_risk(
    entailment: float, support: float, repairs: int, high_attacks: int, method: Method
) -> float:
    index = (
        method.hri_entailment_weight * (1 - entailment)
        + method.hri_support_weight * (1 - support)
        + method.hri_repair_weight * repairs
        + method.hri_attack_weight * min(high_attacks / method.hri_attack_cap, 1)
    )
    return round(min(max(index, 0.0), 1.0), 6)
