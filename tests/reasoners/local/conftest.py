import pytest

import clairfin


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Asks questions of reports written in Markdown, given as their file names and texts."""
    folder = tmp_path_factory.mktemp("reports")

    def ask(question, **texts):
        files = [folder / f"{name}.md" for name in texts]
        for file, text in zip(files, texts.values(), strict=True):
            file.write_text(text, "utf-8")
        return clairfin.ask(question, files, library=folder / "library")

    return ask
