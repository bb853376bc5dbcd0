"""What a question is parsed into: arithmetic over terms, each a metric at a moment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from clairfin.finance.periods import Period
from clairfin.state.claims import Form

Kind = Literal["", "amount", "percent", "count", "level"]
"""What a figure must be. A level is rather an amount than a rate, but may be either."""
Spread = Literal["", "periods", "members", "parts"]


@dataclass(frozen=True)
class Moment:
    """When a figure is for. With no period, the latest that the report gives."""

    period: Period | None = None
    back: int = 0
    """How many years before that."""
    status: str = ""
    """The basis that the question names, such as "budget"."""
    onward: bool = False
    """For a series: whether it starts at that period, instead of lying within it."""


@dataclass(frozen=True)
class Term:
    """A figure to look up, or with a spread, a series of them."""

    metric: str
    moment: Moment = Moment()
    documents: tuple[str, ...] = ()
    hints: str = ""
    """Words from elsewhere in the question, which its label may have but need not."""
    kind: Kind = ""
    spread: Spread = ""
    category: str = ""
    """What the members of a spread are, such as "region"."""
    currency: str = ""

    @property
    def subject(self) -> "Term":
        """The term at no particular moment. Terms with one subject are read from one line."""
        return replace(self, moment=Moment())


@dataclass(frozen=True)
class Calc:
    template: str
    """A formula with {0}, {1} ... for its parts."""
    parts: tuple["Expression", ...]


Expression = Term | Calc


def calc(template: str, *parts: Expression) -> Calc:
    return Calc(template, parts)


def call(function: str, *parts: Expression) -> Calc:
    return Calc(f"{function}({', '.join(f'{{{index}}}' for index in range(len(parts)))})", parts)


@dataclass(frozen=True)
class Reading:
    """One way to understand a question, or a phrase of it."""

    results: tuple[Expression, ...]
    cost: float = 0.0
    """How much less likely it is than the plainest reading, on the scale of match scores."""
    form: Form = "figure"
    assumptions: tuple[str, ...] = ()
    speculative: bool = False
    """Whether it is tried only where tables or charts bear it out."""
    of_a_whole: bool = False
    """Whether its result is a part's share of a whole, which cannot pass 100%."""

    def giving(self, *results: Expression, cost: float = 0.0, assuming: str = "") -> "Reading":
        assumptions = (*self.assumptions, assuming) if assuming else self.assumptions
        return replace(self, results=results, cost=self.cost + cost, assumptions=assumptions)

    def doubted(self, cost: float) -> "Reading":
        return replace(self, cost=self.cost + cost, speculative=True)

    def in_form(self, form: Form) -> "Reading":
        return replace(self, form=form)

    def terms(self) -> list[Term]:
        return list(dict.fromkeys(term for result in self.results for term in terms_in(result)))

    def with_terms(self, change: Callable[[Term], Expression]) -> "Reading":
        return replace(self, results=tuple(_with_terms(result, change) for result in self.results))

    @property
    def computed(self) -> bool:
        return any(isinstance(result, Calc) for result in self.results)


@dataclass(frozen=True)
class Parse:
    """The readings of a whole question."""

    readings: list[Reading]
    topic: str = ""
    """What is asked for, as a noun phrase."""
    may_be_words: bool = False
    """Whether the answer could as well be a quotation."""
    scale: str | None = None


def joined(*readings: Reading) -> Reading:
    return Reading(
        tuple(result for reading in readings for result in reading.results),
        sum(reading.cost for reading in readings),
        assumptions=tuple(dict.fromkeys(each for reading in readings for each in reading.assumptions)),
        speculative=any(reading.speculative for reading in readings),
    )


def terms_in(expression: Expression) -> Iterator[Term]:
    if isinstance(expression, Term):
        yield expression
    else:
        for part in expression.parts:
            yield from terms_in(part)


def _with_terms(expression: Expression, change: Callable[[Term], Expression]) -> Expression:
    if isinstance(expression, Term):
        return change(expression)
    return replace(expression, parts=tuple(_with_terms(part, change) for part in expression.parts))


def spelled(expression: Expression, name: Callable[[Term], str]) -> str:
    """The formula over operand names."""
    if isinstance(expression, Term):
        return name(expression)
    bare = _is_call(expression) and not set("+-*/<>") & set(expression.template)
    parts = (
        spelled(part, name) if bare or _is_call(part) else f"({spelled(part, name)})"
        for part in expression.parts
    )
    return expression.template.format(*parts)


def _is_call(expression: Expression) -> bool:
    if isinstance(expression, Term):
        return True
    return expression.template[0].isalpha() and expression.template.endswith(")")
