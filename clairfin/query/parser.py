"""The one parser. It gives every reading that a question's wording allows, and the ranker weighs them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice

from clairfin.finance.formulas import Formula
from clairfin.finance.terms import terms
from clairfin.finance.units import RATE_SCALES
from clairfin.query import cues
from clairfin.query.comparisons import YES_OR_NO, comparison_queries
from clairfin.query.figure_ways import Phrases, Scope
from clairfin.query.listings import listing_queries
from clairfin.query.marks import ISSUER, TIME, Marks, words_of
from clairfin.query.model import Kind, Operand, Query, When
from clairfin.query.operations import Question, figure_queries
from clairfin.query.request import Request

MOST_QUERIES = 40
"""For one wording. The plainest readings come first."""
MOST_HINTS, FEW_WORDS = 16, 3
MEMBER = "__"
"""Joins a series' name to the number of one of its members."""
_LEAD_IN = re.compile(
    rf"(?i)^(?!\W*(?:by |in |at )?{cues.WH}\b).+?(?:[:,]| [-–—]| so)\s*(?=(?:(?:by|in|for|at) )?"
    rf"(?:{cues.WH}|{cues.AUXILIARY}|{cues.COMMAND}|I need|I want)\b)"
)
_ASIDE = re.compile(
    r"(?i)\([^()]*\)|\[[^\[\]]*\]|,? \b(?:according to|based on|using|as (?:shown|reported|stated) (?:in"
    r"|on|by)|as per|so that|so I|because)\b[^,?]*"
    r"|(?:,| [-–—]) (?!(?:and|or|plant|general|net)\b)[^,]*$"
)
_TO_DATE_PHRASE = cues.cue(r"(?:(?:over|for|in|during) (?:the )?)?(?:TTM|YTD)")
_RATES = cues.cue(r"margin|rate|ratio|yield|inflation|how fast", rf"{cues.SHARES} of|what {cues.SHARES}")
_WHAT_HAPPENED = cues.cue(cues.CAUSES.pattern, "happened|going on")
_HOW_MUCH = cues.cue(r"how (?:much|many|large|big|high|far|fast)")
_IN_PERCENT = cues.cue(
    r"what per ?cent(?:age)?|(?:percent(?:age)?|%|pct) (?:change|chg|growth|increase|decrease|terms)"
)
_IN_MONEY = cues.cue(r"how many (?:\w+ )?(?:dollars|pounds|euros)|[$€£] (?:change|chg)")
_STATEMENT = (
    r"cash ?flow statements?|statements? of (?:cash ?flows?|income|operations|earnings|financial position)"
    r"|balance sheets?|income statements?|P&L(?: statement)?"
)
_SOURCE = re.compile(
    r"(?i),? ?\(?\b(?:as )?(?:\w+ )??(?:from|in|on|per|using) (?:the |its |their )?(?:consolidated )?"
    rf"(?:{_STATEMENT})\b\)?"
)
_ABOUT_ANSWERING = cues.cue(
    _STATEMENT,
    r"answer\w*|respon[ds]e?|questions?|(?-i:information)(?! [ts])|calculat\w+|explain|you(?:r|'re)?",
)
_COMPARE = re.compile(r"(?i)^\W*compare (.+?) (?:with|to|against|vs\.?|versus) ")
_ORDER = re.compile(
    rf"(?i)^\W*(?:just |now )?(?:{cues.COMMAND}|(?:I|we)(?:'d)? (?:just )?(?:need|want|like))\b"
)


@dataclass(frozen=True)
class Parsed:
    """One part of a question, with its readings."""

    text: str
    queries: tuple[Query, ...]
    scale: str | None = None
    decimals: int | None = None
    kind: Kind = ""
    unit: Kind = ""
    """What it says outright that the answer is to be in."""
    preamble: str = ""
    """The sentence before it, where it cannot be understood without."""

    @property
    def in_full(self) -> str:
        return f"{self.preamble} {self.text}".strip()

    @cached_property
    def names(self) -> dict[Operand, str]:
        """The name that each figure goes by in formulas."""
        figures = dict.fromkeys(each for q in self.queries if q.form != "words" for each in q.operands())
        stems = ("_".join(re.findall(r"[a-z]+", each.words.lower())[-2:]) or "figure" for each in figures)
        return {each: f"{stem}_{at}" for at, (each, stem) in enumerate(zip(figures, stems, strict=True), 1)}

    def operand(self, name: str) -> Operand:
        """A name that no figure has is the quotation's. A member's is that of its series."""
        name = name.partition(MEMBER)[0]
        quoted = (query.operands()[0] for query in self.queries if query.form == "words")
        return next((each for each, own in self.names.items() if own == name), None) or next(quoted)


def parse(request: Request, marks: Marks, formulas: Sequence[Formula]) -> list[Parsed]:
    defined = {words_of(marks.mark(name)): marks.mark(body) for name, body in request.definitions.items()}
    phrases = Phrases(marks, formulas, defined)
    said = (marks.mark(sentence) for sentence in request.context)
    kept = (_marks_in(each) if _ABOUT_ANSWERING.search(each) else each for each in said)
    context, parsed = " ".join(kept), list[Parsed]()
    for part in request.parts:
        text = marks.mark(part)
        if (parsed and cues.PRONOUNS.search(text)) or not words_of(text):
            text = f"{text.rstrip('?. ')} {words_of(cues.CHANGES.sub(' ', context))}"
        questions = list(_wordings(text, context, phrases, request))
        queries = dict.fromkeys(query for question in questions for query in _queries(*question))
        # Without its aside, "revenue, by segment" is another question.
        if next(iter(queries), Query(())).is_a_list:
            queries = dict.fromkeys(each for each in queries if each.is_a_list)
        kind, unit = questions[0][0].scope.kind, _unit_asked(text, request)
        leans = cues.PRONOUNS.search(part) or len(terms(part)) <= FEW_WORDS
        preamble = " ".join([*request.context, *(each.text for each in parsed)][-1:] if leans else [])
        parsed.append(Parsed(part, tuple(queries), request.scale, request.decimals, kind, unit, preamble))
        # A later part takes its issuer, its period and what "it" is from the one before.
        context = text + "".join(re.findall(ISSUER, context) if not marks.documents(text) else [])
    return parsed


