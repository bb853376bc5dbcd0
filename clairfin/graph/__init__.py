"""The LangGraph graphs. They take their settings from the environment, and langgraph.json serves them."""

from clairfin.graph.verify_wiring import verification_graph
from clairfin.graph.wiring import build_graph, provider, question_graph

_resources = provider()

graph = question_graph(_resources)
verify_graph = verification_graph(_resources)

__all__ = ["build_graph", "graph", "verify_graph"]
