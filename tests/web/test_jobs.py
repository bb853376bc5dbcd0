"""Jobs and conversations as they are kept, without the page."""

import json

import pytest

from clairfin.documents.pdf.page_contents import stumble
from clairfin.exports.views import for_the_page
from clairfin.web.folders import new_key
from tests.support.shelving import make_read_only
from tests.support.workbench import ask, finished, settled

EXPORTS = "What were total exports in FY25?"


def test_a_conversation_of_the_first_release_opens_whole_and_goes_on(connect, first_release):
    client, path = connect(), f"conversations/{first_release}"
    turns = client.get(path).json()
    assert [(each["typed"], each["answer"]["short_answer"]) for each in turns] == [
        (EXPORTS, "USD 11,612 million"),
        ("And in FY24?", "USD 10,530 million"),
        ("What were zinc exports in FY25?", ""),
        ("By what percentage did total exports grow in FY25?", "10.28%"),
        ("Why did inflation fall?", "owing to a good rice harvest and lower import duties on cooking oil"),
        ("What were workers' remittances in FY25?", "USD 2,341 million (your choice)"),
    ]
    assert turns[2]["answer"]["claims"][0]["nearest"]
    assert not any(each["outdated"] for each in turns)
    assert all(client.get(f"{path}/{each['id']}/audit").is_success for each in turns)
    undone = client.post(f"{path}/{turns[-1]['id']}/choice", json={"claim": "c1", "evidence": None}).json()
    assert undone["answer"]["short_answer"] == "USD 2,314 million"
    followed = ask(client, "And in FY24?", conversation=first_release)
    assert followed["answer"]["short_answer"] == "USD 2,046 million"


def test_files_that_cannot_be_read_are_named_and_left(connect, library, first_release):
    first, second, *_ = sorted((library / "conversations" / first_release).iterdir())
    first.write_text(json.dumps(json.loads(first.read_text("utf-8")) | {"answer": 1}))
    second.write_text("{")
    (job := library / "jobs" / new_key()).mkdir(parents=True)
    (job / "job.json").write_text("")
    client = connect()
    titles = [each["title"] for each in client.get("history").json()["listed"]]
    assert sorted(titles) == ["Unreadable work", EXPORTS]
    turns = client.get(f"conversations/{first_release}").json()
    assert [each["state"] for each in turns] == ["unreadable"] * 2 + ["done"] * 4
    assert second.name in turns[1]["error"]
    assert ask(client, EXPORTS, conversation=first_release)["state"] == "done"
    assert second.read_text() == "{"


def test_a_job_runs_for_as_long_as_some_server_holds_it(connect, library, hold):
    hold.words, client = "exports", connect()
    path = f"jobs/{client.post('grid', json={'questions': [EXPORTS]}).json()['id']}"
    other = connect()
    assert other.get(path).json()["state"] == "running"
    assert "running already" in other.post(f"{path}/resume").json()["error"]
    assert "Another server" in other.post(f"{path}/stop").json()["error"]

    # What a killed server leaves: a job that says it is running, and no lock.
    running = (library / path / "job.json").read_bytes()
    client.post(f"{path}/stop")
    (library / path / "job.json").write_bytes(running)
    assert other.get(path).json()["state"] == "interrupted"
    hold.words = None
    (row,) = finished(other, other.post(f"{path}/resume"))["result"]["rows"]
    assert row["cells"][0]["text"] == "USD 11,612 million"


def test_a_job_is_never_finished_on_another_version_of_its_report(connect, hold):
    client = connect()
    client.post("documents?name=a.csv", content=b"Item,2024\nRevenue,1\n")
    hold.words = "Revenue"
    started = client.post("grid", json={"questions": ["Revenue"], "documents": ["a.csv"]})
    path = f"jobs/{started.json()['id']}"
    client.post(f"{path}/stop")
    client.post("documents?name=a.csv", content=b"Item,2024\nRevenue,2\n")
    hold.words = None
    assert "a.csv was replaced" in finished(client, client.post(f"{path}/resume"))["error"]
    assert finished(client, client.post(f"{path}/again"))["result"]["rows"][0]["cells"][0]["text"] == "2"


def test_a_deleted_conversation_takes_its_running_question_with_it(connect, library, hold):
    hold.words, client = "exports", connect()
    turn = client.post("ask", json={"question": EXPORTS}).json()
    client.delete(f"conversations/{turn['conversation']}")
    assert client.get("history").json()["listed"] == list((library / "jobs").iterdir()) == []


def test_a_read_only_library_keeps_jobs_in_memory_and_says_so(connect, library, monkeypatch):
    make_read_only(library, monkeypatch)
    client = connect()
    grid = finished(client, client.post("grid", json={"questions": [EXPORTS]}))
    client.post(f"grids/{grid['id']}/review", json={"row": 0, "column": 0, "action": "accept"})
    assert "Accepted" in client.get(f"jobs/{grid['id']}/files/csv").text
    checked = finished(
        client, client.post("verify?name=a.md", content=b"Total exports were USD 11.6 billion in FY25.")
    )
    assert checked["result"]["statements"][0]["status"] == "supported"
    assert "Read-only" in grid["unsaved"]
    assert "Read-only" in client.post("uploads?name=a.txt").json()["error"]
    assert not (library / "jobs").exists()


def test_an_upload_replaces_only_the_version_that_was_agreed_to(connect):
    client = connect()

    def put(revenue):
        return client.post("documents?name=a.txt", content=f"Revenue was {revenue}.".encode()).json()["id"]

    def replacing(id):
        client.post(f"uploads/{job}/replace", json={"replaces": id})
        return settled(client, f"jobs/{job}").get("progress", {}).get("rival")

    first, job = put(1), client.post("uploads?name=a.txt").json()["id"]
    sent = client.post(f"uploads/{job}/file", content=b"Revenue was 3.")
    assert finished(client, sent)["progress"] == {"rival": first}
    second = put(2)
    assert replacing(first) == second
    assert replacing(second) is None
    assert client.get("uploads").json() == []
    assert client.get("documents").json()["documents"][0]["id"] not in (first, second)


@pytest.mark.parametrize(
    ("path", "wanted", "cause"),
    [
        ("changes", {"old": "sample-report.pdf", "new": "sample-report"}, "same report"),
        ("statements", {"documents": []}, "No report is ticked"),
        ("brief", {"documents": ["sample-report.pdf"], "template": "# Only a heading"}, "asks for nothing"),
        ("ask", {"question": "Exports?", "conversation": "x"}, "“conversation” is not valid. Correct it."),
    ],
)
def test_bad_input_starts_no_job(connect, path, wanted, cause):
    client = connect()
    assert cause in client.post(path, json=wanted).json()["error"]
    assert client.get("history").json()["listed"] == []


def test_a_template_is_text_and_never_a_path(connect, tmp_path):
    (template := tmp_path / "template.md").write_text("# Figures\n- Total exports")
    wanted = {"documents": ["sample-report.pdf"], "template": str(template), "name": str(template)}
    assert "has no headings" in connect().post("brief", json=wanted).json()["error"]


def test_the_page_is_not_told_a_python_error():
    told = for_the_page(stumble(KeyError("x (1). y")))
    assert told == "its layout is one that clairfin fails on. Please report it."
