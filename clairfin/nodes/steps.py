"""What every step of a claim's trial does around its own work: read the state, and meter its calls."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from clairfin.errors import ModelCallError
from clairfin.nodes.run_context import RunContext
from clairfin.reasoners.meter import metering
from clairfin.reasoners.protocol import Case
from clairfin.state.answer import Usage, total_usage
from clairfin.state.graph import ClaimState, Inquiry
from clairfin.state.ledger import Trial
from clairfin.state.record import Json

Step = Callable[[Case, RunContext], Awaitable[Trial]]


async def case_of(state: ClaimState, run: RunContext) -> Case:
    inquiry = Inquiry.model_validate(state["inquiry"])
    shelf = await asyncio.to_thread(run.shelf, inquiry)
    return Case(inquiry.question, shelf, Trial.model_validate(state["trial"]))


def spent_on(state: ClaimState) -> Usage:
    return total_usage(Usage.model_validate(part) for part in state["spent"])


def calls_left(state: ClaimState) -> int:
    return int(state["inquiry"]["allowance"]) - spent_on(state).model_calls


def with_trial(case: Case, trial: Trial) -> Case:
    return replace(case, trial=trial)


async def take_step(agent: str, step: Step, state: ClaimState, run: RunContext) -> tuple[Case, Usage]:
    """A call that fails halts this claim, and no other."""
    case = await case_of(state, run)
    if case.trial.halted:
        return case, Usage()
    with metering(f"{agent} {case.trial.claim.id}", calls_left(state)) as meter:
        try:
            trial = await step(case, run)
        except ModelCallError as error:
            trial = case.trial.but(failure=str(error))
    return with_trial(case, trial), meter.usage()


async def advance(agent: str, step: Step, state: ClaimState, run: RunContext) -> Json:
    case, usage = await take_step(agent, step, state, run)
    return {"trial": case.trial.to_json(), "spent": [usage.to_json()]}
