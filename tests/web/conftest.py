import asyncio
import shutil
import time
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from clairfin.api.desk import Desk
from clairfin.library import Library
from clairfin.nodes import verifying
from clairfin.web.app import create_app
from clairfin.web.workspace import Workspace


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
    held, answer, verdict_on, add = Hold(), Desk.answer, verifying.verdict_on, Library.add

    async def answering(desk, question, *given, **named):
        held.note(question)
        while held.holds(question):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return await answer(desk, question, *given, **named)

    def ruling(statement, reports):
        held.block(statement.text)
        return verdict_on(statement, reports)

    def adding(library, path, **named):
        held.block(named.get("name") or "")
        return add(library, path, **named)

    monkeypatch.setattr(Desk, "answer", answering)
    monkeypatch.setattr(verifying, "verdict_on", ruling)
    monkeypatch.setattr(Library, "add", adding)
    yield held
    held.words = None


@pytest.fixture
def first_release(library):
    """The id of a conversation that the first release stored about the sample report, as it stored it."""
    shutil.unpack_archive(Path(__file__).with_name("stored") / "first-release-conversation.zip", library)
    return next((library / "conversations").iterdir()).name
