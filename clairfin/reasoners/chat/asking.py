"""Asks a model for a reply of a given shape: from the cache if it can, and once more if it is unusable."""

import asyncio
import json
import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, ValidationError

from clairfin.background import in_background
from clairfin.errors import ModelCallError
from clairfin.library.disk import key_of
from clairfin.prompts import prompt
from clairfin.reasoners.chat.endpoint import Endpoint
from clairfin.reasoners.chat.faults import CUT_OFF
from clairfin.reasoners.chat.quoting import fenced, message, plain
from clairfin.reasoners.chat.reply_cache import ReplyCache
from clairfin.settings import Settings
from clairfin.state.record import Json

Shape = TypeVar("Shape", bound=BaseModel)
T = TypeVar("T")

UNUSABLE = "The model's reply could not be used, even when it was asked again. Try a stronger model."
BE_BRIEF = "The reply was cut off. Give a shorter one."
LONGEST_COMPLAINT = 600
# Strict mode takes no defaults, and not every server takes bounds.
_DROPPED = {"title", "default", "description", "minimum", "maximum", "minItems"}


class Unusable(ModelCallError):
    """A reply that cannot be used. The complaint is for the model, and is never printed."""

    def __init__(self, complaint: str, message: str = UNUSABLE) -> None:
        super().__init__(message)
        self.complaint = complaint


@dataclass(frozen=True)
class Request(Generic[Shape, T]):
    call: str
    """The name of its prompt."""
    content: str | list[str | Json]
    shape: type[Shape]
    read: Callable[[Shape], T]
    """Raises Unusable. It runs in a thread, so it may read documents."""


class Model:
    def __init__(self, endpoint: Endpoint, replies: ReplyCache | None) -> None:
        self._endpoint, self._replies = endpoint, replies

    async def ask(self, request: Request[Shape, T]) -> T:
        return await asyncio.wrap_future(in_background(self._ask(request)))

    async def reply(self, call: str, shape: type[Shape], **data: str | list[str]) -> Shape:
        """For a call that needs no ids. Each piece of data is quoted under its name."""
        lines = {tag: [text] if isinstance(text, str) else text for tag, text in data.items()}
        content = message(*(fenced(tag, *map(plain, texts)) for tag, texts in lines.items()))
        return await self.ask(Request(call, content, shape, lambda reply: reply))

    def ask_blocking(self, request: Request[Shape, T]) -> T:
        return in_background(self._ask(request)).result()

    async def _ask(self, request: Request[Shape, T]) -> T:
        system, key, remembered = await asyncio.to_thread(self._recall, request)
        if remembered:
            return remembered[0]
        quotable = await asyncio.to_thread(self._replies.quotable) if self._replies else set()
        messages: list[BaseMessage] = [SystemMessage(system), HumanMessage(request.content)]
        schema = strict_schema(request.shape)
        text = await self._endpoint.send(request.call, messages, schema)
        try:
            return await asyncio.to_thread(self._accept, request, key, text, quotable)
        except Unusable as fault:
            complaint = fault.complaint
        problem = fenced("problem", plain(complaint[:LONGEST_COMPLAINT]))
        messages += [AIMessage(text or "…"), HumanMessage(f"{problem}\nCorrect this, and reply in full.")]
        text = await self._endpoint.send(request.call, messages, schema)
        return await asyncio.to_thread(self._accept, request, key, text, quotable)

    def _recall(self, request: Request[Shape, T]) -> tuple[str, str, list[T]]:
        """The prompt, the request's key, and what its cached reply gives, if it has one that still does."""
        system = prompt(request.call)
        key = key_of(system, request.content, strict_schema(request.shape))
        text = self._replies.get(key, self._endpoint.identity) if self._replies else None
        try:
            return system, key, [] if text is None else [request.read(parsed(text, request.shape))]
        except Unusable:
            return system, key, []

    def _accept(self, request: Request[Shape, T], key: str, text: str | None, quotable: Set[str]) -> T:
        if text is None:
            raise Unusable(BE_BRIEF, CUT_OFF)
        reply = parsed(text, request.shape)
        outcome = request.read(reply)
        if self._replies:
            self._replies.put(key, self._endpoint.identity, reply.model_dump_json(), quotable)
        return outcome


def open_models(settings: Settings, strong: str | BaseChatModel, fast: str | None) -> tuple[Model, Model]:
    """The exacting model and the cheap one, which share a cache and the cap on concurrency."""
    slots = asyncio.Semaphore(settings.concurrency)
    replies = ReplyCache(settings.library) if settings.cache else None
    exacting = Model(Endpoint(strong, settings, slots), replies)
    return exacting, Model(Endpoint(fast, settings, slots), replies) if fast else exacting


def parsed(text: str, shape: type[Shape]) -> Shape:
    """The reply's JSON object, after any thinking and inside any fence or sentence."""
    if not text.lstrip().startswith("{"):
        # Some templates open the thinking themselves, so only its end is in the reply.
        text = re.split(r"</think(?:ing)?>", text, maxsplit=1)[-1]
    start = re.search(r'\{\s*"', text)
    if start is None or text.lstrip().startswith("<think"):
        raise Unusable("The reply has no JSON object.")
    try:
        return shape.model_validate(json.JSONDecoder(strict=False).raw_decode(text, start.start())[0])
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise Unusable("; ".join(problems)) from error
    except (ValueError, RecursionError) as error:
        raise Unusable(f"The reply is not valid JSON: {error}.") from error


@cache
def strict_schema(shape: type[BaseModel]) -> Json:
    """As OpenAI's strict mode wants it: every field required and no others. References are written out."""
    schema = shape.model_json_schema()
    definitions = schema.pop("$defs", {})

    def strict(node: Any) -> Any:
        if isinstance(node, list):
            return [strict(each) for each in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return strict(definitions[node["$ref"].rpartition("/")[2]])
        if "properties" not in node:
            return {key: strict(value) for key, value in node.items() if key not in _DROPPED}
        fields = {name: strict(field) for name, field in node["properties"].items()}
        return {"type": "object", "properties": fields, "required": [*fields], "additionalProperties": False}

    written: Json = strict(schema)
    return written
