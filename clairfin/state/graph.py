"""The channels of the graph and of a claim's subgraph. Records travel in them as plain JSON."""

import operator
from typing import Annotated

from langchain_core.messages import AnyMessage
from langgraph.channels import EphemeralValue
from langgraph.graph.message import add_messages
from pydantic import Field
from typing_extensions import TypedDict

from clairfin.finance.periods import Period
from clairfin.state.answer import ClaimResult, Source, Usage
from clairfin.state.record import Json, Record


def merge_results(current: list[Json], update: list[Json] | None) -> list[Json]:
    """Claims report in any order. None clears the list, so that a thread's next question starts afresh."""
    return [] if update is None else list({result["id"]: result for result in (*current, *update)}.values())


# Ephemeral, or a turn that is asked through `messages` would find the last turn's question here.
Question = Annotated[str, Field(description="One question, which may have several parts."), EphemeralValue]
Messages = Annotated[
    list[AnyMessage], Field(description="A chat whose last message is the question."), add_messages
]
Results = Annotated[list[Json], merge_results]


class Ask(TypedDict, total=False):
    """A question about the library's documents. Give `question` or `messages`."""

    question: Question
    documents: Annotated[
        list[str],
        Field(
            description="Names or ids of library entries, never paths. Empty: those that fit the question."
        ),
    ]
    messages: Messages


class Reply(TypedDict):
    """An answer in which every figure was copied from a page, or computed from figures that were."""

    question: Question
    # Ephemeral, or a run that pauses or fails would show the answer of the turn before as its own.
    short_answer: Annotated[
        str, Field(description="What goes in a spreadsheet cell. Empty on abstention."), EphemeralValue
    ]
    answer: Annotated[
        str, Field(description="The audited statements, with numbered citations."), EphemeralValue
    ]
    abstained: Annotated[bool, Field(description="True when no claim was established."), EphemeralValue]
    risk: Annotated[float, Field(description="The highest risk among the published claims."), EphemeralValue]
    risk_calibrated: Annotated[
        bool, Field(description="Whether `risk` is a fitted probability."), EphemeralValue
    ]
    reasoner: Annotated[str, Field(description="`local` or `chat`."), EphemeralValue]
    model: Annotated[str | None, Field(description="The chat model that answered."), EphemeralValue]
    claims: Annotated[
        list[ClaimResult], Field(description="Each claim's verdict, citations and trial."), EphemeralValue
    ]
    usage: Annotated[Usage, Field(description="Real model calls and their tokens."), EphemeralValue]
    sources: Annotated[list[Source], Field(description="The documents that were searched."), EphemeralValue]
    settings: Annotated[
        Json, Field(description="The method's settings that are not the default."), EphemeralValue
    ]
    messages: Messages


class Inquiry(Record):
    """What every claim of a question shares."""

    question: str
    sources: list[Source]
    allowance: int
    """The model calls that each claim may spend."""
    planning: Usage = Field(default_factory=Usage)
    by_message: bool = False
    typed: str = ""
    """The question as it was typed, where it was understood as another."""
    settings: Json = Field(default_factory=dict)
    """The method as it was when the question was asked. A run that resumes a thread may bring no context."""


class Cell(Record):
    """What a grid's column says of a question, beside its documents."""

    period: Period | None = None
    """It binds the operands that the question gives no date."""


class Continued(Ask, total=False):
    """For a caller in this process, which keeps the turns itself, or asks for a grid's cell."""

    history: list[Json]
    cell: Json


class QuestionState(Continued, total=False):
    inquiry: Json
    plan: list[Json]
    results: Results


class ClaimTask(TypedDict):
    inquiry: Json
    trial: Json


class ClaimReport(TypedDict):
    results: Results


class ClaimState(ClaimTask, ClaimReport):
    findings: Annotated[list[Json], operator.add]
    spent: Annotated[list[Json], operator.add]
