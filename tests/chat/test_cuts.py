"""A server that cuts a request in silence is found out, and an honest one is not accused."""

import json

import pytest

from clairfin.errors import ModelSetupError
from clairfin.library.quoted_replies import FILE_NAME
from tests.support.analyst import honest
from tests.support.callers import BLANK, chat
from tests.support.endpoint import Response, counted, said

REMEDY = "OLLAMA_CONTEXT_LENGTH=32768"
CUTS = {"whole": lambda n: n, "one-less": lambda n: n - 1, "half": lambda n: n // 2 + 2}


def words(count):
    return "tin " * count


def tokens_in(messages):
    return sum(len(message["content"]) for message in messages) // 4


def ollama(context, cut="whole", reply=lambda call: BLANK, written=10, fingerprint="fp_ollama"):
    """Drops the oldest messages but the system's, and then cuts what is left."""

    def respond(call):
        system, *rest = call.messages
        while len(rest) > 1 and tokens_in([system, *rest]) > context:
            rest.pop(0)
        read = tokens_in([system, *rest])
        usage = counted(read if read <= context else CUTS[cut](context), written)
        return Response(said(reply(call), usage=usage).body | {"system_fingerprint": fingerprint})

    return respond


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize("fingerprint", ["fp_ollama", None])
@pytest.mark.parametrize("length", [4100, 12_000])
def test_a_reply_to_a_cut_request_is_neither_used_nor_cached(endpoint, tmp_path, cut, fingerprint, length):
    endpoint.respond = ollama(4096, cut, fingerprint=fingerprint)
    with pytest.raises(ModelSetupError, match=REMEDY):
        chat(library=tmp_path, cache=True)(words(length))
    assert not (tmp_path / FILE_NAME).exists()


@pytest.mark.parametrize(("context", "cut"), [(5123, "whole"), (6000, "half"), (512, "whole")])
def test_at_any_context(endpoint, context, cut):
    endpoint.respond = ollama(context, cut)
    with pytest.raises(ModelSetupError, match=REMEDY):
        chat()(words(context + 200))


def test_a_second_try_that_loses_the_request_is_cut(endpoint):
    endpoint.respond = ollama(4096, reply=lambda call: BLANK if len(call.messages) > 2 else words(3200))
    with pytest.raises(ModelSetupError, match=REMEDY):
        chat()(words(900))


def test_so_is_a_request_whose_reply_outgrew_the_context(endpoint):
    endpoint.respond = ollama(4096, written=1500)
    with pytest.raises(ModelSetupError, match=REMEDY):
        chat()(words(2500))


def test_a_question_ends_with_the_remedy(endpoint, ask):
    endpoint.respond = ollama(256, reply=lambda call: json.dumps(honest(call)))
    with pytest.raises(ModelSetupError, match=REMEDY):
        ask()


def test_ollama_with_room_is_checked_only_past_what_it_is_known_to_hold(endpoint):
    endpoint.respond = ollama(32_768)
    ask = chat()
    assert ask(words(9000)) == ask(words(5000)) == ask(words(50)) == []
    assert [call.body["max_tokens"] for call in endpoint.calls] == [4096, 16, 4096, 4096]


@pytest.mark.parametrize(
    "usage",
    [
        lambda call: None,
        lambda call: counted(0),
        lambda call: counted(1000),
        lambda call: counted(len(json.dumps(call.messages)) // 4 // 10 * 10 + 7),
    ],
    ids=["none", "zero", "always-the-same", "by-characters"],
)
def test_other_servers_cost_no_extra_call(endpoint, usage):
    endpoint.respond = lambda call: said(BLANK, usage=usage(call))
    ask = chat()
    assert ask(words(9000)) == ask(words(50)) == ask(words(9000)) == []
    assert len(endpoint.calls) == 3


@pytest.mark.parametrize("counts", [[4096, 4128], [3000, 40, 33]], ids=["by-chance", "uncached-only"])
def test_a_doubtful_count_from_an_honest_server_is_cleared(endpoint, counts):
    left = list(counts)
    endpoint.respond = lambda call: said(BLANK, usage=counted(left.pop(0)))
    ask = chat()
    assert all(ask(words(3000)) == [] for _ in counts[1:]) and not left
