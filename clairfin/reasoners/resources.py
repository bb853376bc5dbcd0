"""Opens what the settings name. A key in the environment sends nothing anywhere: only naming a model does."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from clairfin.documents.scans.page_reader import PageReader
from clairfin.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from clairfin.audit.risk import RiskModel
    from clairfin.library import Library
    from clairfin.reasoners.protocol import Reasoner


@dataclass(frozen=True)
class Resources:
    """What whoever runs the graph provides, and no remote caller can change."""

    library: "Library"
    reasoner: "Reasoner"
    risk_model: "RiskModel | None" = None
    standard: frozenset[Decimal] = frozenset()
    """The literals of the formula files, which any formula may use."""
    model: str | None = None
    """The chat model that the settings name."""


def open_resources(settings: Settings, model: "BaseChatModel | None" = None) -> Resources:
    from clairfin.audit.risk import load_risk_model
    from clairfin.finance.formulas import standard_literals

    reasoner = open_reasoner(settings, model)
    return Resources(
        library=open_library(settings),
        reasoner=reasoner,
        risk_model=load_risk_model(reasoner.name, settings.risk_model),
        standard=standard_literals(settings.vocabulary),
        model=None if model else settings.model,
    )


def open_reasoner(settings: Settings, model: "BaseChatModel | None" = None) -> "Reasoner":
    if model is None and not settings.model:
        from clairfin.reasoners.local.local_reasoner import LocalReasoner

        return LocalReasoner(settings.vocabulary)
    from clairfin.reasoners.chat import chat_reasoner

    return chat_reasoner(settings, model)


def open_page_reader(settings: Settings) -> PageReader | None:
    if not settings.vision_model:
        return None
    from clairfin.reasoners.chat.vision import vision_reader

    return vision_reader(settings)


@lru_cache(maxsize=4)
def open_library(settings: Settings) -> "Library":
    """Shared, so that the graph and the routes of one process load each document once."""
    from clairfin.library import Library

    return Library(settings, vision=open_page_reader(settings))
