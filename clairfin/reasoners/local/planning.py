"""Turns a question into claims: tries each of its readings on the tables and charts, and keeps the best."""

import re
from dataclasses import dataclass, replace
from statistics import fmean

from pydantic import JsonValue

from clairfin.finance.periods import Period, shift
from clairfin.finance.units import RATE_SCALES
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.catalogue import catalogue_of
from clairfin.reasoners.local.choosing import noted
from clairfin.reasoners.local.expressions import (
    Calc,
    Expression,
    Parse,
    Reading,
    Term,
    call,
    spelled,
    terms_in,
)
from clairfin.reasoners.local.grounding import Binding, Grounder
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.parsing.frames import parse as parse_question
from clairfin.reasoners.local.parsing.grammar import Grammar
from clairfin.reasoners.local.parsing.instructions import Request, read_request, without_sources
from clairfin.reasoners.local.parsing.marking import Marks, metric_in
from clairfin.reasoners.local.parsing.operations import operate
from clairfin.reasoners.local.prose import plan_in_words, precedence_of_words
from clairfin.state.claims import Approach, Claim, ClaimType, Operand

LONGEST_PART = 600
MOST_TERMS = 40
FALLBACKS = 2
"""How many readings that no table bears out are left for the prose to bear out."""
FALLBACK_COST = 0.08
SURE = 0.85
TOO_LONG = "The question is too long for the local reasoner. Ask it in fewer words, or name a model."


@dataclass(frozen=True)
class Trial:
    """A reading, with what the tables and charts have for it."""

    reading: Reading
    bindings: dict[Term, Binding]

    @property
    def sound(self) -> bool:
        return all(term in self.bindings and self.bindings[term].sound for term in self.reading.terms())

    @property
    def merit(self) -> float:
        scores = [
            min(self.bindings[t].option.score, 1.05) if t in self.bindings else 0.0
            for t in self.reading.terms()
        ]
        return (min(scores) + fmean(scores)) / 2 - self.reading.cost


def plan_claims(question: str, shelf: Shelf, lexicon: Lexicon) -> list[Claim]:
    request = read_request(question)
    catalogues = [catalogue_of(shelf, entry) for entry in shelf.entries]
    grounder = Grounder(lexicon, {each: each.sheets for each in catalogues})
    alone = len(request.parts) == 1
    return [
        _Part(part, question if alone else part, request, shelf, lexicon).claim(grounder)
        for part in request.parts
    ]


