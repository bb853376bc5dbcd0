import json
import tempfile

import pytest
from filelock import FileLock

from clairfin.library import Library
from clairfin.settings import load_settings
from tests.support.shelving import make_read_only
from tests.support.workbench import ask

STREAM = {"Accept": "application/x-ndjson"}
GROWTH = "By what percentage did total exports grow in FY25?"
REMITTANCES = "What were workers' remittances in FY25?"


def choose(client, exchange, evidence, **fields):
    path = f"conversations/{exchange['conversation']}/{exchange['id']}/choice"
    return client.post(path, json={"claim": "c1", "evidence": evidence, **fields})


def test_an_answer_links_each_figure_to_its_citation(connect):
    (claim,) = ask(connect(), GROWTH)["answer"]["claims"]
    assert claim["workings"][0]["arithmetic"] == "(11612 / 10530 - 1) * 100"
    quotes = {citation["id"]: citation["quote"] for citation in claim["citations"]}
    links = {piece["text"]: quotes[piece["citation"]] for piece in claim["pieces"] if "citation" in piece}
    assert links == {"USD 10,530 million": "10,530", "USD 11,612 million": "11,612"}
    assert "".join(piece["text"] for piece in claim["pieces"]) == claim["statement"]


def test_follow_ups_and_earlier_answers_outlast_the_server(connect):
    first = ask(connect(), "What were total exports in FY25?")
    ask(connect(), "And in FY24?", conversation=first["conversation"])
    client, path = connect(), f"conversations/{first['conversation']}"
    assert [each["title"] for each in client.get("history").json()["listed"]] == [first["typed"]]
    answers = [each["answer"]["short_answer"] for each in client.get(path).json()]
    assert answers == ["USD 11,612 million", "USD 10,530 million"]
    client.delete(path)
    assert client.get("history").json()["listed"] == []


def test_a_chosen_figure_is_recomputed_marked_kept_and_undone(connect):
    client = connect()
    exchange = ask(client, "By how much did workers' remittances change from FY24 to FY25?")
    (claim,) = exchange["answer"]["claims"]
    prose = next(each for each in claim["conflicts"] + claim["nearest"] if "2,341" in each["quote"])

    chosen = choose(client, exchange, prose["id"]).json()["answer"]
    assert chosen["short_answer"].startswith("USD 295 million")
    assert chosen["short_answer"].endswith("(your choice)")
    assert chosen["claims"][0]["formula"].startswith("2341 - 2046")
    assert client.get(f"conversations/{exchange['conversation']}").json()[0]["answer"] == chosen
    audit = client.get(f"conversations/{exchange['conversation']}/{exchange['id']}/audit")
    assert "chosen by the user and was not audited" in audit.text
    assert choose(client, exchange, None).json()["answer"] == exchange["answer"]


def test_what_came_nearest_can_settle_an_abstention(connect):
    client = connect()
    exchange = ask(client, "What were zinc exports in FY25?")
    nearest = exchange["answer"]["claims"][0]["nearest"][0]
    chosen = choose(client, exchange, nearest["id"]).json()["answer"]
    assert (exchange["answer"]["abstained"], chosen["abstained"]) == (True, False)
    assert chosen["short_answer"] == f"{nearest['figure']} (your choice)"


def test_a_choice_takes_no_figure_and_no_evidence_that_was_not_offered(connect):
    client = connect()
    exchange = ask(client, REMITTANCES)
    offered = exchange["answer"]["claims"][0]["conflicts"][0]["id"]
    elsewhere = ask(client, GROWTH)["answer"]["claims"][0]["citations"][0]["id"]
    assert choose(client, exchange, offered, value=9999).status_code == 400
    assert choose(client, exchange, elsewhere).status_code == 400
    assert client.get(f"conversations/{exchange['conversation']}").json() == [exchange]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"", "a.pdf is empty"),
        ("a.exe", b"MZ", "a.exe is not in a format"),
        ("a.pdf", b"?", "a.pdf"),
    ],
)
def test_a_bad_upload_is_named_in_one_line(connect, name, content, cause):
    client = connect()
    for headers in ({}, STREAM):
        response = client.post("documents", params={"name": name}, content=content, headers=headers)
        assert cause in json.loads(response.text.splitlines()[-1])["error"]
    assert len(client.get("documents").json()["documents"]) == 1


def test_an_answer_still_shows_after_its_report_is_removed(connect):
    client = connect()
    exchange = ask(client, REMITTANCES)
    document = exchange["answer"]["sources"][0]["id"]
    assert client.get(f"documents/{document}/pages/99").status_code == 400
    client.delete(f"documents/{document}")
    assert client.get(f"documents/{document}/pages/5").status_code == 404
    audit = client.get(f"conversations/{exchange['conversation']}/{exchange['id']}/audit").text
    assert "USD 2,314 million" in audit
    assert "The page could not be drawn" in audit


def test_a_read_only_library_answers_and_says_what_is_not_saved(connect, library, monkeypatch):
    make_read_only(library, monkeypatch)
    client = connect()
    first = ask(client, "What were total exports in FY25?")
    second = ask(client, "And in FY24?", conversation=first["conversation"])
    assert second["answer"]["short_answer"] == "USD 10,530 million"
    assert "Read-only" in second["unsaved"]
    assert client.get(f"conversations/{first['conversation']}/{second['id']}/audit").status_code == 200
    assert len(client.get("history").json()["listed"]) == 1
    assert "Read-only" in client.post("documents?name=a.txt", content=b"Sales rose.").json()["error"]


def test_a_killed_servers_upload_is_deleted_and_a_live_one_is_not(connect, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    killed, live = tmp_path / "clairfin-upload-a", tmp_path / "clairfin-upload-b"
    for folder in (killed, live):
        folder.mkdir()
        (folder / "upload.pdf").write_bytes(b"%PDF")
    with FileLock(live / "lock"):
        connect().get("documents")
    assert (killed.exists(), live.exists()) == (False, True)


def test_a_running_server_follows_a_changed_report_and_a_changed_formula(
    connect, library, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLAIRFIN_VOCABULARY", str(tmp_path))
    report, client = tmp_path / "acme.csv", connect()
    report.write_text("Item,2024\nRevenue,1\n")
    Library(load_settings(library=library)).add(report)
    for revenue, sign, expected in ((500, "-", "USD 180 million"), (600, "+", "USD 920 million")):
        report.write_text(f"In USD million\nItem,2023,2024\nRevenue,410,{revenue}\nCosts,300,320\n")
        formula = f'[[formula]]\nnames = ["cushion"]\ndefinitions = ["revenue {sign} costs"]'
        (tmp_path / "formulas.toml").write_text(formula)
        ticked = client.get("documents").json()["documents"][0]["id"]
        exchange = ask(client, "What was the cushion in 2024?", documents=[ticked])
        assert exchange["answer"]["short_answer"] == expected
