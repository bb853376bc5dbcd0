"""A Query with the parts that a follow-up may change, and the Queries and the question that those make."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from clairfin.finance.periods import Period
from clairfin.query import cues
from clairfin.query.figure_ways import Phrases, Scope
from clairfin.query.marks import Marks, in_time_order, words_of
from clairfin.query.model import Kind, Operand, Query, When, calculation, call
from clairfin.query.parser import Parsed

Move = Literal["", "change", "growth", "direction", "compound", "average", "sum", "cause", "other"]
"""What is asked of an item. With "other", such as a ranking, only the Query itself can say."""

_MOVES: dict[str, Move] = {
    **dict.fromkeys(("lookup", "each period", "added periods"), ""),
    **dict.fromkeys(("change", "fall", "gap in time", "change as written"), "change"),
    **dict.fromkeys(("growth", "shrinkage", "growth as written"), "growth"),
    **dict.fromkeys(("direction", "printed direction", "stated direction", "movement"), "direction"),
    "compound growth": "compound",
}
_BASES = {"forecast": "forecast", "budget": "budgeted", "estimate": "estimated"}
_OPENINGS = {
    "change": "By how much did {} change",
    "growth": "By what percentage did {} change",
    "direction": "Did {} rise or fall",
    "compound": "What was the compound annual growth of {}",
    "average": "What was the average of {}",
    "sum": "What was the sum of {}",
}
_NO_NAME = cues.cue(
    rf"^(?:high|large|big|fast|far|percent(?:age)?|amount) {cues.AUXILIARY}",
    r"stand|stood|come in|amount to|did|does|was|were|have|report|record|generate",
)
_TAKES_THE = re.compile(r"(?i)end |(?:first|second|third|fourth) |[\w -]*(?:year|quarter|months|weeks) end")
_A_DAY = re.compile(r"the end |[A-Za-z]+\.? \d\d?, \d{4}|\d\d? [A-Za-z]+ \d{4}")
_VERB = cues.cue(r"(?:collect|earn|make|receive|book|hold|carry|owe|bring in|take in|post) in")


@dataclass(frozen=True)
class Topic:
    words: str
    """The item, without what is asked of it."""
    whens: tuple[When, ...] = ()
    move: Move = ""
    way: str = ""
    """For a cause, the verb for the move."""
    counted: bool = False
    """Whether it was asked "how many"."""
    part: str = ""
    """The words with which a follow-up narrowed the item."""
    whole: str = ""
    """What the item is taken as a share of."""
    basis: str = ""
    issuer: str = ""
    kind: Kind = ""
    unit: str = ""
    """The user's words for what the answer is to be in, such as "in billions"."""
    scale: str | None = None
    decimals: int | None = None
    query: Query | None = None
    """As it was answered. None after an edit that it cannot take, until it is answered again."""
    wording: str = ""
    """The question, for as long as it says what `query` asks."""
    found: Period | None = None
    """The period of the figure, which "the year before" counts from if none was asked."""
    previous: When | None = None
    """The period that the last edit moved from."""
    parts: tuple["Topic", ...] = ()
    """The earlier results that it joins."""

    @property
    def last(self) -> When:
        return in_time_order(self.whens or [When()])[-1]

    @property
    def anchor(self) -> When:
        return self.last if self.last.period or not self.found else When(self.found)

    @property
    def name(self) -> str:
        item = f"{_BASES.get(self.basis, self.basis)} {self.words}".strip()
        item = f"number of {item}" if self.counted and not cues.COUNTS.search(item) else item
        return f"{item} as a share of {self.whole}" if self.whole else item

    @property
    def owned(self) -> str:
        return f"{self.issuer}'s {self.name}" if self.issuer else self.name

    def rebuilt(self, **changes: object) -> "Topic":
        return replace(self, query=None, wording="", parts=(), **changes)  # type: ignore[arg-type]


def topic_of(parsed: Parsed, query: Query, marks: Marks) -> Topic:
    """Of a question that stands alone, and the reading of it that was answered."""
    text, first = marks.mark(parsed.text), query.operands()[0]
    # A formula's operands are its terms. The reading that looks for it in print has its name.
    alike = (
        each for each in parsed.queries if (each.operation, each.measure) == (query.operation, "printed")
    )
    named = query if query.measure == "printed" else next(alike, None)
    words, move = (named or query).operands()[0].words, _MOVES.get(query.operation, "other")
    if named is None:
        move = "other"
    elif query.operation == "quotation" and cues.CAUSES.search(text):
        move = "cause"
    elif not move and (cues.MOVES.search(words) or re.search(r"(?i)\bchanged?\b", words)):
        move = "growth" if parsed.kind == "percent" or cues.GROWS.search(words) else "change"
    way = cues.MOVES.search(words) if move == "cause" else None
    if move not in ("", "other") and query.operation in ("lookup", "quotation", "printed direction"):
        words = _without(words, cues.CAUSES, cues.CHANGES, cues.POINTS, cues.PERCENT)
    shares = (each.operands() for each in (query, *parsed.queries) if each.measure == "share")
    share = next(shares, None) if move != "other" else None
    part, whole = (share[0].words, share[1].words) if share else (words, "")
    return Topic(
        words=_without(_VERB.sub(" ", part), _NO_NAME, *([cues.BASES[first.basis]] if first.basis else [])),
        whens=tuple(marks.whens(text) or [first.when][: bool(first.when.period)]),
        move=move,
        way=way[0] if way and re.match(r"(?i)why did", text) else "",
        whole=whole if whole != part else "",
        counted=parsed.kind == "count",
        basis=first.basis,
        issuer=marks.issuers(text) if len({each.documents for each in query.operands()}) == 1 else "",
        kind=parsed.unit,
        scale=parsed.scale,
        decimals=parsed.decimals,
        query=query,
        wording=parsed.text,
    )


