"""Joins the steps that check a draft. Its statements are examined side by side."""

from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from clairfin.graph.adapter import Provider, as_node
from clairfin.graph.wiring import Graph
from clairfin.nodes.verify_steps import examiner, reader, reporter
from clairfin.state.method import Method
from clairfin.state.verification import Examination, Findings, Submission, VerificationState

STATEMENTS_AT_ONCE = 2


def _after_reader(state: VerificationState) -> list[Send] | Literal["reporter"]:
    return [
        Send("examiner", Examination(at=at, statement=statement, documents=state["documents"]))
        for at, statement in enumerate(state["to_check"])
    ] or "reporter"


def verification_graph(resources: Provider, input_schema: type[Submission] = Submission) -> Graph:
    builder = StateGraph(VerificationState, Method, input_schema=input_schema, output_schema=Findings)
    for step in (reader, examiner, reporter):
        builder.add_node(step.__name__, as_node(step, resources))
    builder.add_edge(START, "reader")
    builder.add_conditional_edges("reader", _after_reader, ["examiner", "reporter"])
    builder.add_edge("examiner", "reporter")
    builder.add_edge("reporter", END)
    return builder.compile(name="verify").with_config(max_concurrency=STATEMENTS_AT_ONCE)
