"""Earlier results as the operands of a new Query: their difference, ratio, sum, average, or the highest."""

from collections.abc import Sequence
from dataclasses import replace

from clairfin.query import cues
from clairfin.query.fragments import Fragment
from clairfin.query.marks import in_time_order
from clairfin.query.model import Calculation, Expression, Form, Query, calculation, call, operands_in
from clairfin.query.topics import Topic, during, listed

_LISTS = ("each item", "each period", "extreme option", "extreme period", "extreme growth", "extreme change")
_JOINED = ("difference", "difference back", "gap", "sum", "average", "sum of items", "average of items")

Result = tuple[Topic, Expression]


def results_of(topic: Topic) -> list[Result]:
    """The figures that an answer gave or set against each other, each as a topic of its own."""
    query = topic.query
    if query is None or query.form == "words" or any(each.spread for each in query.operands()):
        return []
    first = query.results[0]
    if query.operation in (*_LISTS, "comparison"):
        parts = query.results[query.form == "verdict" :]
    elif isinstance(first, Calculation) and (query.operation in _JOINED or query.name == "the ratio"):
        parts = first.parts
    elif query.operation in ("direction", "movement"):
        return [(_alone(topic, query.results[-1]), query.results[-1])]
    else:
        return [(topic, query.results[-1])]
    if topic.parts:
        return list(zip(topic.parts, parts, strict=True))
    return [(_alone(topic, each), each) for each in parts]


def _alone(topic: Topic, result: Expression) -> Topic:
    operand = list(operands_in(result))[-1]
    words = topic.words if isinstance(result, Calculation) and topic.move != "other" else operand.words
    issuer = topic.issuer or (operand.hints if operand.documents else "")
    return topic.rebuilt(
        words=words, whens=(operand.when,) * bool(operand.when.period), move="", issuer=issuer
    )


def on_results(fragment: Fragment, last: Topic) -> Fragment:
    """After a comparison, "by how much?" is a difference. After a change, "the difference" is that change."""
    compared = last.move == "other" and len(results_of(last)) == 2
    asks_gap = fragment.move == "change" or (not fragment.move and fragment.kind == "percent")
    if compared and asks_gap and not (fragment.joins or fragment.words or fragment.whens or fragment.issuer):
        return replace(fragment, joins="difference", move="")
    in_time = last.previous or (last.move in ("change", "growth", "direction") and last.whens[1:])
    if fragment.joins == "difference" and in_time and last.move != "other" and not fragment.whens:
        return replace(fragment, joins="", move="change")
    return fragment


def wanted(fragment: Fragment) -> int | None:
    """How many results it takes. None is all of those that were asked for in a row."""
    if fragment.joins in ("difference", "rest", "ratio") or cues.cue("two|both").search(fragment.text):
        return 2
    if cues.cue("three").search(fragment.text):
        return 3
    return 2 if fragment.joins == "extreme" and not cues.SUPERLATIVES.search(fragment.text) else None


def joined(results: Sequence[Result], fragment: Fragment) -> Topic:
    # Exports, then those of gas and those of oil: only the last two are of one rank.
    whole = set(results[0][0].words.split())
    if results[2:] and all(whole < set(each.words.split()) for each, _ in results[1:]):
        results = results[1:]
    topics, parts = [each for each, _ in results], [each for _, each in results]
    in_time = len({(each.owned, each.move) for each in topics}) == 1
    whens = tuple(dict.fromkeys(when for each in topics for when in each.whens))
    shared = during(whens, bool(topics[0].move)) if len({each.whens for each in topics}) == 1 else ""
    names = [_called(each) + ("" if shared else during(each.whens, bool(each.move))) for each in topics]
    if fragment.joins == "extreme":
        # What fell most has the lowest change.
        least = bool(cues.LOWEST.search(fragment.text)) != (fragment.way == "fall")
        form: Form = "lowest" if least else "highest"
        query = Query(tuple(parts), "extreme period" if in_time else "extreme option", form)
        degree = form if parts[2:] else form.replace("est", "er")
        wording = f"Which was {degree}{shared}: {listed(names, 'or')}?"
    elif fragment.joins == "ratio":
        query = Query((calculation("{0} / {1}", *parts),), measure="ratio", name="the ratio")
        wording = f"What was the ratio of {names[0]} to {names[1]}{shared}?"
    elif fragment.joins == "rest":
        query = Query((calculation("{0} - {1}", *parts),), "difference", name="the rest")
        wording = f"What was {names[0]} less {names[1]}{shared}?"
    elif fragment.joins != "difference":
        operation = fragment.joins if in_time else f"{fragment.joins} of items"
        query = Query((call(fragment.joins, *parts),), operation, name=f"the {fragment.joins}")
        wording = f"What was the {fragment.joins} of {listed(names)}{shared}?"
    elif in_time and not topics[0].move and len(whens) == len(parts):
        old, new = (parts[whens.index(each)] for each in in_time_order(whens))
        query = Query((calculation("{1} - {0}", old, new),), "change", name="the change")
        move = "change"
        if fragment.kind == "percent":
            move = "growth"
            query = query.doing(move, call(move, old, new), name="the percentage change")
        return replace(topics[-1].rebuilt(whens=whens, move=move, previous=None), query=query)
    elif fragment.kind == "percent":
        query = Query((call("growth", *parts[::-1]),), "relative difference", name="the difference")
        wording = f"By what percentage did {names[0]} differ from {names[1]}{shared}?"
    else:
        query = Query((calculation("abs({0} - {1})", *parts),), "gap", name="the difference")
        wording = f"What was the difference between {listed(names)}{shared}?"
    own = tuple(each.rebuilt() for each in topics)
    return replace(topics[-1], whens=whens, move="other", query=query, wording=wording, parts=own, kind="")


def _called(topic: Topic) -> str:
    return f"the {topic.move} in {topic.owned}" if topic.move in ("change", "growth") else topic.owned
