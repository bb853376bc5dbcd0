import asyncio
import socket
import tempfile

import httpx
import pytest

from clairfin.web.app import create_app
from clairfin.web.workspace import Workspace

KEY = "0" * 24
ROUTES = [
    *(("GET", "documents"), ("POST", "documents?name=a.txt"), ("DELETE", "documents/sample-report.pdf")),
    *(("GET", "documents/sample-report.pdf/pages/1"), ("POST", "ask"), ("POST", "grid")),
    *(("POST", "questions?name=a.txt"), ("POST", "verify?name=a.txt"), ("GET", "history")),
    *(("GET", f"conversations/{KEY}/{KEY}/audit"), ("POST", f"conversations/{KEY}/{KEY}/choice")),
    *(("POST", "uploads?name=a.txt"), ("POST", f"jobs/{KEY}/stop"), ("GET", f"jobs/{KEY}/files/xlsx")),
]
NOTE = b"Revenue was USD 5 million in 2024."


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8000"},
        {"Host": "rebound.example:8000", "Origin": "http://rebound.example:8000"},
        {"Host": "localhost.rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_change_the_library(connect, headers):
    client = connect()
    assert {client.request(method, path, headers=headers).status_code for method, path in ROUTES} == {403}
    assert len(client.get("documents").json()["documents"]) == 1


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:9", "[::1]:8000"])
def test_the_page_itself_is_let_in_under_any_loopback_name(connect, host):
    assert connect().get("documents", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_without_a_token_another_machine_is_refused_whatever_host_it_names(connect):
    assert connect(peer="192.0.2.7").get("documents").status_code == 403


def test_with_a_token_every_route_with_data_needs_it(connect, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_TOKEN", "s3cret")
    client = connect(peer="192.0.2.7")
    for header in ("", "Bearer ", "Bearer s3cre", "Basic s3cret", "s3cret"):
        refusals = {client.request(*route, headers={"Authorization": header}).status_code for route in ROUTES}
        assert refusals == {401}
    allowed = client.get("documents", headers={"Authorization": "Bearer s3cret", "Host": "reports.example"})
    assert allowed.json()["documents"][0]["name"] == "sample-report.pdf"
    page = client.get("http://localhost:8000/")
    assert "<title>clairfin</title>" in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_serve_refuses_to_listen_beyond_loopback_without_a_token(cli):
    outcome = cli("serve", "--host", "0.0.0.0")
    assert (outcome.code, "CLAIRFIN_TOKEN" in outcome.err) == (2, True)


def test_serve_names_a_port_that_is_taken(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", "--port", taken.getsockname()[1])
    assert (outcome.code, "Choose another --port" in outcome.err) == (2, True)


def test_an_upload_of_undeclared_length_is_cut_off_at_the_limit(library, monkeypatch, tmp_path):
    monkeypatch.setenv("CLAIRFIN_UPLOAD_MEGABYTES", "1")
    (staging := tmp_path / "staging").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(staging))
    sent = []

    async def chunks():
        for number in range(100):
            sent.append(number)
            yield b"x" * 400_000

    async def upload():
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(create_app(Workspace(library=library)))
        ) as client:
            return await client.post("http://localhost/workbench/api/documents?name=a.txt", content=chunks())

    response = asyncio.run(upload())
    assert (response.status_code, len(sent)) == (413, 3)
    assert "limit of 1 MB" in response.json()["error"]
    assert list(staging.iterdir()) == []


def test_an_upload_cannot_choose_its_path(connect, tmp_path):
    client = connect()
    for name in ("../../note.txt", str(tmp_path / "note.txt"), "..\\..\\note.txt"):
        assert client.post("documents", params={"name": name}, content=NOTE).json()["name"] == "note.txt"
    assert list(tmp_path.rglob("note.txt")) == []


def test_a_caller_names_library_entries_and_never_files(connect, tmp_path):
    (private := tmp_path / "private.txt").write_bytes(NOTE)
    client = connect()
    assert client.post("ask", json={"question": "Revenue?", "documents": [str(private)]}).status_code == 404
    assert client.post("ask", json={"question": "Revenue?", "conversation": "../entries"}).status_code == 400
    assert client.get("http://localhost:8000/workbench/static/..%2Fapp.py").status_code == 404
