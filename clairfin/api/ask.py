"""Asks one question from Python."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from clairfin.api.basis import settings_key
from clairfin.api.documents import Named, entries_for
from clairfin.api.engine import Engine, method_from
from clairfin.background import run_to_completion
from clairfin.finance.formulas import load_formulas
from clairfin.finance.vocabulary import load_vocabulary
from clairfin.reasoners.resources import open_resources
from clairfin.settings import Settings, load_settings
from clairfin.state.answer import Answer
from clairfin.state.turns import checked_question

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


@lru_cache(maxsize=4)
def _engine_for(settings: Settings, basis: str) -> Engine:
    return _new_engine(settings, basis)


def _new_engine(settings: Settings, basis: str, model: "BaseChatModel | None" = None) -> Engine:
    if settings.vocabulary:  # Its files may have been edited since this process read them.
        load_formulas.cache_clear()
        load_vocabulary.cache_clear()
    return Engine(open_resources(settings, model), basis)


def open_engine(model: "str | BaseChatModel | None" = None, library: Named | None = None) -> Engine:
    if model is None or isinstance(model, str):
        settings = load_settings(model=model, library=library)
        return _engine_for(settings, settings_key(settings))
    settings = load_settings(library=library)
    return _new_engine(settings, settings_key(settings), model)


def ask(
    question: str,
    documents: Named | Iterable[Named] = (),
    *,
    model: "str | BaseChatModel | None" = None,
    library: Named | None = None,
    **settings: Any,
) -> Answer:
    """Answer a question from these files, folders or library entries, or else from the whole library.

    Files are added to the library if they are new. `model` is a model's name at an OpenAI-compatible
    endpoint, or any LangChain chat model. `settings` are the method's, such as `max_risk=0.2`.
    An abstention is an answer. Bad input raises ClairfinError.
    """
    method, question = method_from(settings), checked_question(question)
    engine = open_engine(model, library)
    return run_to_completion(engine.answer(question, entries_for(documents, engine.library), method))