class _Part:
    """One question of a request."""

    def __init__(self, text: str, wording: str, request: Request, shelf: Shelf, lexicon: Lexicon) -> None:
        self._text, self._wording, self._request, self._shelf, self._lexicon = (
            text,
            wording,
            request,
            shelf,
            lexicon,
        )
        self._marks = Marks(shelf.entries)
        self._names: dict[Term, str] = {}
        self._bindings: dict[Term, Binding] = {}

    def claim(self, grounder: Grounder) -> Claim:
        if len(self._text) > LONGEST_PART:
            return Claim(text=self._text[:80], approaches=[Approach(type="FACT_NUMERIC")], declined=TOO_LONG)
        precedence = precedence_of_words(self._text)
        if precedence == "only":
            return plan_in_words(self._wording, self._shelf)
        parse = self._parse()
        readings = [reading for reading in parse.readings if 0 < len(reading.terms()) <= MOST_TERMS]
        trials = _kept([Trial(reading, grounder.bind(reading.terms())) for reading in readings])
        if not trials:
            return plan_in_words(self._wording, self._shelf)
        claim = self._in_figures(trials, parse)
        sure = trials[0].sound and (trials[0].merit >= SURE or trials[0].reading.computed)
        instructed = self._request.definitions or self._request.decimals is not None
        if precedence != "first" and (sure or instructed or not parse.may_be_words):
            return claim
        words = plan_in_words(self._wording, self._shelf)
        first, last = (words, claim) if precedence == "first" else (claim, words)
        return claim.but(
            operands=claim.operands + words.operands, approaches=first.approaches + last.approaches
        )

    def _in_figures(self, trials: list[Trial], parse: Parse) -> Claim:
        approaches = [self._approach(trial, parse) for trial in trials]
        terms: JsonValue = {name: noted(term) for term, name in self._names.items()}
        operands = [self._operand(term) for term in self._names]
        return Claim(text=self._text, operands=operands, approaches=approaches, notes={"terms": terms})

    def _parse(self) -> Parse:
        request, marks = self._request, self._marks
        text, sources = without_sources(self._text)
        text = marks.mark(text)
        definitions = {name: marks.mark(body) for name, body in request.definitions.items()}
        grammar, scope = Grammar(self._lexicon, marks, definitions, operate), marks.scope_of(text, sources)
        if request.scale or request.currency:
            scope = scope.of_kind("percent" if request.scale in RATE_SCALES else "amount")
        parse = parse_question(grammar, text, scope)
        if request.command and not parse.readings and not parse.may_be_words:
            command = marks.mark(request.command)
            parse = parse_question(grammar, command, marks.within(command, scope))
        return (
            replace(parse, readings=grammar.defined(definitions[""], scope)) if "" in definitions else parse
        )

    def _approach(self, trial: Trial, parse: Parse) -> Approach:
        reading = trial.reading
        if trial.sound:
            self._bindings = trial.bindings | self._bindings
        results = [self._signed(result, trial) for result in reading.results]
        scale = parse.scale or self._request.scale
        topic = " ".join(self._marks.spelled(parse.topic).split())
        return Approach(
            type=_type_of(reading),
            form=reading.form,
            formulas=[spelled(result, self._name) for result in results],
            name=topic if reading.form == "figure" else metric_in(parse.topic),
            assumption=" ".join(reading.assumptions),
            scale=scale if reading.form == "figure" else None,
            decimals=self._request.decimals,
        )

    def _signed(self, expression: Expression, trial: Trial, by_size: bool = False) -> Expression:
        """What is printed in brackets throughout counts by its size where it grows, or is a share."""
        if isinstance(expression, Calc):
            grows = expression.template.startswith(("growth", "cagr")) and _all_negative(expression, trial)
            return replace(
                expression, parts=tuple(self._signed(p, trial, by_size or grows) for p in expression.parts)
            )
        alike = [term for term in trial.reading.terms() if term.subject == expression.subject]
        if all(_all_negative(term, trial) for term in alike) and (
            by_size or self._is_a_size(expression, trial)
        ):
            return call("abs", expression)
        return expression

    def _is_a_size(self, term: Term, trial: Trial) -> bool:
        """An outflow of a statement or a formula is asked for as a positive amount, and so is a deficit."""
        item, line = self._lexicon.item(term.metric), trial.bindings[term].option.line
        in_formula = len({each.subject for each in trial.reading.terms()}) > 1 and trial.reading.computed
        outflow = item is not None and item.outflow and (in_formula or line.sheet.primary)
        return outflow or ("deficit" in term.metric.lower() and "deficit" not in line.stems)

    def _name(self, term: Term) -> str:
        if term not in self._names:
            words = re.findall(r"[a-z]+", term.metric.lower())[-2:] or ["figure"]
            self._names[term] = "_".join([*words, str(len(self._names) + 1)])
        return self._names[term]

    def _operand(self, term: Term) -> Operand:
        binding, item = self._bindings.get(term), self._lexicon.item(term.metric)
        line = binding.option.line if binding else None
        printed = [line.text.replace(" | ", " "), line.sheet.title] if line else []
        everywhere = len(term.documents) == len(self._shelf.entries)
        return Operand(
            name=self._names[term],
            metric=term.metric or term.category,
            phrases=list(filter(None, [*printed, *self._lexicon.phrases(term.metric)])),
            period=_period_of(term, binding),
            statement=line.sheet.statement if line else item.statement if item else None,
            documents=[] if everywhere else list(term.documents),
            many=bool(term.spread),
        )


def _all_negative(expression: Expression, trial: Trial) -> bool:
    bindings = [(term, trial.bindings.get(term)) for term in terms_in(expression)]
    return all(
        binding is not None and all(fact.quantity.value < 0 for fact in binding.option.facts[term.moment])
        for term, binding in bindings
    )


def _kept(trials: list[Trial]) -> list[Trial]:
    """The reading that the tables bear out best, then the plainest ones, which prose may bear out."""
    sound = sorted((trial for trial in trials if trial.sound), key=lambda trial: -trial.merit)
    plain = sorted((t for t in trials if not t.reading.speculative), key=lambda trial: trial.reading.cost)
    plain = [trial for trial in plain if trial.reading.cost <= plain[0].reading.cost + FALLBACK_COST]
    if sound and sound[0].merit >= SURE:
        # A printed figure and a computed one corroborate each other.
        found = sound[0].reading
        plain = [t for t in plain if found.computed and not t.reading.computed and _as_many(t.reading, found)]
    fallbacks = [trial for trial in plain if not sound or trial is not sound[0]]
    return [*sound[:1], *fallbacks[:FALLBACKS]] or trials[:1]


def _as_many(first: Reading, second: Reading) -> bool:
    return len(first.results) == len(second.results)


def _type_of(reading: Reading) -> ClaimType:
    if reading.form == "direction":
        return "FACT_TREND"
    divides = any(re.search(r"/|growth|cagr", spelled(result, lambda _: "x")) for result in reading.results)
    return "RATIO_IDENTITY" if divides and reading.form == "figure" else "FACT_NUMERIC"


def _period_of(term: Term, binding: Binding | None) -> Period | None:
    """The period asked for. One that is only implied is taken from the figure found."""
    moment = term.moment
    if moment.back and binding:
        return binding.option.facts[moment][0].period
    return shift(moment.period, years=-moment.back) if moment.period and moment.back else moment.period
