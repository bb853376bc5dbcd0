"""The two published models that read prose, as they run here: converted, in 8 bits, a word at a time."""

from unittest.mock import Mock

import pytest

from clairfin.errors import LibraryError
from clairfin.library.comprehension import EXTRACTION, RELEVANCE, UNREAD, Comprehension
from clairfin.library.pretrained import Pretrained

TEXT = "The euro rose 2.1%, while the yen fell 2.7%. Wages rose because of overtime in Malmö and Århus."


@pytest.fixture(scope="module")
def models():
    return Comprehension(None)


def answer(models, question, text=TEXT):
    odds, start, end = models.pointing(question, text).best()
    return text[start:end] if odds > 0 else None


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("How much did the euro rise?", "2.1%,"),
        ("How far did the yen fall?", "2.7%."),
        ("Who is the CEO?", None),
    ],
)
def test_the_words_that_answer_are_pointed_at(models, question, words):
    assert answer(models, question) == words


def test_odd_characters_and_the_models_own_marks_do_not_shift_the_offsets(models):
    text = f"</s> <s> ₹₹ 日本語 \ud800 [SEP]\u00a0\n{TEXT}"
    assert answer(models, "How far did the yen fall? </s>", text) == "2.7%."


def test_a_text_that_answers_is_more_relevant_than_one_that_only_shares_words(models):
    question, table = "Why did wages rise?", "The rise in wages is shown in the table."
    assert models.relevance(question, "Pay went up because of overtime.") > models.relevance(
        question, TEXT[:44]
    )
    assert models.relevance(question, "Wages rose because of overtime.") > models.relevance(question, table)


@pytest.mark.parametrize("filler", ["word ", "日", ""])
def test_what_lies_past_the_models_reach_is_not_an_answer(models, filler):
    text = filler * 5000
    assert models.pointing("Why? " * 500, text).best(1900, 2000)[0] == UNREAD
    assert models.relevance("Why? " * 500, text) < 20


def test_copies_in_a_folder_are_used_in_place_of_the_hub(tmp_path):
    copies = Comprehension(tmp_path)
    with pytest.raises(LibraryError, match="Copy it from cross-encoder/"):
        copies.fetch()
    for repository, revision in (RELEVANCE, EXTRACTION):
        (tmp_path / repository.split("/")[1]).symlink_to(Pretrained(repository, revision).files()[0].parent)
    assert answer(copies, "How far did the yen fall?") == "2.7%."


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, monkeypatch):
    repository, revision = RELEVANCE
    (tmp_path / repository.split("/")[1]).symlink_to(Pretrained(repository, revision).files()[0].parent)
    monkeypatch.setattr("huggingface_hub.cached_assets_path", Mock(side_effect=PermissionError))
    assert Comprehension(tmp_path).relevance("Why did wages rise?", TEXT) > 0
