import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest

from clairfin.documents import limits
from clairfin.documents.model import Box
from clairfin.documents.pdf import pages, painting, reader
from clairfin.documents.pdf.render import render_page
from clairfin.documents.reading import read_document
from clairfin.documents.workers import WorkerLost, in_child, stop_idle_workers
from clairfin.errors import DocumentError
from tests.support import child_steps
from tests.support.corruptions import outcome, samples
from tests.support.pdfs import drawn, png_size, sales_report


@pytest.fixture
def report(tmp_path):
    return sales_report(tmp_path / "report.pdf")


def numbered_pages(path, count):
    with drawn(path) as sheet:
        for number in range(1, count + 1):
            sheet.text(72, 300, f"Depot {number} is open.")
            sheet.showPage()
    return path


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("report.pdf", None, "does not exist"),
        ("report.pdf", b"", "is empty"),
        ("report.pdf", b"<html>Sign in</html>", "is damaged, or is not a PDF"),
        ("report.odt", b"text", "is not in a format that is read"),
    ],
)
def test_an_unreadable_file_is_refused_by_name(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(DocumentError, match=f"^{name} {cause}"):
        read_document(tmp_path / name)


def test_a_truncated_upload_is_refused_under_its_own_name(report):
    report.write_bytes(report.read_bytes()[:700])
    with pytest.raises(DocumentError, match=r"^annual\.pdf is damaged"):
        read_document(report, name="annual.pdf")


def test_a_locked_pdf_is_refused(tmp_path):
    with drawn(tmp_path / "locked.pdf", encrypt="secret") as sheet:
        sheet.text(72, 100, "Profit was 5.")
    with pytest.raises(DocumentError, match="protected by a password"):
        read_document(tmp_path / "locked.pdf")


def test_a_file_past_the_size_limit_is_refused(report):
    os.truncate(report, limits.MAX_FILE_BYTES + limits.MEGABYTE)
    with pytest.raises(DocumentError, match="is 501 MB, and the limit is 500 MB"):
        read_document(report)


def test_a_file_past_the_page_limit_is_refused(tmp_path):
    with pypdfium2.PdfDocument.new() as document:
        for _ in range(limits.MAX_PAGES + 1):
            document.new_page(10, 10).close()
        document.save(tmp_path / "long.pdf")
    with pytest.raises(DocumentError, match="has 5,001 pages, and the limit is 5,000"):
        read_document(tmp_path / "long.pdf")


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(2 * limits.MEGABYTE))
    with pytest.raises(DocumentError, match="unpacks to more than 1 MB"):
        read_document(tmp_path / "big.xlsx")


def test_a_page_past_the_object_limit_is_not_read(report, monkeypatch):
    monkeypatch.setattr(painting, "MAX_PAGE_OBJECTS", 5)
    [page] = pages.read_pages(report, report.name, [1])
    assert page.failure.startswith("it has more than 5 objects")


def test_a_crash_costs_one_page(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "read_pages", child_steps.crash_on_page_two)
    document = read_document(numbered_pages(tmp_path / "depots.pdf", 3))
    assert [passage.text for passage in document.passages] == ["Depot 1 is open.", "Depot 3 is open."]
    assert [(problem.page, "crashed" in problem.message) for problem in document.problems] == [(2, True)]


def test_a_hang_is_ended():
    with pytest.raises(WorkerLost, match=r"more than 0\.2 seconds"):
        list(in_child(child_steps.hang, seconds=0.2))


def test_children_import_no_heavy_package(report):
    stop_idle_workers()
    [loaded] = in_child(child_steps.packages_after_reading, report)
    assert "pypdfium2" in loaded
    assert not loaded & {"pydantic", "onnxruntime", "langchain_core", "unstructured", "cv2", "pandas"}


def test_threads_read_and_draw_at_once_and_pages_keep_their_order(tmp_path):
    path, progress = numbered_pages(tmp_path / "depots.pdf", 30), []
    with ThreadPoolExecutor(4) as threads:
        images = [threads.submit(render_page, path, 2, scale=1, crop=Box(0, 0, 0.5, 0.25)) for _ in range(3)]
        document = threads.submit(read_document, path, progress=lambda *done: progress.append(done)).result()
    assert [passage.text for passage in document.passages] == [f"Depot {n} is open." for n in range(1, 31)]
    assert progress[-1] == (30, 30)
    assert {png_size(image.result()) for image in images} == {(306, 198)}


def test_a_page_that_is_not_there_cannot_be_drawn(report):
    with pytest.raises(DocumentError, match="no page 9"):
        render_page(report, 9)


def test_a_script_needs_no_main_guard(report, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from clairfin.documents.reading import *\nprint(read_document('report.pdf').pages)")
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("1\n", "")


def test_damaged_files_of_every_format_are_read_or_clearly_refused(tmp_path):
    outcomes = {outcome(source, seed, tmp_path) for source in samples(tmp_path) for seed in range(4)}
    assert outcomes == {"read", "refused"}
