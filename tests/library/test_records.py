import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from clairfin.documents import reading
from clairfin.errors import DocumentError, InputError, LibraryError
from clairfin.library import files_under, layers
from clairfin.library.cache import Cache
from tests.support.shelving import best_passage, document_of, files_in, make_read_only, table_of, write_report

ROSE = "Exports rose to 40 million in the year."
FELL = "Exports fell to 30 million in the year."
STAFF = "The board met six times and hired new staff."


def names(library):
    return [entry.name for entry in library.entries()]


def test_listing_an_unused_library_creates_nothing(library, root):
    assert library.entries() == library.route("What were exports?") == []
    assert not root.exists()


def test_another_process_finds_a_document_after_its_file_is_gone(library, reopen, tmp_path):
    other = reopen()
    assert other.entries() == []
    path = write_report(tmp_path / "report.pdf", STAFF, ROSE)
    content, entry = path.read_bytes(), library.add(path)
    path.unlink()
    assert other.entries() == [entry]
    assert best_passage(other, "report.pdf") == ROSE
    assert other.original(entry.id).read_bytes() == content


def test_a_document_comes_back_exactly_as_it_was_stored(library, reopen):
    document = document_of(ROSE, tables=[table_of(0, ["Exports"])], issuer="Acme", period="FY24")
    assert reopen().document(library.add_document(document, "acme.pdf").id) == document


def test_an_unchanged_file_is_not_read_again(library, reopen, tmp_path, reads):
    path = write_report(tmp_path / "report.pdf", ROSE)
    assert library.add(path) == reopen().add(path)
    assert reads == ["report.pdf"]


def test_the_same_path_replaces_and_only_changed_text_is_embedded(library, root, tmp_path, embedded):
    old = library.add(write_report(tmp_path / "report.pdf", STAFF, ROSE))
    embedded.clear()
    new = library.add(write_report(tmp_path / "report.pdf", STAFF, FELL))
    assert library.entries() == [new]
    assert best_passage(library, "report.pdf") == FELL
    assert len(embedded) == 1
    assert not list(root.glob(f"contents/{old.sha256}*"))
    with pytest.raises(InputError, match="removed from the library or replaced"):
        library.document(old.id)


def test_the_same_name_elsewhere_is_kept_and_the_bare_name_lists_both(library, tmp_path):
    library.add(write_report(tmp_path / "2023/report.pdf", ROSE))
    library.add(write_report(tmp_path / "2024/report.pdf", FELL))
    assert names(library) == ["2023/report.pdf", "2024/report.pdf"]
    assert best_passage(library, "2024/report.pdf") == FELL
    with pytest.raises(InputError, match=r"'2023/report.pdf' or '2024/report.pdf'"):
        library.resolve("report.pdf")


def test_replace_displaces_namesakes_and_nothing_else(library, tmp_path):
    library.add(write_report(tmp_path / "draft/report.pdf", ROSE))
    library.add(write_report(tmp_path / "draft/board.pdf", STAFF))
    library.add(write_report(tmp_path / "final/report.pdf", FELL), replace=True)
    assert names(library) == ["board.pdf", "report.pdf"]
    assert best_passage(library, "report.pdf") == FELL


def test_a_copy_in_another_folder_is_the_same_entry_until_one_changes(library, tmp_path, reads):
    first, second = (write_report(tmp_path / folder / "report.pdf", ROSE) for folder in "ab")
    assert library.add(first).id == library.add(second).id
    assert (names(library), len(reads)) == (["report.pdf"], 1)
    library.add(write_report(first, FELL))
    assert [best_passage(library, f"{folder}/report.pdf") for folder in "ab"] == [FELL, ROSE]


def test_removing_one_name_keeps_the_same_content_under_another(library, reopen, root, tmp_path):
    for name in ("a.pdf", "b.pdf"):
        library.add(write_report(tmp_path / name, ROSE))
    library.remove("a.pdf")
    assert best_passage(reopen(), "b.pdf") == ROSE
    library.remove("b.pdf")
    assert [path.name for path in files_in(root)] == ["format.json"]


