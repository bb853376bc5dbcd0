"""What the agents work with: the library, a reasoner and the method's settings."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from clairfin.audit.risk import RiskModel, load_risk_model
from clairfin.finance.formulas import standard_literals
from clairfin.library import Library
from clairfin.library.shelf import Shelf
from clairfin.reasoners.protocol import Reasoner
from clairfin.reasoners.selection import open_library, open_reasoner
from clairfin.settings import Settings
from clairfin.state.graph import Inquiry
from clairfin.state.method import Method

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


@dataclass(frozen=True)
class Resources:
    """What whoever runs the graph provides, and no remote caller can change."""

    library: Library
    reasoner: Reasoner
    risk_model: RiskModel | None = None
    standard: frozenset[Decimal] = frozenset()
    """The literals of the formula files, which any formula may use."""
    model: str | None = None
    """The chat model that the settings name."""


@dataclass(frozen=True)
class Court(Resources):
    """The resources, under one run's method."""

    method: Method = field(default_factory=Method)

    def shelf(self, inquiry: Inquiry) -> Shelf:
        return Shelf(self.library, [self.library.resolve(source.id) for source in inquiry.sources])


def open_resources(settings: Settings, model: "BaseChatModel | None" = None) -> Resources:
    reasoner = open_reasoner(settings, model)
    return Resources(
        library=open_library(settings),
        reasoner=reasoner,
        risk_model=load_risk_model(reasoner.name, settings.risk_model),
        standard=standard_literals(settings.vocabulary),
        model=None if model else settings.model,
    )
