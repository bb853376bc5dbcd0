"""Turns a question into claims: one for each of its parts, in figures, in words or both."""

import re
from dataclasses import replace

from clairfin.finance.period_parser import find_periods
from clairfin.finance.units import RATE_SCALES
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.attempts import attempts_at
from clairfin.reasoners.local.catalogue import catalogue_of
from clairfin.reasoners.local.claims import Asked, claim_of
from clairfin.reasoners.local.expressions import Parse
from clairfin.reasoners.local.grounding import Grounder
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.parsing.frames import parse as parse_question
from clairfin.reasoners.local.parsing.grammar import Grammar
from clairfin.reasoners.local.parsing.instructions import Request, read_request, without_sources
from clairfin.reasoners.local.parsing.marking import Marks, metric_in
from clairfin.reasoners.local.parsing.operations import operate
from clairfin.reasoners.local.prose import plan_in_words, precedence_of_words, with_stated_figure
from clairfin.state.claims import Approach, Claim

LONGEST_PART = 600
MOST_PARTS = 12
TOO_LONG = "The question is too long for the local reasoner. Ask it in fewer words, or name a model."
_PRONOUN = re.compile(
    r"\b(?:it|they|(?:this|that)(?= (?:\w+ed|change|compare|grow|fall|rise)\b|\W*$))\b", re.I
)


def plan_claims(question: str, shelf: Shelf, lexicon: Lexicon) -> list[Claim]:
    request = read_request(question)
    texts = (*request.parts, *request.definitions.values())
    if len(request.parts) > MOST_PARTS or any(len(text) > LONGEST_PART for text in texts):
        return [Claim(text="The question", approaches=[Approach(type="FACT_NUMERIC")], declined=TOO_LONG)]
    planner = _Planner(request, shelf, lexicon)
    if len(request.parts) == 1:
        return [planner.claim(request.parts[0], question)]
    return [planner.claim(text := planner.standalone(part), text) for part in request.parts]


class _Planner:
    def __init__(self, request: Request, shelf: Shelf, lexicon: Lexicon) -> None:
        self._request, self._shelf, self._lexicon = request, shelf, lexicon
        catalogues = [catalogue_of(shelf, entry) for entry in shelf.entries]
        self._grounder = Grounder(lexicon, {each: each.sheets for each in catalogues}, shelf)
        self._last: Asked | None = None
        self._owner = ""

    def standalone(self, part: str) -> str:
        """A later part, with what it takes from the one before: what "it" is, its issuer and its period."""
        last = self._last
        if last is None:
            return part
        asks_why = precedence_of_words(part) == "only"
        periods = [found.period.label for found in find_periods(last.text)]
        text = _PRONOUN.sub(lambda _: f"{self._owner} {last.subject}".strip(), part, count=1)
        if re.fullmatch(r"(?i)why\W*", text):
            return f"Why did {last.subject} change{' in ' + periods[-1] if periods else ''}?"
        if self._owner and not Marks(self._shelf.entries).issuer_in(text):
            text = f"{text.rstrip('?. ')} for {self._owner}?"
        own = find_periods(text)
        starts_only = len(own) == 1 and re.search(
            r"\b(?:from|with|to|than|since|over) (?:in )?$", text[: own[0].start]
        )
        if periods and (not own or starts_only):
            text = f"{text.rstrip('?. ')}, in {' and '.join(periods[-1:] if own or asks_why else periods)}?"
        return text

    def claim(self, text: str, wording: str) -> Claim:
        """`wording` is all that the user said about it."""
        precedence = precedence_of_words(text)
        parse, asked = self._parse(text)
        attempts = [] if precedence == "only" else attempts_at(parse.readings, self._grounder, self._lexicon)
        if not attempts:
            return with_stated_figure(plan_in_words(wording, self._shelf))
        claim, best = claim_of(asked, attempts, self._lexicon), attempts[0]
        claim = claim if best.sure else with_stated_figure(claim)
        self._last = replace(asked, subject=best.reading.terms()[0].metric)
        instructed = self._request.definitions or self._request.decimals is not None
        settled = best.sure or (best.sound and best.reading.computed) or instructed or not parse.may_be_words
        # "What is free cash flow?" may want a definition, and "what was" does not.
        if settled and (precedence != "first" or (best.sure and re.match(r"(?i)what w(?:as|ere)\b", text))):
            return claim
        words = plan_in_words(wording, self._shelf)
        first, last = (words, claim) if precedence == "first" else (claim, words)
        approaches = first.approaches + last.approaches
        return claim.but(operands=claim.operands + words.operands, approaches=approaches)

    def _parse(self, question: str) -> tuple[Parse, Asked]:
        request, marks = self._request, Marks(self._shelf.entries)
        self._owner = marks.issuer_in(question) or self._owner
        text, sources = without_sources(question)
        text = marks.mark(text)
        definitions = {name: marks.mark(body) for name, body in request.definitions.items()}
        grammar = Grammar(self._lexicon, marks, definitions, operate)
        scope = replace(marks.scope_of(text, sources), currency=request.currency)
        scope = replace(scope, in_points=request.scale in RATE_SCALES - {"percent"})
        if request.scale or request.currency:
            scope = scope.of_kind("percent" if request.scale in RATE_SCALES else "amount")
        parse = parse_question(grammar, text, scope)
        if request.command and not parse.readings and not parse.may_be_words:
            command = marks.mark(request.command)
            parse = parse_question(grammar, command, marks.within(command, scope))
        if "" in definitions:
            parse = replace(parse, readings=grammar.defined(definitions[""], scope))
        topic = " ".join(marks.spelled(parse.topic).split())
        return parse, Asked(
            question, topic, metric_in(parse.topic), request.scale or parse.scale, request.decimals
        )
