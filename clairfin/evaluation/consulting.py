"""The named model, as the judge and the baselines ask it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

from clairfin.settings import Settings

if TYPE_CHECKING:
    from clairfin.reasoners.chat.asking import Model

Shape = TypeVar("Shape", bound=BaseModel)


class Consult:
    def __init__(self, model: "Model") -> None:
        self._model = model

    async def __call__(self, prompt: str, shape: type[Shape], data: Mapping[str, str]) -> Shape:
        from clairfin.reasoners.chat.asking import Request
        from clairfin.reasoners.chat.quoting import fenced, message, plain

        content = message(*(fenced(tag, *map(plain, text.split("\n"))) for tag, text in data.items()))
        return await self._model.ask(Request(prompt, content, shape, lambda reply: reply))


def consultant(settings: Settings) -> Consult | None:
    if not settings.model:
        return None
    from clairfin.reasoners.chat.asking import open_models

    return Consult(open_models(settings, settings.model, None)[0])
