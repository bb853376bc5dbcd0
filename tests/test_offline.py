"""With no model named, nothing opens a connection. strace also sees native code and child processes."""

import os
import shutil
import subprocess
import sys

import docx
import pytest

from tests.support.listener import Listener

# Importing clairfin set these here. A user's shell has none of them, so the traced process gets none.
SWITCHES = ("DO_NOT_TRACK", "SCARF_", "UNSTRUCTURED_", "ORT_", "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_OFFLINE")
# Every connection is made to fail, so that a regression here reports to nobody.
STRACE = [
    *("strace", "--follow-forks", "--seccomp-bpf", "--string-limit=1000"),
    *("--trace=connect,sendto,sendmsg,sendmmsg,execve", "--inject=connect:error=ENETUNREACH"),
]
PROSE = "The board met six times during the year. Its members approved the plan to build a second mill."
SESSION = """
import sys
from clairfin.cli import app

def clairfin(*arguments):
    assert not app(arguments, standalone_mode=False)

clairfin("ingest", sys.argv[1], "minutes.html", "minutes.docx")
clairfin("ask", "What were copper exports in FY24?", "sample-report.pdf", "--report", "audit.html")
clairfin("ask", "Why did currency printing costs rise?", "sample-report.pdf")
clairfin("verify", "draft.md", "sample-report.pdf", "--strict")
clairfin("list")
"""

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="It needs strace.")


def traced(folder, script, *arguments):
    """What the script printed, and the system calls of all its processes."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(SWITCHES)}
    done = subprocess.run(
        [*STRACE, "--output=calls", sys.executable, "-c", script, *arguments],
        cwd=folder,
        env=environment | {"CLAIRFIN_LIBRARY": str(folder / "library")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout, (folder / "calls").read_text().splitlines()


def to_the_network(calls):
    return [call for call in calls if "sa_family=AF_INET" in call]


@pytest.mark.usefixtures("sample_library")  # Making it downloads the models.
def test_ingesting_asking_and_verifying_open_no_connection(tmp_path, sample):
    (tmp_path / "minutes.html").write_text(f"<h1>Minutes</h1><p>{PROSE}</p>")
    word = docx.Document()
    word.add_paragraph(PROSE)
    word.save(tmp_path / "minutes.docx")
    (tmp_path / "draft.md").write_text("The unemployment rate was 6.4% in FY23.")

    printed, calls = traced(tmp_path, SESSION, sample)

    assert to_the_network(calls) == []
    assert any("clairfin.documents.workers" in call for call in calls), "No reader's child was traced."
    for expected in ("minutes.html", "minutes.docx", "USD 2,455 million", "6.4%", "The report says"):
        assert expected in printed


def test_a_childs_connection_would_be_seen_and_stopped(tmp_path):
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    with Listener() as listener:
        child = f"import http.client as h; h.HTTPConnection(*{listener.server_address}).request('GET', '/')"
        _, calls = traced(tmp_path, parent, child)
    (attempt,) = to_the_network(calls)
    assert f"htons({listener.server_port})" in attempt
    assert listener.requests == []
