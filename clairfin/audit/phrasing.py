"""Puts results into words. Code writes every sentence that carries a figure."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from clairfin.audit.calculations import MOST_OPERANDS_LISTED, Input, calculated, told, was
from clairfin.audit.figure_check import PLACEHOLDER, is_figure_free, labels_of, years_are_known
from clairfin.audit.label_wording import plain
from clairfin.audit.links import (
    distinct,
    linked,
    linked_and_dated,
    linked_figure,
    with_quotations_linked,
    without_links,
)
from clairfin.audit.lists import set_in_words
from clairfin.audit.naming import basis_of, dated, distinguishing_names, listed, name_of, when
from clairfin.audit.results import Unfounded
from clairfin.facts.prose.hedged_figures import with_hedges_of
from clairfin.finance.bounds import evaluate_hedged
from clairfin.finance.calculator import CalculationError
from clairfin.finance.hedges import hedge_before
from clairfin.finance.periods import time_order
from clairfin.finance.quantities import Quantity, in_units
from clairfin.finance.units import find_unit
from clairfin.query.model import Form
from clairfin.state.claims import Claim
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import DraftAnswer, Ledger, Result


class Wording(NamedTuple):
    statement: str
    short_answer: str


@dataclass(frozen=True)
class Subject:
    """A worked draft, with what is needed to name its parts."""

    question: str
    claim: Claim
    draft: DraftAnswer
    ledger: Ledger
    results: list[Result]

    def first(self, result: Result) -> Evidence:
        return self.ledger.evidence[result.evidence_ids[0]]

    def sought_as(self, evidence: Evidence) -> str:
        names = (name for name, ids in self.draft.bindings.items() if evidence.id in ids)
        return next((o.metric for name in names if (o := self.claim.operand(name))), "")

    def label(self, evidence: Evidence) -> str:
        sought = self.sought_as(evidence)
        label = name_of(evidence, sought) or sought or self.name()
        issuers = {piece.issuer for piece in self.ledger.cited(self.draft)}
        # A question about two issuers may have a claim for each.
        one_of_two = self.claim.text.startswith(f"{evidence.issuer}'s ") and self.claim.text != self.question
        return f"{evidence.issuer or evidence.source}, {label}" if len(issuers) > 1 or one_of_two else label

    def name(self) -> str:
        name, cited = self.draft.approach.name or self.claim.text, self.ledger.cited(self.draft)
        sound = is_figure_free(name, [self.question, *labels_of(cited)])
        usable = sound and years_are_known(name, self.question, cited) and "?" not in name
        return name.rstrip(". ") if usable else "The result"

    def figures(self) -> list[Result]:
        return [result for result in self.results if result.quantity is not None]


def put_into_words(subject: Subject) -> Wording:
    statement, short = _FORMS[subject.draft.approach.form](subject)
    sources = [_stored(subject), *_grounds(subject.ledger.cited(subject.draft))]
    parts = [statement, *sources, subject.draft.approach.assumption, *_disclosures(subject.ledger)]
    return Wording(" ".join(_capitalised(part) for part in parts if part), short)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _inputs(subject: Subject, ids: list[str]) -> list[Input]:
    cited = (subject.ledger.evidence[id] for id in dict.fromkeys(ids))
    return [Input(subject.label(piece), piece, piece.quantity) for piece in cited if piece.quantity]


def _computed(subject: Subject, results: list[Result], figures: list[str]) -> str:
    inputs = _inputs(subject, [id for result in results for id in result.evidence_ids])
    if len(results) == 1 and (sentence := calculated(subject.name(), results[0], inputs)):
        return sentence
    name = was(subject.name(), [each.evidence for each in inputs])
    return f"{name} {listed(figures)}, computed from {told(inputs)}."


def _copied(subject: Subject, result: Result) -> str:
    evidence = subject.first(result)
    label, period = subject.label(evidence), when(evidence, with_dates=True)
    if evidence.modality == "text":
        return (
            f"The report gives {dated(evidence, linked_figure(result))}, where it says: “{evidence.context}”"
        )
    if basis := basis_of(evidence):
        return f"The {basis} for {label}{period} is {linked_figure(result)}."
    return f"{_capitalised(was(label, [evidence]))} {linked_figure(result)}{period}."


def _figure(subject: Subject) -> Wording:
    if not subject.results:
        raise Unfounded("The draft has no formula.")
    computed = [result for result in subject.results if result.arithmetic]
    sentences = [_copied(subject, result) for result in subject.results if not result.arithmetic]
    if computed:
        sentences.insert(0, _computed(subject, computed, list(map(linked_figure, computed))))
    # Both ends of a range are written as the range.
    shown = [without_links(linked_figure(result)) for result in subject.results]
    once = [text for at, text in enumerate(shown) if not (" to " in text and text in shown[:at])]
    return Wording(" ".join(distinct(sentences)), "; ".join(once))


def _compare(first: Result, second: Result | None) -> int:
    """The sign of `first` less `second`, or of `first` alone."""
    if first.exact is None or (second is not None and second.exact is None):
        raise Unfounded("A comparison stands where a figure is needed.")
    other = second.exact if second and second.exact else Quantity(Decimal(0), first.exact.unit)
    operands = {"a": first.exact, "b": other}
    try:
        return (evaluate_hedged("a > b", operands) is True) - (evaluate_hedged("a < b", operands) is True)
    except CalculationError as error:
        raise Unfounded(f"The figures cannot be told apart: {str(error).rstrip('.')}.") from error


def _latest(subject: Subject, result: Result) -> Evidence:
    cited = [subject.ledger.evidence[id] for id in result.evidence_ids]
    timed = [(time_order(piece.period, piece.calendar), piece) for piece in cited if piece.period]
    return max(timed, key=lambda pair: pair[0])[1] if timed else cited[0]


def _in_time_order(subject: Subject) -> list[Result]:
    """Earliest first, whatever order the draft gave, where every figure has a date of its own."""
    latest = [_latest(subject, result) for result in subject.results]
    keys = [
        time_order(piece.period, piece.calendar) for piece in latest if piece.period and piece.period.year
    ]
    if len(set(keys)) != len(latest):
        return subject.results
    return [result for _, result in sorted(zip(keys, subject.results, strict=True), key=lambda pair: pair[0])]


def _direction(subject: Subject) -> Wording:
    if not subject.results:
        raise Unfounded("The draft has no formula.")
    results = _in_time_order(subject)
    first, last = results[0], results[-1]
    sign = _compare(last, first if len(results) > 1 else None)
    word, verb = {1: ("Up", "rose"), 0: ("Flat", "held steady"), -1: ("Down", "fell")}[sign]
    if len(results) == 1:
        return Wording(
            f"{word}. {_capitalised(_figure(subject).statement)}", f"{word}, {linked_figure(last)}"
        )
    start, end = (dated(_latest(subject, result), linked_figure(result)) for result in (first, last))
    label = subject.name() if last.arithmetic else subject.label(subject.first(last))
    statement = f"{label} {verb}, from {start} to {end}"
    if last.arithmetic:
        statement += f", computed from {told(_inputs(subject, [*first.evidence_ids, *last.evidence_ids]))}"
    return Wording(f"{statement}.", f"{word}, from {linked_figure(first)} to {linked_figure(last)}")


def _verdict(subject: Subject) -> Wording:
    if not subject.results or subject.results[0].holds is None:
        raise Unfounded("A yes or no needs a comparison as its first formula.")
    word = "Yes" if subject.results[0].holds else "No"
    computed = [result for result in subject.figures() if result.arithmetic]
    inputs = _inputs(subject, [id for result in subject.results for id in result.evidence_ids])
    worked_on = {id for result in computed for id in result.evidence_ids}
    others = [each for each in inputs if each.evidence.id not in worked_on]
    shown = [dated(_latest(subject, result), linked_figure(result)) for result in computed]
    grounds = [_computed(subject, computed, shown)] if computed else []
    grounds += [f"{told(others, as_clauses=True)}."] if others else []
    figures = "; ".join(linked_figure(result) for result in subject.figures())
    return Wording(
        " ".join([f"{word}.", *map(_capitalised, grounds)]), f"{word}, {figures}" if figures else word
    )


def _option_names(subject: Subject) -> list[str]:
    """Options share operands, such as a denominator, so each is named for the first that is its own."""
    results = subject.results
    shared = set.intersection(*(set(r.evidence_ids) for r in results)) if len(results) > 1 else set()
    own = [next((id for id in r.evidence_ids if id not in shared), r.evidence_ids[0]) for r in results]
    options = [subject.ledger.evidence[id] for id in own]
    names = distinguishing_names(options, [subject.sought_as(option) for option in options])
    if names is None:
        raise Unfounded("The figures compared have no names that tell them apart.")
    return names


def _extreme(subject: Subject) -> Wording:
    form = subject.draft.approach.form
    if len(subject.results) < 2:
        raise Unfounded(f"The {form} needs at least two figures to choose among.")
    sense = 1 if form == "highest" else -1
    options = list(zip(_option_names(subject), subject.results, strict=True))
    name, best = max(options, key=lambda option: sense * _size(option[1]))
    others = [option for option in options if option[1] is not best]
    if any(_compare(best, other) != sense for _, other in others):
        raise Unfounded(f"More than one has the {form} figure.")
    rival, next_best = max(others, key=lambda option: sense * _size(option[1]))
    latest, label = _latest(subject, best), subject.label(subject.first(best))
    if not best.arithmetic and name in when(latest) and label == subject.label(subject.first(next_best)):
        figure = dated(latest.but(period=None), linked_figure(best))
        winner = f"{was(label, [latest])} {form}{when(latest)}, at {figure}"
    else:
        winner = f"{was(plain(name, None), [latest])} the {form}, at {dated(latest, linked_figure(best))}"
    return Wording(f"{winner}, followed by {plain(rival, None)} at {linked_figure(next_best)}.", name)


def _size(result: Result) -> Decimal:
    if result.exact is None:
        raise Unfounded("A comparison stands where a figure is needed.")
    return in_units(result.exact)


def _list(subject: Subject) -> Wording:
    if not subject.results:
        raise Unfounded("The draft has no formula.")
    label = subject.label(subject.first(subject.results[0]))
    return Wording(*set_in_words(subject.claim, subject.draft, subject.results, subject.ledger, label))


def _select(subject: Subject) -> Wording:
    if not subject.results:
        raise Unfounded("The draft has no formula.")
    options = zip(_option_names(subject), subject.results, strict=True)
    names = [name for name, result in options if result.holds is not False]
    inputs = _inputs(subject, [id for result in subject.results for id in result.evidence_ids])
    return Wording(f"{listed(names or ['None'])}, going by {told(inputs)}.", "; ".join(names or ["None"]))


def _words(subject: Subject) -> Wording:
    draft, cited = subject.draft, subject.ledger.cited(subject.draft)
    quotations = [piece for piece in cited if piece.quantity is None]
    if not draft.wording and not quotations:
        raise Unfounded("The draft quotes nothing.")
    quoted = "; ".join(dict.fromkeys(piece.quote.strip() for piece in quotations))
    short = _filled(subject, draft.short_wording, dating=False) or quoted
    if draft.wording:
        statement = with_quotations_linked(_filled(subject, draft.wording, dating=True), quotations)
        inputs = [id for result in subject.results if result.arithmetic for id in result.evidence_ids]
        workings = f" Computed from {told(_inputs(subject, inputs))}." if inputs else ""
        return Wording(statement + workings, short or statement)
    spans = [piece for piece in quotations if piece.kind == "span"]
    sentences = [
        with_quotations_linked(sentence, (piece for piece in spans if piece.context == sentence))
        for sentence in dict.fromkeys(piece.context for piece in spans)
    ]
    if sentences:
        return Wording(f"The report says: “{' '.join(sentences)}”", short)
    return Wording(f"The table gives: {'; '.join(distinct(map(_under_labels, quotations)))}.", short)


def _under_labels(cell: Evidence) -> str:
    labels = ", ".join((*cell.row[-1:], *cell.column[-1:])) if cell.kind == "cell" else ""
    return linked(cell.quote.strip(), cell) + (f" ({labels})" if labels else "")


def _filled(subject: Subject, wording: str, dating: bool) -> str:
    """Each placeholder becomes its result, with the period that the evidence has, whatever the words say."""

    sentences = [piece.context for piece in subject.ledger.cited(subject.draft) if piece.kind == "span"]

    def figures(number: int) -> str:
        formulas = subject.draft.approach.formulas
        if not 1 <= number <= len(formulas):
            raise Unfounded("The statement has a placeholder with no formula.")
        results = [result for result in subject.results if result.formula == formulas[number - 1]]
        undated = not dating and len(formulas) == 1
        return listed(
            [linked_figure(r) if undated else dated(_latest(subject, r), linked_figure(r)) for r in results]
        )

    first, *rest = PLACEHOLDER.split(wording)
    filled = with_hedges_of(sentences, first)
    for number, after in zip(rest[::2], rest[1::2], strict=True):
        shown, typed = figures(int(number)), hedge_before(filled, len(filled))
        if typed and shown[0].islower():
            filled = filled[: typed.start]  # The figure brings its own hedge.
        filled += shown + with_hedges_of(sentences, after)
    return filled.strip()


def _stored(subject: Subject) -> str:
    """Says which values were used, where a spreadsheet shows them rounded."""
    pieces = [piece for piece in subject.ledger.cited(subject.draft) if piece.shown is not None]
    if len(pieces) > MOST_OPERANDS_LISTED:
        return "The values used are those that the file stores, which it shows rounded."
    pairs = distinct(f"{linked_figure(piece)} (shown as {piece.quote})" for piece in pieces)
    return f"The file stores {listed(pairs)}." if pairs else ""


def _grounds(cited: list[Evidence]) -> list[str]:
    """The words that a model read context from, so that a reader can judge them too."""
    sentences = []
    for piece in cited:
        for grounds in piece.grounds:
            parts = [_called(part, piece, grounds.words) for part in grounds.parts]
            said = (
                f"The {listed(parts)} {'are' if parts[1:] else 'is'} read from" if parts else "For context:"
            )
            sentences.append(f"{said} “{grounds.words}”{f' ({grounds.where})' * bool(grounds.where)}.")
    return list(dict.fromkeys(sentences))


def _called(part: str, piece: Evidence, words: str) -> str:
    """ "$M" may be cited for its currency alone, and must not seem to give the figure a scale."""
    unit, printed = piece.quantity and piece.quantity.unit, find_unit(words)
    if part == "unit" and unit and not (unit.scale or unit.measure) and printed and printed.currency:
        return "currency"
    return f"entity, {piece.issuer}," if part == "entity" else part


def _disclosures(ledger: Ledger) -> list[str]:
    others = (ledger.evidence[id] for id in dict.fromkeys(conflict.other for conflict in ledger.conflicts))
    return [f"Another place disagrees: {other.where} gives {linked_and_dated(other)}." for other in others]


_FORMS: dict[Form, Callable[[Subject], Wording]] = {
    "figure": _figure,
    "direction": _direction,
    "verdict": _verdict,
    "highest": _extreme,
    "lowest": _extreme,
    "select": _select,
    "words": _words,
    "list": _list,
    "trend": _list,
    "descending": _list,
    "ascending": _list,
}
