"""The manual's examples run, and its links lead somewhere. tests/server runs those that need a server."""

import re
import shlex
import shutil
from itertools import pairwise

import pytest
from typer.main import get_command

import clairfin
from clairfin.cli import app
from clairfin.settings import Settings
from clairfin.state.method import Method
from tests.support.manual import PAGES, ROOT, blocks, prose, run_python

COMMAND = re.compile(r"^(?:\$ )?(?:uv run )?clairfin (.+)$", re.MULTILINE)
# A model, a server, or a placeholder in capitals for a file that only the reader has.
CANNOT_RUN = re.compile(r"^serve\b|--model\b|--langsmith\b|(?<!\S)[A-Z]{3,}\b")
QUOTED = re.compile(r'"[^"]*"|#.*')
LINK = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
SOURCE_FILE = re.compile(r"`([\w/]+/[\w-]+\.(?:py|js|html|toml|md))`")
TABLE_OF_ANSWERS = re.compile(r"\| Short answer \|\n.+\n((?:\|.+\n)+)")
LINKING = [*PAGES, ROOT / "CHANGELOG.md", *sorted((ROOT / "training").rglob("README.md"))]


def commands(text):
    return COMMAND.findall(text.replace("\\\n", " "))


def arguments(command):
    words = shlex.split(command, comments=True)
    return words[: next((at for at, word in enumerate(words) if word in ("|", ">")), None)]


def examples(page):
    """A `text` block shows what the last command of the block before it prints."""
    needs_a_server = any("langgraph_sdk" in text for _, text in blocks(page))
    for (language, text), (next_language, next_text) in pairwise([*blocks(page), ("", "")]):
        if language == "python" and not needs_a_server:
            yield language, text, ""
        elif language == "sh":
            lines = commands(text)
            for line in lines:
                if not CANNOT_RUN.search(QUOTED.sub("", line)):
                    yield language, line, next_text if next_language == "text" and line == lines[-1] else ""


def is_excerpt(shown, printed):
    """A line of three dots stands for any lines."""
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else re.escape(f"{line}\n") for line in shown.splitlines()
    )
    return bool(re.fullmatch(pattern, printed))


@pytest.fixture
def readers_folder(tmp_path, monkeypatch, sample_library):
    """A clone's examples, and a library."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.setenv("CLAIRFIN_LIBRARY", str(shutil.copytree(sample_library, tmp_path / "library")))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
@pytest.mark.usefixtures("readers_folder")
def test_a_pages_examples_run_in_order_and_print_what_it_shows(page, cli, capsys):
    names = {}
    for language, example, shown in examples(page):
        if language == "python":
            run_python(example, names, capsys)
        else:
            outcome = cli(*arguments(example))
            assert outcome.code == int("CONTRADICTED" in shown), f"clairfin {example}\n{outcome.err}"
            assert not shown or is_excerpt(shown, outcome.out), outcome.out


def test_the_example_questions_get_the_answers_shown(sample, sample_library):
    [table] = TABLE_OF_ANSWERS.findall(prose(ROOT / "docs" / "questions.md"))
    shown = dict(row.strip("| ").split(" | ") for row in table.splitlines())
    assert {each: clairfin.ask(each, sample, library=sample_library).short_answer for each in shown} == shown


def test_examples_that_cannot_run_here_still_parse():
    known = get_command(app).commands
    for language, text in (block for page in PAGES for block in blocks(page)):
        if language == "python":
            compile(text, "example", "exec")
        for name, *rest in map(arguments, filter(CANNOT_RUN.search, commands(text))):
            known[name].make_context(name, rest)


def anchors(page):
    """As GitHub spells them."""
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in HEADING.findall(prose(page))}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", LINKING, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_within_the_project_resolve(page):
    links = [link for link in LINK.findall(prose(page)) if "://" not in link]
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_source_files_that_the_manual_names_exist():
    named = {path for page in PAGES for path in SOURCE_FILE.findall(prose(page))}
    assert "graph/wiring.py" in named
    assert {
        path for path in named if not ((ROOT / path).exists() or (ROOT / "clairfin" / path).exists())
    } == set()


def test_every_setting_is_in_the_manual():
    manual = "".join(map(prose, PAGES))
    variables = [
        f"CLAIRFIN_{name.upper()}"
        for name, each in Settings.model_fields.items()
        if not each.validation_alias
    ]
    assert [name for name in (*Method.model_fields, *variables) if f"`{name}`" not in manual] == []
