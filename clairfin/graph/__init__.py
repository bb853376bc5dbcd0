"""The LangGraph graph. `graph` takes its settings from the environment, and langgraph.json serves it."""

from clairfin.graph.wiring import build_graph

graph = build_graph()

__all__ = ["build_graph", "graph"]
