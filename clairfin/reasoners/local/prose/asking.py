"""Reads a question that words answer: what kind of words it wants, and about what."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from clairfin.audit.period_check import asked_periods
from clairfin.facts.prose.grammar import (
    FALL,
    PERIOD,
    RISE,
    Span,
    direction_of,
    movements_in,
    overwrite,
    pattern,
)
from clairfin.finance.figures import find_figures
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.prose.words import word_lists

Want = Literal[
    "cause", "caption", "meaning", "parts", "subject", "identity", "members", "manner", "time", "frequency",
    "duration", "person", "place", "fact", "amount", "business", "thing", "direction",
]  # fmt: skip

Precedence = Literal["only", "first", "last"]

_BE = r"(?:is|are|was|were)"
_DO = r"(?:do|does|did)"
_TABLE = r"(?:the|this) (?:\w+ )?(?:table|chart|graph)"
_KINDS = r"(?:types|kinds|categories|classes|items|components|elements)"
_MEMBERS = r"(?:segments|divisions|countries|regions|areas|markets|currencies|periods|sectors|sources)"
_CAUSES = (
    r"(?:drove|drives?|driving|caus(?:e[sd]|ing)|le(?:d|ads?) to|explain(?:s|ed)?|result(?:ed|s) in"
    r"|contribut(?:ed|es?) to|(?:lay|lies?|is|was) (?:\w+ly )?behind|prompted"
    r"|account(?:ed|s) for (?:most of |much of )?the)"
)
# "What lifted profits?" asks for a cause.
_ACTS = (
    r"(?:lift|boost|buoy|bolster|fuell?|spurr?|dampen|depress|dragg?|push|pull|underpinn?|trigger)(?:ed|e?s)?"
    r"|(?:support|help|impact|affect|influenc|motivat|rais)(?:ed|e?s)|(?:held|holds?) (?:back|down)"
    r"|weigh(?:ed|s)? on|hurts?|kept|keeps|ma(?:de|kes)(?! up)|drive|cause"
)
_EITHER_WAY = rf"(?:{RISE}) or (?:{FALL})|(?:{FALL}) or (?:{RISE})"
_INDUSTRY = r"(?:(?:line|kind|type) of )?(?:industr(?:y|ies)|sector|business)"
# The first that fits decides. What it matches outside `keep` is not part of the topic.
_FORMS: list[tuple[Want, str]] = [
    ("cause", r"(?<!explain )\bwhy\b|^explain(?: why)?|\bhow come\b"),
    ("direction", rf"^(?:in )?(?:which|what) (?:way|direction) (?:{_DO}|ha[sd]|have)\b"),
    ("direction", rf"^(?:{_DO}|ha[sd]|have) (?P<keep>.*?) (?:go |gone )?(?:{_EITHER_WAY})\b"),
    (
        "amount",
        r"(?P<keep>\bhow (?:much|many|large|big|high|low|far|fast)\b|\bwhere .* (?:stand|to be|to end)\b)",
    ),
    ("amount", r"(?P<keep>\bwhat (?:percent|percentage|proportion|share|fraction)\b)"),
    ("cause", rf"\b(?:what|which)(?: (?!the\b)\w+){{0,3}}? {_CAUSES}\b"),
    (
        "cause",
        rf"(?:^|, )what (?:\w+ly |factors? |has |have |will )*(?:(?:is|are) \w+ to )?(?:{_ACTS})\b",
    ),
    ("cause", r"\b(?:reasons?|causes?|drivers?|rationale|explanation)\b(?: (?:for|of|behind|that))?"),
    ("cause", r"\b(?:(?:driven|caused|influenced|explained) by|(?:due|attribut\w+) to)(?: what)?$"),
    ("cause", rf"\bwhat {_DO} (?P<keep>.*) (?:attribute|(?:to|will|would) (?:drive|cause|lift|explain))\b"),
    ("business", rf"^(?:in )?(?:what|which) {_INDUSTRY} (?:{_BE}|{_DO}) (?:\S+ ){{1,5}}(?:in|operate)$"),
    ("business", rf"^what {_DO} (?:the company |(?-i:(?:[A-Z]\S* )+))do$"),
    ("business", rf"^what (?:\w+ ){{0,3}}products\b.* (?:{_DO}|that) .*\b(?:sell|offer|make|provide)s?\b"),
    ("caption", rf"\bwhat (?P<keep>(?:\w+ ){{0,2}}){_DO} {_TABLE} \w+"),
    ("caption", rf"\bwhat {_BE} \w+ (?:in|by) {_TABLE}$"),
    ("frequency", r"\bhow (?:often|frequently)\b"),
    ("duration", r"\bhow long\b|\b(?:over|for|within) what (?:period|duration|time|term)\b"),
    ("time", r"(?:^|, )(?:since |by |until )?when\b|\b(?:what|which) (?:date|year|month|period|quarter)\b"),
    ("meaning", r"\b(?:definition|meaning) of\b|\bmeant by\b"),
    ("meaning", r"^(?:how (?P<keep>.*) )?defined?\b(?![ -](?:benefit|contribution))(?: as)?"),
    ("meaning", rf"\bwhat {_DO} (?P<keep>.*) (?:mean|represents?|refers? to|reflect|indicate|stand for)\b"),
    ("meaning", rf"\bwhat {_BE} considered(?: to be| as)?\b"),
    ("parts", rf"\bwhat (?P<keep>.*{_DO} .*) (?:consists?|comprises?|includes?|contain|cover)\b(?: of)?"),
    ("parts", rf"\bwhat {_BE} (?P<keep>.*) (?:comprised|composed|made up) of\b"),
    ("parts", rf"^what (?P<keep>(?:\w+ ){{0,2}}?){_BE} included (?:in|within|under)\b"),
    ("parts", rf"\bwhat {_BE} the (?:\w+ )?(?:components|composition) (?:of|in|under)\b"),
    ("parts", r"\bwhat (?:makes? up|comprises?|constitutes?)\b"),
    ("subject", r"^what (?P<keep>.*) (?:(?:relate[sd]?|pertain) to|associated with)$"),
    ("members", rf"\b(?:what|which|name|list)(?P<keep>(?: [\w'’]+){{0,4}}? (?:{_KINDS}|{_MEMBERS}))\b"),
    ("person", r"(?:^|, )(?:\w+ )?whom?\b"),
    ("place", r"(?:^|, )(?:from )?where\b"),
    ("manner", r"(?:^|, )how\b"),
    ("fact", rf"^(?:{_BE}|{_DO}|has|have|had|can|will)\b"),
    ("amount", rf"(?P<keep>\bwhat {_BE} the (?:\w+ )?(?:amount|percentage|proportion|average|total)\b)"),
    ("amount", r"^what (?:was|were) (?!the\b|\w+ed\b)(?P<keep>(?:\S+ ){0,4}\S+)(?<! on)(?<! as)(?<! by)$"),
    ("identity", rf"^what {_BE} (?!the\b|\w+ed\b)(?P<keep>(?:\S+ ){{0,4}}\S+)(?<! on)(?<! as)(?<! by)$"),
]
_PATTERNS = [(want, pattern(source)) for want, source in _FORMS]
_SOURCE = pattern(
    r",? ?\b(?:according to|as (?:stated|described|reported|shown) in|based on the (?:information|text)"
    r"|(?<=, )per|as per)\b[^,?]*,?"
    r"|\bin (?:the|its) [\w’' ]{0,30}\b(?:report|review|update|bulletin|deck)(?=[,?])"
)
_IN_TABLE = pattern(rf"\b(?:(?:listed|shown|presented|highlighted) )?(?:in|from) {_TABLE}")
_OF_ROWS = pattern(rf"\b(?:items|{_KINDS} (?:of \w+ )?under)\b")
_FOCUS = pattern(
    rf"^(?:\w+ )?(?:what|which) (?!{_BE}\b|{_DO}\b)((?:[\w-]+ ){{1,3}}?)(?:{_BE}|{_DO}|ha[sd]|have|will)\b"
    rf"|\b({_KINDS}|{_MEMBERS})\b|^(?:\w+ )?which (?!{_BE}\b|{_DO}\b|of\b)(\w+)"
)
_COMPARES = pattern(
    r"\b(?:most|least|best|worst|more|less|than|exceed\w*|above|below|(?:high|low|larg|small|bigg|great|fast"
    r"|slow|wid|strong|weak)(?:er|est))\b"
)
LOOKS_AHEAD = pattern(
    r"\b(?:expect(?:s|ed)?(?!,)|project(?:ed|ions?)|forecast\w*|anticipat\w+|outlook|guidance|will|set to"
    r"|plans? to)\b"
)
_WHICH_PERIODS = pattern(r"\b(?:what|which) (?:\w+ )?(?:year|quarter|month)")
_DESCRIBED = pattern(r"\b\w+ed (?:in|on|as|with)\W*$")
_A_LEVEL = r"(?:stand|to be|to end|settl\w+|rates?|inflation|yields?|ratio)\b"
_ONE_FIGURE = pattern(
    r"(?:^|, )(?:(?:by|at|for|roughly|about) )*"
    r"(?:how (?:much|many(?! times)|far|fast|large|big|high|low|well|wide)"
    rf"|where(?= .* {_A_LEVEL})"
    r"|wh(?:at|ich) (?:share|proportion|fraction|percentage|percent))\b(?: (?:percentage|basis) points)?"
)
_SEVERAL_FIGURES = pattern(r"\b(?:respective(?:ly)?|each of|together|between them|add up|in all)\b")
_LISTED_PERIODS = pattern(rf"{PERIOD},? (?:and )?(?:in )?{PERIOD}")
_GROWTH_IN = pattern(r"\bthe (?:\w+ )?growth (?:in|of)\b")
_INSTRUCTIONS = pattern(r"(?<=\?)\s+[^?]+$")
_NEVER_A_FIGURE = ("cause", "caption", "meaning", "subject", "business", "frequency")


@dataclass(frozen=True)
class Ask:
    question: str
    want: Want
    topic: str
    """What it is about, without its periods and figures, or the movement that a cause must explain."""
    focus: str
    """The kind of thing asked for, which an answer need not name: "countries" in "which countries".

    For a cause, it is what the effect is compared with.
    """
    direction: int
    periods: tuple[Period, ...]
    tabular: bool
    """Whether it speaks of a table or its rows."""
    compares: bool

    @property
    def precedence(self) -> Precedence:
        """Where an answer in words stands, if the question could also be read as asking for a figure."""
        if _WHICH_PERIODS.search(self.question):
            return "last"
        if self.want in _NEVER_A_FIGURE:
            return "only"
        if self.want == "direction":
            return "first"
        if self.compares:
            return "last"
        names_a_thing = self.focus and word_lists().measures.isdisjoint(stems(self.focus))
        if self.want in ("parts", "members") or (self.want == "thing" and names_a_thing):
            return "only"
        owned = "'" in self.topic.replace("’", "'")
        described = (self.want == "identity" and not owned) or _DESCRIBED.search(self.question)
        return "first" if described or self.want in ("duration", "time") else "last"


@lru_cache(maxsize=256)
def read_question(question: str) -> Ask:
    plain = _plain(question)
    want, topic = _form(plain)
    want = "amount" if want == "identity" and find_periods(plain) else want
    topic = "" if want == "business" else _IN_TABLE.sub(" ", topic)
    topic = overwrite(topic, [Span(found.start, found.end) for found in find_periods(topic)], " ")
    movements = movements_in(topic) if want == "cause" else []
    # "What lifted growth" is about growth, and "what explains the growth in sales" about sales.
    movements = [each for each in movements if each[0] != "growth" or _GROWTH_IN.search(topic)]
    if want == "cause":
        figures = [Span(figure.start, figure.end) for figure in find_figures(topic)]
        topic = overwrite(topic, [*figures, *(Span(*found.span()) for found in movements)], " ")
    directions = {direction_of(found) for found in movements}
    focus = _FOCUS.search(plain) if want in ("thing", "members", "parts", "caption") else None
    yardstick = topic.partition(" than ")[2] if want == "cause" else ""
    return Ask(
        question=question,
        want=want,
        topic=" ".join(topic.split()),
        focus=(focus[1] or focus[2] or focus[3]).strip() if focus else yardstick,
        direction=directions.pop() if len(directions) == 1 else 0,
        periods=asked_periods(plain),
        tabular=bool(_IN_TABLE.search(plain) or _OF_ROWS.search(plain)),
        compares=bool(_COMPARES.search(plain)),
    )


def one_figure_in(question: str) -> str:
    """What a question that opens by asking for one figure is about, without its periods. Else nothing."""
    plain = _plain(question)
    opening, periods = _ONE_FIGURE.search(plain), find_periods(plain)
    if opening is None or _SEVERAL_FIGURES.search(plain):
        return ""
    marked = overwrite(plain, [Span(found.start, found.end) for found in periods], PERIOD)
    if _LISTED_PERIODS.search(marked) and "between" not in marked:
        return ""
    return " ".join(f"{marked[: opening.start()]} {marked[opening.end() :]}".replace(PERIOD, " ").split())


def _plain(question: str) -> str:
    """A question without the source that it names, or the instructions that follow it."""
    return " ".join(_SOURCE.sub(" ", _INSTRUCTIONS.sub("", question)).split()).strip(" ?.")


def _form(question: str) -> tuple[Want, str]:
    for want, form in _PATTERNS:
        if found := form.search(question):
            kept = found.groupdict().get("keep") or ""
            return want, f"{question[: found.start()]} {kept} {question[found.end() :]}"
    return "thing", re.sub(r"(?i)^(?:what|which)\b", "", question)
