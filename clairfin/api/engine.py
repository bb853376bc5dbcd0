"""A library, a reasoner and the graph, opened once for many questions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from clairfin.errors import InputError
from clairfin.graph.wiring import question_graph
from clairfin.library import Entry, Library
from clairfin.reasoners.resources import Resources
from clairfin.state.answer import Answer
from clairfin.state.claims import Turn
from clairfin.state.graph import Cell, Continued
from clairfin.state.method import Method
from clairfin.state.record import Json

OnStep = Callable[[Json], None]
"""Told of each node as it starts: {"agent", "claim", "text"}."""


def method_from(settings: Mapping[str, Any]) -> Method:
    try:
        method = Method(**settings)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            known = ", ".join(Method.model_fields)
            raise InputError(f"There is no setting called {name}. Use one of: {known}.") from error
        raise InputError(f"The setting {name} is not valid: {first['msg']}. Correct it.") from error
    if method.review_above is not None:
        raise InputError(
            "review_above pauses a thread. Use it in Studio, or with build_graph(checkpointer=...)."
        )
    return method


class Engine:
    """`basis` stands for what the resources were opened from."""

    def __init__(self, resources: Resources, basis: str = "") -> None:
        self.resources, self.basis = resources, basis
        self._graph = question_graph(lambda: resources, takes=Continued)

    @property
    def library(self) -> Library:
        return self.resources.library

    async def answer(
        self,
        question: str,
        entries: Sequence[Entry] = (),
        method: Method | None = None,
        *,
        history: Sequence[Turn] = (),
        cell: Cell | None = None,
        on_step: OnStep | None = None,
    ) -> Answer:
        """With no entries, the question is routed among all of the library's."""
        asked: Json = {"question": question, "history": [turn.to_json() for turn in history]}
        asked["documents"] = [entry.id for entry in entries]
        asked["cell"] = cell.to_json() if cell else {}
        if on_step is None:
            return Answer.model_validate(await self._graph.ainvoke(asked, context=method))
        reply: Json = {}
        events: Any = self._graph.astream(
            asked, context=method, stream_mode=["custom", "updates"], subgraphs=True
        )
        async for _, mode, chunk in events:
            if mode == "custom":
                on_step(chunk)
            else:
                reply = chunk.get("synthesizer", reply)
        return Answer.model_validate(reply)
