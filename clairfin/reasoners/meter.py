"""Counts the model calls of one step of the graph, and stops them at its share of the question's budget."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from clairfin.errors import ModelCallError
from clairfin.state.answer import Usage


@dataclass
class Meter:
    step: str
    """The agent and the claim, which name the step's calls in a trace."""
    allowance: int | None = None
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def spend(self) -> None:
        """Call this before each real request."""
        if self.allowance is not None and self.calls >= self.allowance:
            raise ModelCallError("The question's budget of model calls ran out. Raise max_calls.")
        self.calls += 1

    def usage(self) -> Usage:
        return Usage(model_calls=self.calls, input_tokens=self.input_tokens, output_tokens=self.output_tokens)


_current: ContextVar[Meter | None] = ContextVar("meter", default=None)


def current_meter() -> Meter:
    return _current.get() or Meter("clairfin")


@contextmanager
def metering(step: str, allowance: int | None = None) -> Iterator[Meter]:
    meter = Meter(step, allowance)
    token = _current.set(meter)
    try:
        yield meter
    finally:
        _current.reset(token)
