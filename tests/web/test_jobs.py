"""Jobs and conversations as they are kept, without the page."""

import errno
import json
import time

import pytest

from clairfin.documents.pdf.page_contents import stumble
from clairfin.exports.views import for_the_page
from clairfin.library import Library
from clairfin.library.disk import disk_errors
from clairfin.web import jobs, upload_routes
from clairfin.web.folders import new_key
from tests.support.accounts import annual_report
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


def test_of_two_servers_that_take_one_name_together_the_later_asks(connect, hold, monkeypatch):
    def send(client, text):
        job = client.post("uploads?name=a.txt").json()["id"]
        return client.post(f"uploads/{job}/file", content=text)

    def alone(self, kind):
        hold.note("waiting")
        return waiting(self, kind)

    def until_begun(count):
        while len(hold.begun) < count:
            time.sleep(0.01)

    hold.words, one, other, waiting = "a.txt", connect(), connect(), jobs.Jobs.alone
    first = send(one, b"Revenue was 1.")
    until_begun(1)
    monkeypatch.setattr(jobs.Jobs, "alone", alone)
    second = send(other, b"Revenue was 2.")
    until_begun(2)
    hold.words = None
    finished(one, first)
    assert "One of this name was uploaded" in finished(other, second)["error"]


def test_an_upload_that_is_cancelled_as_it_arrives_leaves_nothing(connect, library, monkeypatch):
    async def cancelled_meanwhile(request, name):
        request.app.state.workspace.jobs.forget(job)
        return await receive(request, name)

    client, receive = connect(), upload_routes.receive
    monkeypatch.setattr(upload_routes, "receive", cancelled_meanwhile)
    job = client.post("uploads?name=a.txt").json()["id"]
    assert "no longer kept" in client.post(f"uploads/{job}/file", content=b"Revenue was 1.").json()["error"]
    assert list((library / "jobs").iterdir()) == []


def test_work_past_the_limit_is_refused_and_no_draft_is_left_behind(connect, library, hold, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_UNFINISHED", 1)
    hold.words, client, draft = "11.6", connect(), b"Total exports were USD 11.6 billion in FY25."
    running = client.post("verify?name=a.md", content=draft).json()["id"]
    assert "too much work" in client.post("verify?name=b.md", content=draft).json()["error"]
    client.delete(f"jobs/{running}")
    assert list((library / "jobs").iterdir()) == []


@pytest.mark.parametrize("kind", ["statements", "brief"])
def test_reports_of_two_issuers_are_corrected_in_the_page_and_not_by_a_command(connect, tmp_path, kind):
    client, names = connect(), ["a.md", "b.md"]
    for name, issuer in zip(names, ("Alder", "Birch"), strict=True):
        report = annual_report(tmp_path, 2024, 1200 + ord(name[0]), 1100)
        id = client.post(f"documents?name={name}", content=report.read_bytes()).json()["id"]
        client.post(f"documents/{id}/profile", json={"issuer": issuer})
    error = finished(client, client.post(kind, json={"documents": names}))["error"]
    assert error.endswith(": click the line under its report in the list.")


def test_a_remedy_on_the_command_line_is_said_to_be_the_servers(connect, library, monkeypatch):
    def remove(*_):
        with disk_errors(library):
            raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(Library, "remove", remove)
    assert "For whoever runs this server: Check the folder" in connect().delete("documents/a").json()["error"]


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