def test_an_upload_replaces_an_upload_but_never_a_file(library, tmp_path):
    path = write_report(tmp_path / "report.pdf", STAFF)
    own = library.add(path)
    library.add(write_report(tmp_path / "tmp1", ROSE), name="report.pdf")
    upload = library.add(write_report(tmp_path / "tmp2", FELL), name=str(path))
    assert {entry.id for entry in library.entries()} == {own.id, upload.id}
    assert best_passage(library, "(uploaded)/report.pdf") == FELL


@pytest.mark.parametrize(
    "typed", ["Annual Report.pdf", "annual report.PDF", "annual report", " ./Annual Report.pdf"]
)
def test_a_name_is_found_as_people_type_it(library, typed):
    assert library.add_document(document_of(ROSE), "Annual Report.pdf") == library.resolve(typed)


def test_a_misspelt_name_suggests_the_nearest(library):
    library.add_document(document_of(ROSE), "budget.pdf")
    with pytest.raises(InputError, match=r"Did you mean 'budget\.pdf'"):
        library.resolve("budgte.pdf")


@pytest.mark.parametrize("content", [None, b"", b"%PDF-1.7 cut short"])
def test_a_bad_file_gives_one_line_and_leaves_the_earlier_version(library, root, tmp_path, content):
    path = write_report(tmp_path / "report.pdf", ROSE)
    library.add(path)
    before = files_in(root)
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(DocumentError, match=r"report\.pdf") as raised:
        library.add(path)
    assert "\n" not in str(raised.value)
    assert files_in(root) == before


def test_a_file_that_changes_while_it_is_read_is_refused(library, root, tmp_path):
    path = write_report(tmp_path / "report.pdf", ROSE)
    with pytest.raises(DocumentError, match="changed while"):
        library.add(path, progress=lambda stage, *_: stage == "embedding" and write_report(path, FELL))
    assert [path.name for path in files_in(root)] == ["format.json"]


def test_a_newer_reader_reads_the_stored_original_once_and_keeps_the_vectors(
    library, reopen, root, tmp_path, monkeypatch, reads, embedded
):
    path = write_report(tmp_path / "report.pdf", ROSE)
    library.add(path)
    path.unlink()
    monkeypatch.setattr(reading, "READER_VERSION", reading.READER_VERSION + 1)
    assert [best_passage(reopen(), "report.pdf") for _ in range(2)] == [ROSE, ROSE]
    assert (len(reads), len(embedded)) == (2, 1)


def test_a_newer_index_is_built_from_the_stored_document(library, reopen, root, tmp_path, monkeypatch, reads):
    library.add(write_report(tmp_path / "report.pdf", ROSE))
    monkeypatch.setattr(layers, "INDEX_VERSION", 999)
    assert best_passage(reopen(), "report.pdf") == ROSE
    assert len(reads) == len(list(root.glob("contents/*/*.999.npz"))) == 1


def test_what_a_vision_model_read_is_kept_when_none_is_named(library, reopen, tmp_path, reads):
    library.add(write_report(tmp_path / "report.pdf", ROSE))
    for vision, expected in [("first", 2), (None, 2), ("first", 2), ("second", 3)]:
        best_passage(reopen(vision and SimpleNamespace(name=vision)), "report.pdf")
        assert len(reads) == expected