def _wordings(text: str, context: str, phrases: Phrases, request: Request) -> Iterator[tuple[Question, int]]:
    """The text whole, and without its asides. Each comes with the number of words that it sets aside."""
    marks, text = phrases.marks, _ORDER.sub(" ", _COMPARE.sub(r"\1 and ", _without_directions(text)))
    whens = marks.whens(text) or marks.whens(context)
    if len(marks.whens(text)) == 1 and re.search(rf"(?i)\b(?:from|than|since|with) (?:in )?{TIME}", text):
        whens = list(dict.fromkeys([*whens, *marks.whens(context)[-1:]]))
    lead = _LEAD_IN.match(text)
    core = text[lead.end() :] if lead else text
    wordings = {text: "", core: text.removesuffix(core)}
    wordings.setdefault(_ASIDE.sub(" ", core), f"{wordings[core]} {' '.join(_ASIDE.findall(core))}")
    bare_why = _WHAT_HAPPENED.search(text) and len(terms(words_of(text))) <= FEW_WORDS
    if words_of(context) and (bare_why or cues.PRONOUNS.search(text)):
        wordings[f"{core.rstrip('?. ')} {words_of(context)}"] = ""
    points = request.scale in RATE_SCALES - {"percent"} or bool(cues.POINTS.search(text))
    money = bool(request.currency or request.scale not in (None, *RATE_SCALES) or cues.MONEY.search(text))
    percent = request.scale == "percent" or bool(cues.PERCENT.search(text))
    basis = next((name for name, cue in cues.BASES.items() if cue.search(text)), "")
    for wording, aside in wordings.items():
        if wording != text and not words_of(wording):
            continue
        hints = f"{marks.issuers(text)} {words_of(aside)} {words_of(context)}".split()[:MOST_HINTS]
        documents = marks.documents(text) or marks.documents(context)
        scope = Scope(" ".join(hints), documents, _kind(wording, percent or points, money), basis)
        question = Question(wording, phrases, scope, tuple(whens), percent, points, money)
        yield from ((each, len(terms(words_of(aside)))) for each in (*_to_date(question), question))


def _to_date(question: Question) -> Iterator[Question]:
    """With the dates of "YTD" or "TTM" in place of the word. A report may also print the word itself."""
    if found := cues.TO_DATE.search(question.text):
        ending = partial(question.phrases.marks.present.to_date, trailing=bool(found["trailing"]))
        whens = tuple(When(ending(each.period)).earlier(each.back) for each in question.whens or [When()])
        if all(each.period for each in whens):
            yield replace(question, text=_TO_DATE_PHRASE.sub(" ", question.text), whens=whens)


def _without_directions(text: str) -> str:
    """How to answer and where to look are no part of what is asked for."""
    while (lead := _LEAD_IN.match(text)) and _ABOUT_ANSWERING.search(lead[0]):
        text = f"{_marks_in(lead[0])} {text[lead.end() :]}".lstrip()
    return _SOURCE.sub(" ", text)


def _marks_in(text: str) -> str:
    return " ".join(re.findall(f"{TIME}|{ISSUER}", text))


def _unit_asked(text: str, request: Request) -> Kind:
    if request.scale == "percent" or _IN_PERCENT.search(text):
        return "percent"
    in_money = request.currency or request.scale not in (None, *RATE_SCALES) or _IN_MONEY.search(text)
    return "money" if in_money and not cues.PERCENT.search(text) else ""


def _kind(text: str, percent: bool, money: bool) -> Kind:
    if percent:
        return "percent"
    if cues.COUNTS.search(text):
        return "count"
    return "money" if money else "percent" if _RATES.search(text) else ""


def _queries(question: Question, set_aside: int) -> Iterator[Query]:
    text = question.text
    found: Iterator[Query] = iter(())
    if not cues.CAUSES.search(text) and (lists := listing_queries(question)):
        found = iter(lists)
    elif not cues.CAUSES.search(text):
        found = comparison_queries(question)
        if not (cues.EITHER_WAY.search(text) or YES_OR_NO.search(text)):
            found = chain(found, figure_queries(question), _quotation(question))
    else:
        found = _quotation(question)
    usable = (query for query in found if all(each.words or each.spread for each in query.operands()))
    # Where several issuers are named, each has operands of its own.
    if len(named := {question.phrases.marks.documents(mark) for mark in re.findall(ISSUER, text)}) > 1:
        usable = (query for query in usable if {each.documents for each in query.operands()} == named)
    return (replace(query, set_aside=set_aside) for query in islice(usable, MOST_QUERIES))


def _quotation(question: Question) -> Iterator[Query]:
    in_figures = question.percent or question.points or _HOW_MUCH.search(question.text)
    if in_figures and not cues.CAUSES.search(question.text):
        return
    operand = question.phrases.operand(question.text, question.scope)
    yield Query((replace(operand, when=question.last()),), "quotation", "words")
