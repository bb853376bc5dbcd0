import asyncio
import shutil
import time
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from clairfin.api.engine import Engine
from clairfin.library import Library
from clairfin.verifying import verdicts
from clairfin.web.app import create_app
from clairfin.web.workspace import Workspace

PATIENCE_MS = 90_000


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright holds the thread's event loop."""
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """Fails a test whose page throws, breaks its content policy, or reaches for another server."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 850}), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def library(sample_library, tmp_path):
    return shutil.copytree(sample_library, tmp_path / "library")


@pytest.fixture
def connect(library):
    """A client of a newly started app, which runs in this process."""

    def client(peer="127.0.0.1"):
        app = create_app(Workspace(library=library))
        return TestClient(app, base_url="http://localhost:8000/workbench/api/", client=(peer, 50000))

    return client


class Hold:
    """Keeps the work that mentions `words` waiting until it is let go, and notes all that was begun."""

    def __init__(self):
        self.words, self.fault, self.begun = None, None, []

    def holds(self, text):
        return self.words is not None and self.words in text

    def note(self, text):
        self.begun.append(text)
        if self.fault:
            raise self.fault

    def block(self, text):
        self.note(text)
        while self.holds(text):
            time.sleep(0.01)


@pytest.fixture
def hold(monkeypatch):
    """Over questions and cells, a draft's statements, and files being read."""
    held, answer, verdict_on, add = Hold(), Engine.answer, verdicts.verdict_on, Library.add

    async def answering(engine, question, *given, **named):
        held.note(question)
        while held.holds(question):
            await asyncio.sleep(0.01)
        return await answer(engine, question, *given, **named)

    def ruling(statement, reports):
        held.block(statement.text)
        return verdict_on(statement, reports)

    def adding(library, path, **named):
        held.block(named.get("name") or "")
        return add(library, path, **named)

    monkeypatch.setattr(Engine, "answer", answering)
    monkeypatch.setattr(verdicts, "verdict_on", ruling)
    monkeypatch.setattr(Library, "add", adding)
    yield held
    held.words = None


@pytest.fixture
def first_release(library):
    """The id of a conversation that the first release stored about the sample report, as it stored it."""
    shutil.unpack_archive(Path(__file__).with_name("stored") / "first-release-conversation.zip", library)
    return next((library / "conversations").iterdir()).name
