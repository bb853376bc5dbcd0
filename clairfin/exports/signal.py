"""How far to trust a claim, in the one wording that every output shows.

It follows from the risk alone. The paper's verdict says which kind of evidence prevailed, which a reader
would take for confidence, so only JSON has it.
"""

from typing import Literal, NamedTuple

from clairfin.state.answer import ClaimResult

Tone = Literal["good", "warn", "bad", "neutral"]
MEDIUM_PERCENT, HIGH_PERCENT = 10, 25


class Signal(NamedTuple):
    text: str
    tone: Tone
    """Its colour, as the workbench's tags name them."""


def risk_signal(risk: float, calibrated: bool) -> Signal:
    """For what was established. The band is that of the percentage shown, so the two never disagree."""
    if not calibrated:
        return Signal(f"Risk index {risk:.2f} (not a probability)", "neutral")
    percent = round(risk * 100)
    shown = f"risk of error ({percent}%)" if percent else "risk of error (under 1%)"
    if percent >= HIGH_PERCENT:
        return Signal(f"High {shown}", "bad")
    return Signal(f"Medium {shown}", "warn") if percent >= MEDIUM_PERCENT else Signal(f"Low {shown}", "good")


def claim_signal(claim: ClaimResult, calibrated: bool) -> Signal:
    if claim.passed:
        return risk_signal(claim.risk, calibrated)
    return Signal("Not checked" if claim.failed else "Not established", "neutral")
