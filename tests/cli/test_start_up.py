"""A command in a new process loads only what it needs."""

import subprocess
import sys

import pytest

LISTING = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import clairfin.__main__"
NOT_FOR_A_STORED_REPORT = {
    *("qdrant_client", "openai", "langchain_openai", "langchain_community", "fastapi", "jinja2", "rich"),
    *("pypdfium2", "unstructured", "bs4", "lxml", "docx", "openpyxl", "xlsxwriter", "PIL", "bm25s", "onnx"),
    *("huggingface_hub.file_download", "filelock", "langgraph_sdk.client"),
    *(f"clairfin.{name}" for name in ("web", "verifying", "reasoners.chat", "facts.making", "documents.pdf")),
}


def run(*arguments):
    """What the command printed, and the modules that it loaded."""
    done = subprocess.run([sys.executable, "-c", LISTING, *arguments], capture_output=True, check=True)
    printed, _, modules = done.stdout.decode().rstrip().rpartition("\n")
    return printed, set(modules.split())


def test_a_question_on_a_stored_report_loads_no_reader_server_or_chat_model(sample_library):
    printed, loaded = run("ask", "What were copper exports in FY24?", "--library", sample_library)
    assert printed.startswith("USD 2,455 million")
    assert loaded & NOT_FOR_A_STORED_REPORT == set()


def test_the_list_loads_no_graph_or_model(sample_library):
    printed, loaded = run("list", "--library", sample_library)
    assert "sample-report.pdf" in printed
    assert loaded & {*NOT_FOR_A_STORED_REPORT, "langchain_core", "onnxruntime", "tokenizers"} == set()


def test_a_deferred_package_is_whole_when_it_is_used():
    program = (
        "from clairfin.cli.start_up import hasten; hasten(); import langgraph.graph, langsmith.types;"
        "from langgraph_sdk import get_client;"
        "print(get_client.__name__, langsmith.types.Run.__name__, hasattr(langsmith.types, 'nothing'))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program])
    assert printed.split() == [
        b"get_client",
        b"Run",
        b"False",
    ]


@pytest.mark.parametrize("command", [[], ["ask"]])
def test_help_loads_only_the_command_line(command):
    printed, loaded = run(*command, "--help")
    assert "Usage" in printed
    assert loaded & {"pydantic_settings", "numpy", "clairfin.library"} == set()
