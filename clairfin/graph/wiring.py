"""Joins the agents into the claim subgraph and the question graph."""

from functools import lru_cache
from os import PathLike
from typing import TYPE_CHECKING, Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from clairfin.graph.adapter import Provider, as_node
from clairfin.graph.routes import after_attack, after_custody, after_fusion, fan_out
from clairfin.nodes.adversarial import adversarial
from clairfin.nodes.affirmative import affirmative
from clairfin.nodes.custody import custody, repair
from clairfin.nodes.judge import judge
from clairfin.nodes.ledger_guardian import ledger_guardian
from clairfin.nodes.narrative import narrative
from clairfin.nodes.planner import planner
from clairfin.nodes.review import review
from clairfin.nodes.synthesizer import synthesizer
from clairfin.nodes.tabular import tabular
from clairfin.nodes.visual import visual
from clairfin.reasoners.resources import Resources, open_resources
from clairfin.settings import Settings, load_settings
from clairfin.state.graph import Ask, ClaimReport, ClaimState, ClaimTask, QuestionState, Reply
from clairfin.state.method import Method

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

Graph = CompiledStateGraph[Any, Method, Any, Any]

EVIDENCE_AGENTS = ["narrative", "tabular", "visual"]
# Under `invoke` each claim holds a thread, and the default pool has fewer than a question has claims.
THREADS = 16


def claim_graph(resources: Provider) -> Graph:
    builder = StateGraph(ClaimState, Method, input_schema=ClaimTask, output_schema=ClaimReport)
    for agent in (
        narrative,
        tabular,
        visual,
        ledger_guardian,
        affirmative,
        custody,
        repair,
        adversarial,
        judge,
    ):
        builder.add_node(agent.__name__, as_node(agent, resources))
    for name in EVIDENCE_AGENTS:
        builder.add_edge(START, name)
    builder.add_edge(EVIDENCE_AGENTS, "ledger_guardian")
    builder.add_conditional_edges("ledger_guardian", after_fusion)
    builder.add_edge("affirmative", "custody")
    builder.add_conditional_edges("custody", after_custody)
    builder.add_edge("repair", "custody")
    builder.add_conditional_edges("adversarial", after_attack)
    builder.add_edge("judge", END)
    return builder.compile(name="claim")


def question_graph(resources: Provider, checkpointer: Checkpointer = None, takes: type[Ask] = Ask) -> Graph:
    builder = StateGraph(QuestionState, Method, input_schema=takes, output_schema=Reply)
    builder.add_node("planner", as_node(planner, resources))
    builder.add_node("claim", claim_graph(resources))
    builder.add_node("review", as_node(review, resources))
    builder.add_node("synthesizer", as_node(synthesizer, resources))
    builder.add_edge(START, "planner")
    builder.add_conditional_edges("planner", fan_out, ["claim"])
    builder.add_edge("claim", "review")
    builder.add_edge("review", "synthesizer")
    builder.add_edge("synthesizer", END)
    return builder.compile(checkpointer, name="clairfin").with_config(max_concurrency=THREADS)


def provider(
    model: "str | BaseChatModel | None" = None, library: str | PathLike[str] | None = None
) -> Provider:
    """Nothing is opened until a question is asked, and then under the environment as it stands."""
    name, chat_model = (model, None) if isinstance(model, str) else (None, model)

    @lru_cache(maxsize=1)
    def opened(settings: Settings) -> Resources:
        return open_resources(settings, chat_model)

    return lambda: opened(load_settings(model=name, library=library))


def build_graph(
    model: "str | BaseChatModel | None" = None,
    library: str | PathLike[str] | None = None,
    checkpointer: Checkpointer = None,
) -> Graph:
    """The question graph.

    `model` is a model's name at an OpenAI-compatible endpoint, or any LangChain chat model. `library` is a
    folder. Each falls back on its setting. A `checkpointer` gives it threads, for follow-ups and review.
    """
    return question_graph(provider(model, library), checkpointer)
