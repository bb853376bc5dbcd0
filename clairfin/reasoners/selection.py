"""Opens what the settings name. A key in the environment sends nothing anywhere: only naming a model does."""

from functools import lru_cache
from typing import TYPE_CHECKING

from clairfin.documents.scans.page_reader import PageReader
from clairfin.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from clairfin.library import Library
    from clairfin.reasoners.protocol import Reasoner


def open_reasoner(settings: Settings, model: "BaseChatModel | None" = None) -> "Reasoner":
    if model is None and not settings.model:
        from clairfin.reasoners.local.reasoner import LocalReasoner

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
