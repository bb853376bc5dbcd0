import io

import openpyxl
import pytest

from tests.support.workbench import finished


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def grid(client):
    wanted = {"questions": ["What were total exports?"], "documents": ["sample-report.pdf", "gone.pdf"]}
    return finished(client, client.post("grid", json=wanted))


def rule(client, grid, action, **given):
    return client.post(f"grids/{grid['id']}/review", json={"row": 0, "column": 0, "action": action, **given})


def workbook(client, grid):
    return openpyxl.load_workbook(io.BytesIO(client.get(f"jobs/{grid['id']}/files/xlsx").content))


def test_a_report_that_is_gone_is_left_out_and_counted(grid):
    assert (grid["result"]["columns"], grid["inputs"]["removed"]) == (["sample-report.pdf"], 1)


@pytest.mark.parametrize(
    ("typed", "stored", "kind"), [("USD 11,600 million", 11600, "n"), ("=1+1", "=1+1", "s")]
)
def test_a_typed_value_is_the_reviewers_and_has_no_source(client, grid, typed, stored, kind):
    assert rule(client, grid, "type", text=typed).json()["cells"][0]["risk"] is None
    rule(client, grid, "accept")
    book = workbook(client, grid)
    value, note = book["Grid"]["B2"], book["Grid"]["C2"]
    assert (value.value, value.data_type, value.hyperlink, book["Sources"].max_row) == (stored, kind, None, 1)
    assert note.value == "Typed by the reviewer, not from the report"


def test_a_cell_can_be_cleared_brought_back_and_accepted(client, grid):
    assert rule(client, grid, "type", text=" ").json()["cells"][0]["text"] == ""
    assert rule(client, grid, "undo").json() == grid["result"]["rows"][0]
    rule(client, grid, "accept")
    sheet = workbook(client, grid)["Grid"]
    assert sheet["B2"].value.startswith("=Sources!")
    assert sheet["C2"].value.startswith("Accepted by the reviewer\n")


def test_a_ruling_on_what_is_not_there_is_refused(client, grid):
    refusals = {
        "no such cell": rule(client, grid, "accept", row=-1),
        "not one of this claim's": rule(client, grid, "pick", claim="c1", evidence="t0"),
        "no longer has this grid": rule(client, {"id": "0" * 24}, "accept"),
    }
    assert all(
        reply.status_code == 400 and cause in reply.json()["error"] for cause, reply in refusals.items()
    )
