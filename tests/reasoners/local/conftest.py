import pytest

import clairfin


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Asks questions of reports written in Markdown, given as their file names and texts."""
    folder = tmp_path_factory.mktemp("reports")

    def ask(question, settings=None, **texts):
        files = [folder / f"{name}.md" for name in texts]
        for file, text in zip(files, texts.values(), strict=True):
            file.write_text(text, "utf-8")
        return clairfin.ask(question, files, library=folder / "library", **settings or {})

    return ask


@pytest.fixture(scope="module")
def likeliest(reports):
    """The short answer with no ceiling on doubt. With the usual one, it must be that or an abstention."""

    def ask(question, **texts):
        answer = reports(question, {"max_risk": 1, "entailment_threshold": 0}, **texts).short_answer
        assert reports(question, **texts).short_answer in (answer, "")
        return answer

    return ask
