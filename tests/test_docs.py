"""The manual's examples run, and its links lead somewhere. tests/server runs those that need a server."""

import re
import shlex
import shutil

import pytest
from typer.main import get_command

from clairfin.cli import app
from tests.support.manual import PAGES, ROOT, blocks, prose, run_python

COMMAND = re.compile(r"^(?:\$ )?(?:uv run )?clairfin (.+)$", re.MULTILINE)
# A model, a server, or a placeholder in capitals for a file that only the reader has.
CANNOT_RUN = re.compile(r"^serve\b|--model\b|--langsmith\b|(?<!\S)[A-Z]{3,}\b")
QUOTED = re.compile(r'"[^"]*"|#.*')
LINK = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands(text):
    return COMMAND.findall(text.replace("\\\n", " "))


def arguments(command):
    words = shlex.split(command, comments=True)
    return words[: next((at for at, word in enumerate(words) if word in ("|", ">")), None)]


def examples(page):
    """Commands in a block marked `text` only illustrate."""
    needs_a_server = any("langgraph_sdk" in text for _, text in blocks(page))
    for language, text in blocks(page):
        if language == "python" and not needs_a_server and "model=" not in text:
            yield language, text
        elif language in ("sh", ""):
            yield from (
                ("sh", line) for line in commands(text) if not CANNOT_RUN.search(QUOTED.sub("", line))
            )


@pytest.fixture
def readers_folder(tmp_path, monkeypatch, sample, sample_library):
    """A clone's examples, and the files that the manual supposes its reader has."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "reports" / "2023").mkdir(parents=True)
    for name in ("report.pdf", "reports/2023/report.pdf"):
        shutil.copy(sample, tmp_path / name)
    (tmp_path / "questions.txt").write_text("What were total exports?\n")
    (tmp_path / "draft.md").write_text("Copper exports were USD 2,455 million in FY24.\n")
    monkeypatch.setenv("CLAIRFIN_LIBRARY", str(shutil.copytree(sample_library, tmp_path / "library")))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
@pytest.mark.usefixtures("readers_folder")
def test_a_pages_examples_run_in_order(page, cli, capsys):
    names = {}
    for language, example in examples(page):
        if language == "python":
            run_python(example, names, capsys)
        else:
            outcome = cli(*arguments(example))
            finds_a_contradiction = example.startswith("verify") and outcome.code == 1
            assert outcome.code == 0 or finds_a_contradiction, f"clairfin {example}\n{outcome.err}"


def test_examples_that_cannot_run_here_still_parse():
    known = get_command(app).commands
    for language, text in (block for page in PAGES for block in blocks(page)):
        if language == "python":
            compile(text, "example", "exec")
        for name, *rest in map(arguments, commands(text)):
            if "--help" not in (name, *rest):
                known[name].make_context(name, rest)


def anchors(page):
    """As GitHub spells them."""
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in HEADING.findall(prose(page))}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_within_the_project_resolve(page):
    links = [link for link in LINK.findall(prose(page)) if "://" not in link]
    assert [link for link in links if not leads_somewhere(page, link)] == []
