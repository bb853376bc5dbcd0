"""A cached reply may quote a document, so it leaves the library when the document does."""

import io
import sqlite3
from contextlib import closing

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import clairfin
from clairfin.documents.pdf.render import render_page
from clairfin.library.quoted_replies import FILE_NAME
from clairfin.reasoners.resources import open_library
from clairfin.settings import load_settings
from tests.support.analyst import honest

QUESTION = "What was Copper in FY24?"
MARK = "Quillfeather"


def report(path, copper):
    path.write_text(f"# Exports\n\n| USD million | FY23 | FY24 |\n|---|---|---|\n| Copper | 7 | {copper} |\n")
    return path


def quoting(call):
    """An honest model whose free words hold the mark."""
    return honest(call) | ({"reason": MARK} if call.kind == "entail" else {})


@pytest.fixture
def root(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def library(endpoint, root, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAIRFIN_CACHE")
    monkeypatch.setenv("CLAIRFIN_LIBRARY", str(root))
    endpoint.respond = quoting
    library = open_library(load_settings())
    library.add(report(tmp_path / "a.md", 11))
    library.add(report(tmp_path / "b.md", 22))
    return library


def ask(*names):
    return clairfin.ask(QUESTION, list(names), model="m")


def is_quoted(root):
    return any(MARK.encode() in path.read_bytes() for path in root.rglob("*") if path.is_file())


@pytest.mark.parametrize("shown", [["a.md"], ["a.md", "b.md"]])
@pytest.mark.parametrize("is_replaced", [False, True])
def test_replies_go_with_their_document_and_others_stay(
    endpoint, library, root, tmp_path, shown, is_replaced
):
    endpoint.respond = honest
    ask("b.md")
    endpoint.respond = quoting
    ask(*shown)
    assert is_quoted(root)
    library.add(report(tmp_path / "a.md", 12)) if is_replaced else library.remove("a.md")
    assert not is_quoted(root)
    again = ask("b.md")
    assert (again.short_answer, again.usage.model_calls) == ("USD 22 million", 0)


def test_a_reply_that_comes_after_the_removal_is_not_kept(endpoint, library, root):
    def respond(call):
        if call.kind == "entail":
            library.remove("a.md")
        return quoting(call)

    endpoint.respond = respond
    with pytest.raises(clairfin.ClairfinError):
        ask("a.md")
    assert "entail" in endpoint.kinds() and not is_quoted(root)


def test_a_vision_models_replies_go_too(endpoint, library, root, tmp_path, sample, monkeypatch):
    monkeypatch.setattr("clairfin.documents.reading.ReadOptions.ocr_available", False)
    canvas = Canvas(str(tmp_path / "scan.pdf"))
    canvas.drawInlineImage(Image.open(io.BytesIO(render_page(sample, 4, scale=1.5))), 0, 0, 595, 842)
    canvas.save()
    endpoint.respond = lambda call: {"paragraphs": [{"text": f"{MARK} mines copper."}], "tables": []}
    open_library(load_settings(vision_model="sharp")).add(tmp_path / "scan.pdf")
    assert MARK.encode() in (root / FILE_NAME).read_bytes()
    library.remove("scan.pdf")
    assert not is_quoted(root)


@pytest.mark.parametrize("locking", ["NORMAL", "EXCLUSIVE"])
def test_replies_that_name_no_document_go_with_any_though_the_file_is_open(
    library, root, monkeypatch, locking
):
    monkeypatch.setattr("clairfin.library.quoted_replies.BUSY_SECONDS", 0)
    with closing(sqlite3.connect(root / FILE_NAME)) as other:
        other.executescript(
            f"PRAGMA secure_delete = OFF; PRAGMA locking_mode = {locking};"
            "CREATE TABLE full_llm_cache (prompt, llm, idx, response);"
            f"INSERT INTO full_llm_cache VALUES ('1', 'm', 0, '{MARK}'), ('2', 'm', 0, '{MARK * 900}');"
            "DELETE FROM full_llm_cache WHERE prompt = '2';"
        )
        library.remove("a.md")
        assert not is_quoted(root)


def test_a_damaged_cache_is_deleted(library, root):
    (root / FILE_NAME).write_text(MARK * 99)
    library.remove("a.md")
    assert not is_quoted(root)
