import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from clairfin.cli import main
from clairfin.library import Library
from clairfin.settings import load_settings

SAMPLE = Path(__file__).parents[1] / "examples" / "sample-report.pdf"
SETTING_PREFIXES = ("CLAIRFIN_", "OPENAI_", "QDRANT_", "LANGSMITH_", "LANGCHAIN_")


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """No test sees the developer's key, model or library. CLAIRFIN_TEST_* names optional servers."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(SETTING_PREFIXES) and not name.startswith("CLAIRFIN_TEST_"):
                patch.delenv(name)
        patch.setenv("CLAIRFIN_LIBRARY", str(tmp_path_factory.mktemp("default-library")))
        yield


@pytest.fixture(scope="session")
def sample():
    return SAMPLE


@pytest.fixture(scope="session")
def sample_library(tmp_path_factory, private_environment):
    """The folder of a library that holds the sample report. Tests that change a library make their own."""
    folder = tmp_path_factory.mktemp("sample-library")
    library = Library(load_settings(library=folder))
    library.add(SAMPLE)
    library.comprehension.fetch()
    return folder


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["clairfin", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return Outcome(exit.value.code, *capsys.readouterr())

    return run
