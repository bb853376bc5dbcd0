"""An optional pause before the answer, at which a person accepts or withholds the risky claims."""

from langgraph.types import interrupt

from clairfin.nodes.run_context import RunContext
from clairfin.state.answer import ClaimResult
from clairfin.state.graph import QuestionState
from clairfin.state.record import Json

DECISIONS = ("accept", "withhold")
INSTRUCTIONS = 'Resume with "accept" or "withhold" for all, or with one for each id: {"c1": "accept"}.'
WITHHELD = "A reviewer withheld it."


async def review(state: QuestionState, run: RunContext) -> Json:
    ceiling = state["inquiry"]["settings"].get("review_above")
    if ceiling is None:
        return {}
    results = (ClaimResult.model_validate(result) for result in state["results"])
    risky = [claim for claim in results if claim.passed and claim.risk > ceiling]
    shown = {"id", "text", "statement", "formula", "risk", "citations", "conflicts"}
    request = {
        "instructions": INSTRUCTIONS,
        "claims": [claim.model_dump(mode="json", include=shown) for claim in risky],
    }
    decisions: Json = {}
    while any(decisions.get(claim.id) not in DECISIONS for claim in risky):
        reply = interrupt(request)
        decisions = reply if isinstance(reply, dict) else {claim.id: reply for claim in risky}
    ruled = [claim if decisions[claim.id] == "accept" else claim.withheld(WITHHELD) for claim in risky]
    return {"results": [claim.but(reviewed=True).to_json() for claim in ruled]}