@pytest.mark.parametrize("layer", ["*.document", "*.npz"])
def test_a_damaged_layer_is_rebuilt_from_the_one_below(library, reopen, root, tmp_path, layer):
    library.add(write_report(tmp_path / "report.pdf", ROSE))
    (path,) = root.glob(f"contents/*/{layer}")
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[: size // 2])
    assert best_passage(reopen(), "report.pdf") == ROSE
    assert path.stat().st_size == size


def test_ingesting_again_restores_lost_layers(library, reopen, root, tmp_path):
    path = write_report(tmp_path / "report.pdf", ROSE)
    library.add(path)
    shutil.rmtree(root / "contents")
    with pytest.raises(LibraryError, match="Ingest the file again"):
        best_passage(reopen(), "report.pdf")
    reopen().add(path)
    assert best_passage(reopen(), "report.pdf") == ROSE


def test_a_library_written_by_the_first_release_opens(reopen, root, tmp_path):
    shutil.copytree(Path(__file__).parent / "released" / "format-1", root)
    library = reopen()
    assert library.route("What were exports?") == [library.resolve("report.pdf")]
    assert best_passage(library, "report.pdf") == ROSE
    library.add(write_report(tmp_path / "later.pdf", FELL))
    assert names(reopen()) == ["later.pdf", "report.pdf"]


def test_a_library_without_facts_gains_them_and_reads_them_back(reopen, root, monkeypatch):
    shutil.copytree(Path(__file__).parent / "released" / "format-1", root)
    id = reopen().resolve("report.pdf").id
    made = reopen().load(id).facts
    assert made.lines and len(list(root.glob("contents/*/*.facts"))) == 1
    monkeypatch.setattr("clairfin.facts.making.facts_of", None)
    assert reopen().load(id).facts == made


def test_a_newer_format_is_refused_and_left_alone(library, reopen, root, tmp_path):
    library.add_document(document_of(ROSE), "report.pdf")
    (root / "format.json").write_text('{"format": 99}')
    before, path = files_in(root), write_report(tmp_path / "new.pdf", FELL)
    for action in (reopen().entries, lambda: reopen().add(path)):
        with pytest.raises(LibraryError, match=r"format 99.*Upgrade"):
            action()
    assert files_in(root) == before


def test_a_file_in_place_of_the_folder_gives_one_line(library, root):
    root.write_text("notes")
    with pytest.raises(LibraryError, match="cannot be used"):
        library.entries()


def test_threads_that_bring_one_file_read_it_once(library, tmp_path, reads):
    path = write_report(tmp_path / "report.pdf", ROSE)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(library.add, [path] * 4))) == len(reads) == 1


def test_a_folder_gives_its_reports_without_side_files_or_the_library(library, tmp_path):
    wanted = [write_report(tmp_path / name, ROSE) for name in ("a.PDF", "sub/b.pdf")]
    for name in ("._a.pdf", "~$b.docx", "__MACOSX/a.pdf", ".git/c.pdf", "photo.raw"):
        write_report(tmp_path / name, ROSE)
    library.add(wanted[0])
    assert files_under(tmp_path) == wanted


def test_the_cache_drops_the_least_recently_used_past_its_weight():
    cache = Cache(6, len)
    for key in ("aa", "bb", "cc", "aa", "dd"):
        cache.get(key, key.upper)
    assert [cache.held(key) for key in ("aa", "bb", "cc", "dd")] == ["AA", None, "CC", "DD"]


def test_a_users_files_in_the_librarys_folder_are_left_alone(library, root, tmp_path):
    entry = library.add(write_report(tmp_path / "report.pdf", ROSE))
    own = ["entries/journal.json", f"contents/{entry.sha256}-pdf/notes.txt", f"contents/{'a' * 64}-v2/x.pdf"]
    for name in own:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("[]")
    library.add(tmp_path / "report.pdf", replace=True)
    assert library.remove("report.pdf").id == entry.id
    assert set(files_in(root)) == {root / name for name in ("format.json", *own)}


def test_a_users_file_called_lock_is_not_emptied(library, root):
    root.mkdir()
    (root / "lock").write_text("1234")
    with pytest.raises(LibraryError, match="Name another folder"):
        library.add_document(document_of(ROSE), "report.pdf")
    assert (root / "lock").read_text() == "1234"


def test_a_read_only_library_of_an_earlier_release_is_read_in_memory(reopen, root, monkeypatch):
    shutil.copytree(Path(__file__).parent / "released" / "format-1", root)
    before = files_in(root)
    make_read_only(root, monkeypatch)
    assert best_passage(reopen(), "report.pdf") == ROSE
    assert files_in(root) == before
