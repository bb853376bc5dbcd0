"""From a draft to an argument, through every check that code can make."""

from collections.abc import Collection
from decimal import Decimal

from clairfin.audit.added_periods import joined, partial_sum
from clairfin.audit.binding_check import binding_faults
from clairfin.audit.figure_check import check_wording, is_figure_free, labels_of, years_are_known
from clairfin.audit.formula_check import check_formula
from clairfin.audit.links import unlinked, without_links
from clairfin.audit.naming import dated
from clairfin.audit.period_check import asked_periods, doubts_on_periods, period_attacks
from clairfin.audit.phrasing import Subject, put_into_words
from clairfin.audit.results import Unfounded, with_ends_meant, work_out
from clairfin.audit.scope import scope_attacks
from clairfin.audit.wording_check import wording_attacks
from clairfin.library.mentions import strangers_in
from clairfin.library.shelf import Shelf
from clairfin.state.claims import Claim
from clairfin.state.ledger import Argument, Attack, DraftAnswer, Ledger


def argue(
    question: str, claim: Claim, draft: DraftAnswer, ledger: Ledger, standard: Collection[Decimal] = ()
) -> Argument:
    """Raises Unfounded unless every figure is copied or computed. `standard` is as in check_formula."""
    ledger = with_ends_meant(question, draft, ledger)
    results = work_out(draft, ledger.evidence)
    for result in results:
        check_formula(result, question, ledger.evidence, standard)
    cited = ledger.cited(draft)
    if not cited:
        raise Unfounded("The draft cites no evidence.")
    definitions = [question, *labels_of(cited), *map(str, standard)]
    if not is_figure_free(draft.approach.assumption, definitions):
        raise Unfounded("The assumption has a figure that code did not copy or compute.")
    if not years_are_known(draft.approach.assumption, question, cited):
        raise Unfounded("The assumption names a year that neither the question nor its evidence does.")
    if draft.approach.form == "words":
        check_wording(draft.wording, draft.short_wording, question, cited)
    whole = joined(claim, draft, results, ledger)
    statement, short_answer = put_into_words(
        Subject(question, claim, whole.draft, whole.ledger, whole.results)
    )
    worded = len(without_links(statement))
    statement, links = unlinked(f"{statement} {whole.told}".rstrip())
    # A sum over a period goes under the id of its first part, which does not print it.
    sums = {
        id for id, piece in whole.ledger.evidence.items() if piece.quantity != ledger.evidence[id].quantity
    }
    links = [
        each.but(evidence=None) if each.evidence in sums and each.end <= worded else each for each in links
    ]
    return Argument(
        draft=draft,
        results=results,
        statement=statement,
        short_answer=without_links(short_answer),
        links=links,
    )


def binding_attacks(question: str, claim: Claim, argument: Argument, ledger: Ledger) -> list[Attack]:
    """The near misses that no reasoner can overrule."""
    whole = joined(claim, argument.draft, argument.results, ledger)
    as_wholes = argument.but(draft=whole.draft, results=whole.results)
    case = (question, claim, as_wholes, whole.ledger)
    attacks = period_attacks(*case) or binding_faults(*case)
    if not attacks and (fault := partial_sum(claim, whole.draft, whole.ledger)):
        attacks = [Attack(kind="temporal", severity="high", detail=fault)]
    return [*attacks, *conflict_attacks(ledger)]


def overrulable_attacks(
    question: str, claim: Claim, argument: Argument, ledger: Ledger, shelf: Shelf
) -> list[Attack]:
    """The near misses that rest on matching words, or on a guess. Only a chat model may overrule them."""
    return [
        *wording_attacks(question, claim, argument.draft, ledger),
        *scope_attacks(claim.text, ledger.cited(argument.draft), strangers_in(claim.text, shelf)),
        *doubts_on_periods(question, claim, argument, ledger),
        *_doubt_on_a_sum(question, claim, argument, ledger),
    ]


def _doubt_on_a_sum(question: str, claim: Claim, argument: Argument, ledger: Ledger) -> list[Attack]:
    """Only a reader can tell whether a question about a year means all of it."""
    asked = asked_periods(question)
    if len(asked) != 1 or not any(piece.vouched for piece in ledger.cited(argument.draft)):
        return []
    whole = joined(claim, argument.draft, argument.results, ledger)
    fault = partial_sum(claim, whole.draft, whole.ledger, asked[0])
    return [Attack(kind="temporal", severity="medium", detail=fault)] if fault else []


def conflict_attacks(ledger: Ledger) -> list[Attack]:
    """A conflict that the draft wins is disclosed in its statement, and is no ground for an attack."""
    attacks = []
    for conflict in ledger.conflicts:
        if conflict.outcome != "prevails":
            used, other = ledger.evidence[conflict.used], ledger.evidence[conflict.other]
            why = "nothing decides between them" if conflict.outcome == "tied" else "the second outranks it"
            detail = f"{used.where} gives {dated(used)}, but {other.where} gives {dated(other)}, and {why}."
            attacks.append(Attack(kind="numeric", severity="high", detail=detail))
    return attacks
