import pytest

from clairfin.api.briefing.template import SHIPPED, Prompt, read_template
from clairfin.errors import InputError

CLEAN = """## Figures
- Revenue | Sales
- Total debt (if any)
- Chart: Revenue
## Drivers
- Why did sales rise?
"""
SECTIONS = [
    (
        "Figures",
        [
            Prompt("figure", ("Revenue", "Sales")),
            Prompt("figure", ("Total debt",), optional=True),
            Prompt("chart", ("Revenue",)),
        ],
    ),
    ("Drivers", [Prompt("question", ("Why did sales rise?",))]),
]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("- ", "•\t").encode("cp1252"),
        CLEAN.replace("- ", "1. ").replace("Total debt", "**Total debt**").encode(),
        CLEAN.replace("- ", "").replace("## Figures", "Figures:").replace("## Drivers", "Drivers:").encode(),
        CLEAN.replace("## Figures", "> A remark\n\nFigures\n=======").replace(" sales", "\n  sales").encode(),
    ],
    ids=["clean", "notepad", "utf-16", "pasted", "numbered", "colons", "underlined and wrapped"],
)
def test_a_template_reads_the_same_however_it_is_saved(saved, tmp_path):
    (path := tmp_path / "mine.txt").write_bytes(saved)
    assert read_template(path).sections == SECTIONS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mine.docx", CLEAN, "is not plain text"),
        ("mine.md", "# Figures\n", "asks for nothing"),
        ("mine.md", "Figures\nRevenue\n", "has no headings"),
        ("mine.md", CLEAN * 20, "is too long"),
    ],
)
def test_a_file_that_is_no_template_is_refused(name, text, message, tmp_path):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_template(path)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_template_can_be_printed_to_edit(name, cli, tmp_path):
    (path := tmp_path / "mine.md").write_text(cli("brief", "--show-template", name).out)
    assert read_template(path).sections == read_template(name).sections
    assert [heading for heading, _ in read_template(path).sections][-2:] == ["Drivers", "Outlook"]
