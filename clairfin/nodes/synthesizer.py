"""Brief Synthesizer: one answer, with each passed claim cited and each failed claim named."""

from langchain_core.messages import AIMessage

from clairfin.audit.composing import findings
from clairfin.audit.figure_check import keeps_the_facts
from clairfin.errors import ModelCallError
from clairfin.nodes.planner import CALLS_TO_COMPOSE
from clairfin.nodes.run_context import RunContext
from clairfin.reasoners.meter import metering
from clairfin.state.answer import Answer, ClaimResult, numbered_citations, total_usage
from clairfin.state.graph import Inquiry, QuestionState
from clairfin.state.record import Json
from clairfin.state.turns import TAKEN_AS, TURNS_REMEMBERED, turn_of


async def synthesizer(state: QuestionState, run: RunContext) -> Json:
    inquiry = Inquiry.model_validate(state["inquiry"])
    results = {result["id"]: ClaimResult.model_validate(result) for result in state["results"]}
    claims = [results[claim["id"]] for claim in state["plan"]]
    passed = [claim for claim in claims if claim.passed]
    with metering("synthesizer", CALLS_TO_COMPOSE) as meter:
        sentences = await _composed(inquiry.question, [claim.statement or "" for claim in passed], run)
    answer = Answer(
        question=inquiry.question,
        reasoner=run.reasoner.name,
        model=run.model,
        risk_calibrated=run.risk_model is not None,
        usage=total_usage([inquiry.planning, *(claim.usage for claim in claims), meter.usage()]),
        sources=inquiry.sources,
        settings=inquiry.settings,
        **findings(claims, sentences),
    )
    turn = turn_of(answer, inquiry.typed or inquiry.question)
    understood = f"{TAKEN_AS}{answer.question}\n\n" if turn.follows else ""
    return answer.to_json() | {
        "history": [*state["history"], turn.to_json()][-TURNS_REMEMBERED:],
        "messages": [AIMessage(understood + with_sources(answer))] if inquiry.by_message else [],
    }


async def _composed(question: str, audited: list[str], run: RunContext) -> list[str]:
    """The audited sentences are published as they stand, unless a rewording keeps every fact."""
    if len(audited) < 2:
        return audited
    try:
        reworded = await run.reasoner.compose(question, audited)
    except ModelCallError:
        return audited
    sound = len(reworded) == len(audited) and all(map(keeps_the_facts, reworded, audited))
    return reworded if sound else audited


def with_sources(answer: Answer) -> str:
    """For a chat, which shows the text alone."""
    citations = {c.id: c for claim in answer.claims for c in (*claim.citations, *claim.conflicts)}
    sources = [
        f"[{number}] {citations[id].where}" for id, number in numbered_citations(answer.claims).items()
    ]
    leads = [(claim.reason or "").removeprefix(claim.cause or "").strip() for claim in answer.claims]
    return "\n\n".join([answer.answer, *sources, *filter(None, leads)])