def _without(words: str, *patterns: re.Pattern[str]) -> str:
    left = words
    for pattern in patterns:
        left = pattern.sub(" ", left)
    return words_of(left) or words


def scope_of(topic: Topic, marks: Marks) -> Scope:
    documents = marks.documents(marks.mark(f"{topic.issuer}'s")) if topic.issuer else ()
    kind = "percent" if topic.whole else topic.kind or ("count" if topic.counted else "")
    return Scope("", documents, kind, topic.basis)


def parsed_from(topic: Topic, phrases: Phrases) -> Parsed:
    queries = [*([topic.query] if topic.query else []), *_queries(topic, phrases)]
    unit = "percent" if topic.move == "growth" and not topic.wording else topic.kind
    kind = "percent" if topic.whole else unit or ("count" if topic.counted else "")
    return Parsed(written(topic), tuple(dict.fromkeys(queries)), topic.scale, topic.decimals, kind, unit)


def _queries(topic: Topic, phrases: Phrases) -> Iterator[Query]:
    scope = scope_of(topic, phrases.marks)
    # A forecast is marked on a period's heading, where "revised" or "target" is often a word of the label.
    name = replace(topic, counted=False, basis="" if topic.basis == "forecast" else topic.basis).name

    def printed(words: str, kind: Kind) -> Operand:
        return replace(phrases.operand(words, scope), when=topic.last, kind=kind)

    if topic.move == "cause":
        yield Query((printed(f"{topic.name} {topic.way or 'change'}", ""),), "quotation", "words")
    elif not topic.move:
        for reading in phrases.readings(name, scope):
            results = dict.fromkeys(map(reading.at, topic.whens or [When()]))
            yield reading.doing("each period" if len(results) > 1 else "lookup", *results)
    elif topic.move != "other":
        for reading in phrases.readings(
            name, replace(scope, kind="count" if scope.kind == "count" else "level")
        ):
            yield from _moved(topic, reading)
        # A printed change is from the period before, so it is no answer for two that are further apart.
        if topic.move in ("change", "growth") and set(topic.whens) <= {topic.last, topic.last.earlier()}:
            kind = "percent" if topic.move == "growth" else topic.kind
            yield Query((printed(f"{name} {topic.move}", kind),))


def _moved(topic: Topic, reading: Query) -> Iterator[Query]:
    first = in_time_order(topic.whens)[0] if topic.whens[1:] else topic.last.earlier()
    old, new = reading.at(first), reading.at(topic.last)
    if topic.move == "direction":
        yield reading.doing("direction", old, new, form="direction")
    elif topic.move in ("average", "sum"):
        result = call(topic.move, *map(reading.at, topic.whens))
        yield reading.doing(topic.move, result, name=f"the {topic.move}")
    elif topic.move == "compound":
        start, end = first.period, topic.last.period
        if topic.whens[1:] and start and end and (years := (end.year or 0) - (start.year or 0)):
            result = calculation(f"cagr({{0}}, {{1}}, {years})", old, new)
            yield reading.doing("compound growth", result, name="the compound annual growth")
    else:
        # Asked in per cent, only a rate's change is a difference. The result's unit will show if it is one.
        yield reading.doing("change", calculation("{1} - {0}", old, new), name="the change")
        if topic.move == "growth":
            yield reading.doing("growth", call("growth", old, new), name="the percentage change")


def written(topic: Topic) -> str:
    """The question as it was understood. It is shown and checked against, and never parsed."""
    if topic.wording:
        return topic.wording
    verb = "is" if topic.basis == "forecast" else "was"
    if re.search(r"[^su]s$", re.split(r" (?:of|in|for|from|on) ", topic.name.partition(" as a ")[0])[0]):
        verb = {"is": "are", "was": "were"}[verb]
    way = f"go {topic.way}" if topic.way in ("up", "down") else topic.way or "change"
    opening = f"Why did {{}} {way}" if topic.move == "cause" else f"What {verb} {{}}"
    asked = _OPENINGS.get(topic.move, opening).replace("{}", topic.owned)
    unit = f", {topic.unit}" if topic.unit and topic.move not in ("growth", "cause") else ""
    when = during(topic.whens, topic.move not in ("", "average", "sum"))
    if topic.move and when.startswith(" at ") and not topic.whens[1:]:
        when = f" in the period to {when.removeprefix(' at ')}"
    return f"{asked}{when}{unit}?"


def during(whens: tuple[When, ...], between: bool = False) -> str:
    """As " in FY24" or " between FY23 and FY24"."""
    labels = [label_of(each) for each in (in_time_order(whens) if between else whens)]
    labels = [f"the {each}" if _TAKES_THE.match(each) else each for each in labels]
    if between and labels[1:]:
        return f" between {labels[0]} and {labels[-1]}"
    return f" {'at' if _A_DAY.match(labels[0]) else 'in'} {listed(labels)}" if labels else ""


def label_of(when: When) -> str:
    label = when.period.label if when.period else "the latest period"
    gap = "the period" if when.step else "the year" if when.back == 1 else f"{when.back} years"
    return f"{gap} before {label}" if when.step or when.back else label


def listed(names: list[str], link: str = "and") -> str:
    return f" {link} ".join(filter(None, (", ".join(names[:-1]), names[-1])))
