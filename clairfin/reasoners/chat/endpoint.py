"""One model at its endpoint: sends a request, waits out passing faults, and learns what it does not take."""

import asyncio
import json
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langgraph.constants import TAG_NOSTREAM
from pydantic import SecretStr

from clairfin.errors import ModelCallError, ModelSetupError
from clairfin.library.disk import key_of
from clairfin.reasoners.chat import faults
from clairfin.reasoners.meter import current_meter
from clairfin.settings import Settings
from clairfin.state.record import Json

RETRIES = 3
NO_KEY = "A model is named, but not where it runs. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
BAD_URL = "OPENAI_BASE_URL is not a web address. Give one such as http://localhost:11434/v1."
UNSENDABLE_KEY = "OPENAI_API_KEY has characters that no key has. Copy it again."
# Ways to ask for JSON, best first. With the last two, the schema goes in the prompt.
_FORMATS = ("json_schema", "json_object", "text")


class Endpoint:
    """Used on the background loop only."""

    def __init__(self, model: str | BaseChatModel, settings: Settings, slots: asyncio.Semaphore) -> None:
        self._settings, self._slots = settings, slots
        self._key = settings.openai_api_key.get_secret_value().strip() if settings.openai_api_key else ""
        self._opening = asyncio.Lock()
        # Asked of the object and not its class, since a client with bound options is a wrapper.
        self._declines_storage = isinstance(model, str) or hasattr(model, "use_responses_api")
        if isinstance(model, str):
            self._check_setup()
            self.name, self.identity = model, key_of(model, settings.openai_base_url)
            self._client: BaseChatModel | None = None
            self._format, self._sets_temperature = 0, True
        else:
            self.name = str(getattr(model, "model_name", None) or getattr(model, "model", model.get_name()))
            self.identity, self._client = _identity(model), model
            speaks_openai = any(kind.__name__ == "BaseChatOpenAI" for kind in type(model).__mro__)
            self._format, self._sets_temperature = 0 if speaks_openai else _FORMATS.index("text"), False

    def _check_setup(self) -> None:
        url = self._settings.openai_base_url
        if not (url or self._key):
            raise ModelSetupError(NO_KEY)
        if url and not url.lower().startswith(("http://", "https://")):
            raise ModelSetupError(BAD_URL)
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelSetupError(UNSENDABLE_KEY)

    async def send(self, call: str, messages: list[BaseMessage], schema: Json) -> str | None:
        """The reply's text, or None if it was cut off."""
        async with self._opening:
            client = self._client = self._client or await asyncio.to_thread(self._open)
        retries = 0
        while True:
            async with self._slots:
                format, with_temperature = self._format, self._sets_temperature
                with_store = self._declines_storage
                current_meter().spend()
                try:
                    return _text_of(await self._request(client, call, messages, schema))
                except ModelCallError:
                    raise
                # Any LangChain model may stand here, and each has errors of its own. All are reported.
                except Exception as error:  # noqa: BLE001
                    fault = error
            if completion := getattr(fault, "completion", None):
                return _stopped_early(completion)
            if with_store and faults.rejects_store(fault):
                self._stop_sending_store(fault)
            elif with_temperature and faults.rejects_temperature(fault):
                self._sets_temperature = False
            elif format + 1 < len(_FORMATS) and faults.rejects_format(fault):
                self._format = max(self._format, format + 1)
            elif retries < RETRIES and (wait := faults.wait_before_retry(fault, retries)) is not None:
                retries += 1
                await asyncio.sleep(wait)
            else:
                # The cause is dropped, since a traceback would print whatever the server echoed.
                raise faults.explained(fault, self.name, self._key) from None

    def _stop_sending_store(self, fault: Exception) -> None:
        """A chat completions server that does not know the field is spared it. A response would be kept."""
        if not faults.is_from_chat_completions(fault):
            raise ModelSetupError(faults.WOULD_STORE.format(model=self.name))
        self._declines_storage = False

    async def _request(
        self, client: BaseChatModel, call: str, messages: list[BaseMessage], schema: Json
    ) -> AIMessage:
        format = _FORMATS[self._format]
        options: Json = {"temperature": 0} if self._sets_temperature else {}
        if self._declines_storage:
            # Without it, OpenAI keeps every call to the Responses API, which LangChain picks for some
            # models, and keeps chat completions if the account's logging is on.
            options["store"] = False
        if format == "json_schema":
            described = {"name": call, "strict": True, "schema": schema}
            options["response_format"] = {"type": format, "json_schema": described}
        else:
            system = f"{messages[0].text}\nThe reply's JSON schema: {json.dumps(schema)}"
            messages = [SystemMessage(system), *messages[1:]]
            options |= {"response_format": {"type": format}} if format == "json_object" else {}
        # The client's own limit is on each read, which a server that trickles bytes never passes.
        async with asyncio.timeout(self._settings.timeout):
            # A reply has not been checked yet, so it stays out of the graph's stream of messages.
            name = f"{current_meter().step}: {call}"
            return await client.ainvoke(messages, {"run_name": name, "tags": [TAG_NOSTREAM]}, **options)

    def _open(self) -> BaseChatModel:
        import openai
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(
            model=self.name,
            base_url=self._settings.openai_base_url,
            api_key=SecretStr(self._key or "unused"),
            timeout=self._settings.timeout,
            # Retries are made here, so that each is counted.
            max_retries=0,
            disable_streaming=True,
            cache=False,
            # The default one is shared with every other ChatOpenAI in the process, on whatever loop.
            http_async_client=openai.DefaultAsyncHttpxClient(),
        )


def _identity(model: BaseChatModel) -> str:
    plain = {name: value for name, value in vars(model).items() if isinstance(value, str | int | float)}
    return key_of(type(model).__module__, type(model).__qualname__, plain, model._get_llm_string())


def _count(input_tokens: int | None, output_tokens: int | None) -> None:
    meter = current_meter()
    meter.input_tokens += input_tokens or 0
    meter.output_tokens += output_tokens or 0


def _text_of(reply: AIMessage) -> str | None:
    if usage := reply.usage_metadata:
        _count(usage["input_tokens"], usage["output_tokens"])
    ending = reply.response_metadata.get("finish_reason") or reply.response_metadata.get("stop_reason")
    if reply.additional_kwargs.get("refusal") or ending in ("content_filter", "refusal"):
        raise ModelCallError(faults.REFUSED)
    return None if ending in ("length", "max_tokens") else str(reply.text)


def _stopped_early(completion: Any) -> str | None:
    """Asked for a format, OpenAI's client raises on a reply that was cut off or filtered."""
    if completion.usage:
        _count(completion.usage.prompt_tokens, completion.usage.completion_tokens)
    if completion.choices[0].finish_reason != "length":
        raise ModelCallError(faults.REFUSED)
    return None
