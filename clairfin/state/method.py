"""The method's settings. They are a run's context, which a remote caller controls, so each is bounded."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from clairfin.state.claims import ClaimType
from clairfin.state.evidence import Authority

Share = Annotated[float, Field(ge=0, le=1)]
Weights = dict[Authority, Share]

PUBLISHED_WEIGHTS: dict[ClaimType, Weights] = {
    "FACT_NUMERIC": {"table": 0.55, "tool_derived": 0.30, "text": 0.10, "chart": 0.05},
    "FACT_TREND": {"table": 0.45, "tool_derived": 0.0, "text": 0.10, "chart": 0.45},
    "CAUSE_ATTRIBUTION": {"table": 0.25, "tool_derived": 0.0, "text": 0.75, "chart": 0.0},
    "RATIO_IDENTITY": {"table": 0.40, "tool_derived": 0.60, "text": 0.0, "chart": 0.0},
}
EQUAL_WEIGHTS: Weights = {"table": 0.25, "tool_derived": 0.25, "text": 0.25, "chart": 0.25}


class Method(BaseModel):
    """Thresholds, weights and ablations. None of them turns off the check on figures."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    max_risk: Share = Field(0.4, description="A claim with a higher risk is withheld. 1 withholds none.")
    review_above: Share | None = Field(
        None, description="Pause before the answer, for a person to rule on claims with a higher risk."
    )
    max_claims: int = Field(8, ge=1, le=8, description="Claims that a question may be split into.")
    max_calls: int = Field(160, ge=1, le=400, description="Model calls that a question may spend.")

    retrieval: Literal["hybrid", "paper"] = Field(
        "hybrid", description="`paper` is the published blend over dense candidates alone."
    )
    preview_k: int = Field(12, ge=0, le=32, description="Passages and tables that the planner sees.")
    text_k: int = Field(8, ge=1, le=32, description="Prose chunks that the Narrative agent sees.")
    table_k: int = Field(6, ge=1, le=32, description="Tables that the Tabular agent sees.")
    chart_k: int = Field(5, ge=1, le=32, description="Charts that the Visual agent sees.")
    dense_weight: Share = Field(0.65, description="The share of vector distance in the published blend.")
    pool_factor: int = Field(4, ge=1, le=16, description="Nearest vectors taken for each one kept.")

    weights: dict[ClaimType, Weights] = Field(
        PUBLISHED_WEIGHTS, description="Each modality's authority, by claim type."
    )
    escalation_threshold: Share = Field(0.75, description="A claim with less coverage goes to debate.")
    max_rebuttals: int = Field(2, ge=0, le=4, description="Rounds of rebuttal after the opening draft.")
    max_repairs: int = Field(1, ge=0, le=3, description="Repairs that custody allows a claim in all.")
    entailment_threshold: Share = Field(0.5, description="The least confidence that grounds a draft.")
    strong_support: Share = Field(0.5, description="The least support for StronglySupported.")
    hri_entailment_weight: Share = Field(0.40, description="The HRI's weight on doubt about entailment.")
    hri_support_weight: Share = Field(0.25, description="The HRI's weight on lack of support.")
    hri_repair_weight: Share = Field(0.20, description="The HRI's weight on each repair.")
    hri_attack_weight: Share = Field(0.15, description="The HRI's weight on high attacks.")
    hri_attack_cap: int = Field(3, ge=1, le=16, description="High attacks past which the HRI stops rising.")

    audit: bool = Field(True, description="Off: the judge skips its entailment check.")
    arc: bool = Field(True, description="Off: an escalated claim goes to audit after one draft.")
    aea: bool = Field(True, description="Off: all modalities have equal authority.")
    cocv: bool = Field(True, description="Off: drafts reach the adversary with no entailment or repair.")

    def weights_for(self, claim_type: ClaimType) -> Weights:
        if not self.aea:
            return EQUAL_WEIGHTS
        return PUBLISHED_WEIGHTS[claim_type] | self.weights.get(claim_type, {})

    def changed(self) -> dict[str, JsonValue]:
        return self.model_dump(mode="json", exclude_defaults=True)
