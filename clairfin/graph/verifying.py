"""Joins the steps that check a draft. Each of its questions goes through the question graph."""

from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from clairfin.graph.adapter import Provider, as_node
from clairfin.graph.wiring import Graph, question_graph
from clairfin.nodes.verifying import comparer, examiner, reader, recorder
from clairfin.state.method import Method
from clairfin.state.verification import (
    DraftState,
    Findings,
    ProbeReport,
    ProbeState,
    ProbeTask,
    Submission,
)

QUESTIONS_AT_ONCE = 4


def _probe_graph(resources: Provider) -> Graph:
    builder = StateGraph(ProbeState, Method, input_schema=ProbeTask, output_schema=ProbeReport)
    builder.add_node("clairfin", question_graph(resources))
    builder.add_node("recorder", as_node(recorder, resources))
    builder.add_edge(START, "clairfin")
    builder.add_edge("clairfin", "recorder")
    builder.add_edge("recorder", END)
    return builder.compile(name="probe")


def _after_examiner(state: DraftState) -> list[Send] | Literal["comparer"]:
    """Each check has only so many wordings, and none is asked twice, so the loop ends."""
    documents = state.get("documents") or []
    asked = [Send("probe", {"asked": q, "question": q, "documents": documents}) for q in state["pending"]]
    return asked or "comparer"


def verification_graph(resources: Provider, input_schema: type[Submission] = Submission) -> Graph:
    builder = StateGraph(DraftState, Method, input_schema=input_schema, output_schema=Findings)
    for step in (reader, examiner, comparer):
        builder.add_node(step.__name__, as_node(step, resources))
    builder.add_node("probe", _probe_graph(resources))
    builder.add_edge(START, "reader")
    builder.add_edge("reader", "examiner")
    builder.add_conditional_edges("examiner", _after_examiner, ["probe", "comparer"])
    builder.add_edge("probe", "examiner")
    builder.add_edge("comparer", END)
    return builder.compile(name="verify").with_config(max_concurrency=QUESTIONS_AT_ONCE)
