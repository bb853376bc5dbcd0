"""Finds the question of this turn in a thread, and the turns before it."""

import re

from langchain_core.messages import AnyMessage

from clairfin.errors import InputError
from clairfin.state.answer import Answer, ClaimResult
from clairfin.state.claims import Asked, Turn
from clairfin.state.graph import QuestionState

LONGEST_QUESTION = 4000
TURNS_REMEMBERED = 6
TAKEN_AS = "Taken as: "
_SOURCE = re.compile(r"^\[\d+\] (.{1,255}?\.\w{2,5})(?:, |$)", re.MULTILINE)


def checked_question(question: object) -> str:
    if not isinstance(question, str) or not question.strip():
        raise InputError('The question is empty. Ask one, such as "What was inflation in FY24?"')
    if len(question) > LONGEST_QUESTION:
        raise InputError(f"The question is over {LONGEST_QUESTION:,} characters. Shorten it or split it.")
    return " ".join(question.split())


def asked_by_message(state: QuestionState) -> bool:
    messages = state.get("messages")
    return not state.get("question") and bool(messages and messages[-1].type == "human")


def this_turn(state: QuestionState) -> tuple[str, list[Turn]]:
    """The question as it was typed, and the turns that came before."""
    history = [Turn.model_validate(turn) for turn in state.get("history", [])]
    # A turn that was stored with only its text has its documents in the thread's last inquiry.
    inquiry = state.get("inquiry", {})
    if history and not history[-1].documents and inquiry.get("question") == history[-1].question:
        history[-1] = history[-1].but(documents=[source["id"] for source in inquiry["sources"]])
    typed = state.get("question")
    if asked_by_message(state):
        *earlier, last = state["messages"]
        typed, history = str(last.text), history or _turns_in(earlier)
    return checked_question(typed), history


def turn_of(answer: Answer, typed: str) -> Turn:
    cited = {each.id.partition("/")[0] for claim in answer.claims for each in claim.citations}
    return Turn(
        question=answer.question,
        answer=answer.answer,
        documents=[each.id for each in answer.sources if each.id in cited or not cited],
        asked=[_answered(claim) for claim in answer.claims if claim.trial.claim.readings],
        follows=typed != answer.question,
    )


def _answered(claim: ClaimResult) -> Asked:
    readings, draft = claim.trial.claim.readings, claim.trial.draft or claim.trial.ledger.leading
    if not (claim.passed and draft):
        return readings[0].but(evidence={})
    own = next((each for each in readings if each.formulas == draft.approach.formulas), readings[0])
    return own.but(evidence=draft.bindings)


def _turns_in(messages: list[AnyMessage]) -> list[Turn]:
    """For a caller that keeps the chat itself, and sends all of it each time."""
    turns: list[Turn] = []
    for message in messages[-2 * TURNS_REMEMBERED :]:
        text = str(message.text)
        if message.type == "human":
            turns.append(Turn(question=" ".join(text[:LONGEST_QUESTION].split())))
        elif message.type == "ai" and turns:
            names = list(dict.fromkeys(_SOURCE.findall(text)))
            turns[-1] = turns[-1].but(answer=text[:LONGEST_QUESTION], documents=names)
    # The turn that the oldest one followed is forgotten.
    if turns and turns[0].answer.startswith(TAKEN_AS):
        turns[0] = turns[0].but(question=turns[0].answer.removeprefix(TAKEN_AS).partition("\n")[0])
    return turns
