"""Reads pages and charts that are pictures, with a vision model."""

import base64

from pydantic import BaseModel

from clairfin.documents.scans.page_reader import PageReader, SeenChart, SeenPage, SeenParagraph, SeenTable
from clairfin.errors import ModelSetupError
from clairfin.library.disk import key_of
from clairfin.prompts import prompt
from clairfin.reasoners.chat.asking import Request, open_models
from clairfin.reasoners.meter import metering
from clairfin.settings import Settings
from clairfin.state.record import Json

# At temperature 0 the same request gives the same reading, so each attempt goes about it in another way.
ATTEMPTS = (
    "Transcribe this page.",
    "Transcribe this page. Count each table's columns first, and check every cell against its header.",
    "Transcribe this page. Read each figure digit by digit, and check every cell against its row label.",
)


class PageReply(BaseModel):
    paragraphs: tuple[SeenParagraph, ...]
    tables: tuple[SeenTable, ...]
    has_chart: bool = False

    def seen(self) -> SeenPage:
        return SeenPage(self.paragraphs, self.tables, self.has_chart)


class ChartsReply(BaseModel):
    charts: tuple[SeenChart, ...]


class VisionReader:
    def __init__(self, settings: Settings, model: str) -> None:
        self._settings, self._model = settings, model
        self._strong, self._cheap = open_models(settings, model, settings.fast_vision_model)

    @property
    def name(self) -> str:
        prompts = key_of(prompt("read_page"), prompt("read_charts"))
        return f"{self._model} {self._settings.fast_vision_model or self._model} {prompts}"

    def read_page(self, png: bytes, *, strong: bool, attempt: int) -> SeenPage:
        request = Request("read_page", _picture(ATTEMPTS[attempt], png), PageReply, PageReply.seen)
        with metering("reader"):
            return (self._strong if strong else self._cheap).ask_blocking(request)

    def read_charts(self, png: bytes) -> tuple[SeenChart, ...]:
        content = _picture("Read the charts.", png)
        with metering("reader"):
            return self._strong.ask_blocking(Request("read_charts", content, ChartsReply, lambda r: r.charts))


def _picture(task: str, png: bytes) -> list[str | Json]:
    url = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return [
        {"type": "text", "text": task},
        {"type": "image_url", "image_url": {"url": url, "detail": "high"}},
    ]


def vision_reader(settings: Settings) -> PageReader:
    if not settings.vision_model:
        raise ModelSetupError("No vision model is named. Set CLAIRFIN_VISION_MODEL.")
    return VisionReader(settings, settings.vision_model)
