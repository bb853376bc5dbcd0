"""Brief Synthesizer: one answer, with each passed claim cited and each failed claim named."""

from langchain_core.messages import AIMessage

from clairfin.audit.figure_check import keeps_the_facts
from clairfin.errors import ModelCallError
from clairfin.nodes.court import Court
from clairfin.nodes.planner import CALLS_TO_COMPOSE
from clairfin.nodes.turns import TAKEN_AS, TURNS_REMEMBERED, turn_of
from clairfin.reasoners.meter import metering
from clairfin.state.answer import PARTIAL, Answer, ClaimResult, numbered_citations, total_usage
from clairfin.state.claims import NOT_ESTABLISHED
from clairfin.state.graph import Inquiry, QuestionState
from clairfin.state.record import Json

MOST_MARKS = 6


async def synthesizer(state: QuestionState, court: Court) -> Json:
    inquiry = Inquiry.model_validate(state["inquiry"])
    results = {result["id"]: ClaimResult.model_validate(result) for result in state["results"]}
    claims = [results[claim["id"]] for claim in state["plan"]]
    passed = [claim for claim in claims if claim.passed]
    with metering("synthesizer", CALLS_TO_COMPOSE) as meter:
        sentences = await _composed(inquiry.question, [claim.statement or "" for claim in passed], court)
    answer = Answer(
        question=inquiry.question,
        reasoner=court.reasoner.name,
        model=court.model,
        risk_calibrated=court.risk_model is not None,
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


async def _composed(question: str, audited: list[str], court: Court) -> list[str]:
    """The audited sentences are published as they stand, unless a rewording keeps every fact."""
    if len(audited) < 2:
        return audited
    try:
        reworded = await court.reasoner.compose(question, audited)
    except ModelCallError:
        return audited
    sound = len(reworded) == len(audited) and all(map(keeps_the_facts, reworded, audited))
    return reworded if sound else audited


def findings(claims: list[ClaimResult], sentences: list[str]) -> Json:
    """The fields of an answer that follow from its claims. `sentences` has one for each passed claim."""
    passed, numbers = [claim for claim in claims if claim.passed], numbered_citations(claims)
    cited = [_with_marks(sentence, claim, numbers) for sentence, claim in zip(sentences, passed, strict=True)]
    unsettled = [_unsettled(claim) for claim in claims if not claim.passed]
    short = [claim.short_answer for claim in passed] + ([PARTIAL] if passed and unsettled else [])
    return {
        "claims": claims,
        "short_answer": "; ".join(short),
        "answer": " ".join([*cited, *unsettled]),
        "abstained": not passed,
        "risk": max((claim.risk for claim in passed), default=0.0),
    }


def _with_marks(sentence: str, claim: ClaimResult, numbers: dict[str, int]) -> str:
    cited = [numbers[citation.id] for citation in (*claim.citations, *claim.conflicts)]
    long_run = len(cited) > MOST_MARKS and cited == list(range(cited[0], cited[-1] + 1))
    marks = f"[{cited[0]}]–[{cited[-1]}]" if long_run else "".join(f"[{number}]" for number in cited)
    return f"{sentence[:-1]} {marks}." if sentence.endswith(".") else f"{sentence} {marks}"


def _unsettled(claim: ClaimResult) -> str:
    end = "" if claim.text.endswith(("?", ".")) else "."
    return f"{NOT_ESTABLISHED} {claim.text}{end} {claim.cause}"


def with_sources(answer: Answer) -> str:
    """For a chat, which shows the text alone."""
    citations = {c.id: c for claim in answer.claims for c in (*claim.citations, *claim.conflicts)}
    sources = [
        f"[{number}] {citations[id].where}" for id, number in numbered_citations(answer.claims).items()
    ]
    leads = [(claim.reason or "").removeprefix(claim.cause or "").strip() for claim in answer.claims]
    return "\n\n".join([answer.answer, *sources, *filter(None, leads)])
