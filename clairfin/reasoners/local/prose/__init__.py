"""The local reasoner's work on prose: figures that sentences state, and answers in the report's own words."""

from clairfin.facts.prose.grammar import direction_of, movements_in
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.prose.asking import Ask, Precedence, one_figure_in, read_question
from clairfin.reasoners.local.prose.labels import choose_labels
from clairfin.reasoners.local.prose.quoting import choose_quotation
from clairfin.reasoners.local.prose.sentences import paragraphs_of, sources_on
from clairfin.reasoners.local.prose.stated import choose_stated
from clairfin.reasoners.local.prose.words import tokens
from clairfin.reasoners.protocol import Candidates, Case
from clairfin.state.claims import QUOTE, STATED, Approach, Claim, Operand
from clairfin.state.evidence import Choice
from clairfin.state.ledger import Argument, Attack, Draft

SELF_DESCRIPTION = "business overview: we are a leading global company"
_LINKS = {
    "meaning": ("defined", "represents"),
    "identity": ("defined", "refers"),
    "parts": ("consists", "includes"),
}
NARROW_MARGIN = 0.2


def precedence_of_words(question: str) -> Precedence:
    """Whether to try only words for a question, or words before or after any figure that it may ask for."""
    return read_question(question).precedence


def plan_in_words(question: str, shelf: Shelf) -> Claim:
    ask = read_question(question)
    issuers = {stem for source in sources_on(shelf, question) for stem in source.identity}
    words = [token for token in tokens(ask.topic) if token.stems]
    telling = [token for token in words if not issuers.issuperset(token.stems)] or words
    metric = " ".join(ask.topic[token.start : token.end] for token in telling) or question
    metric = SELF_DESCRIPTION if ask.want == "business" else metric
    period = max(ask.periods, key=lambda each: each.year or 0, default=None)
    return Claim(
        text=question,
        operands=[
            Operand(name=QUOTE, metric=metric, phrases=_wordings(ask, metric), period=period, many=True)
        ],
        approaches=[Approach(type="CAUSE_ATTRIBUTION", form="words")],
    )


def with_stated_figure(claim: Claim) -> Claim:
    """The claim with a last approach: that one sentence states the very figure that its question asks for.

    That needs no parse of the question, so it still works where the parse is garbled.
    """
    lookups = [each for each in claim.approaches if each.form == "figure" and len(each.formulas) == 1]
    metric = one_figure_in(claim.text)
    if not metric or any(claim.operand(each.formulas[0]) for each in lookups):
        return claim
    period = max(read_question(claim.text).periods, key=lambda each: each.year or 0, default=None)
    operand = Operand(name=STATED, metric=metric, period=period)
    approach = Approach(type="FACT_NUMERIC", formulas=[STATED], name="the figure stated")
    return claim.but(operands=[*claim.operands, operand], approaches=[*claim.approaches, approach])


def _wordings(ask: Ask, metric: str) -> list[str]:
    """How the sentence that answers may be worded, for the search."""
    moved = {1: ("increased", "rose"), -1: ("decreased", "declined", "fell")}.get(ask.direction, ("",))
    if ask.want == "cause":
        return [f"{metric} {verb} due" for verb in moved]
    return [f"{metric} {link}" for link in _LINKS.get(ask.want, ())]


def choose_in_prose(candidates: Candidates, lexicon: Lexicon) -> Choice:
    paragraphs = paragraphs_of(candidates)
    choice = Choice()
    for operand in candidates.claim.operands:
        if operand.name == QUOTE:
            found = choose_quotation(
                read_question(candidates.claim.text), candidates.shelf, paragraphs, lexicon
            )
        else:
            found = choose_stated(operand, candidates.claim, candidates.shelf, paragraphs, lexicon)
        # Where figures were sought first, what they lacked says more.
        only_words = len(candidates.claim.operands) == 1
        choice = Choice(
            picks=choice.picks + found.picks,
            rivals=choice.rivals + found.rivals,
            remark=found.remark if only_words else "",
        )
    return choice


def choose_in_labels(candidates: Candidates, lexicon: Lexicon) -> Choice:
    """For a claim in words, the row labels that list what the question asks for."""
    if candidates.claim.operand(QUOTE) is None:
        return Choice()
    return choose_labels(read_question(candidates.claim.text), candidates, lexicon)


def worded(case: Case) -> Draft | None:
    """The leading draft. One that quotes which way something moved says "Up" or "Down" first."""
    ledger = case.trial.ledger
    draft = ledger.leading
    if (
        draft is None
        or draft.approach.form != "words"
        or read_question(case.trial.claim.text).want != "direction"
    ):
        return draft
    quote = ledger.cited(draft)[0].quote
    ways = {direction_of(each) for each in movements_in(quote)}
    return draft.but(short_wording="Up" if ways == {1} else "Down") if len(ways) == 1 else draft


def prose_attacks(case: Case, argument: Argument) -> list[Attack]:
    """Doubts about the prose in a draft. What would be fatal was never picked."""
    attacks = []
    for pick in case.trial.ledger.picks_behind(argument.draft):
        features = pick.features
        if not features.get("in_prose"):
            continue
        if features.get("cause") and features["cue"] < 1:
            detail = "The sentence implies the cause without calling it one."
            attacks.append(Attack(kind="causal_overclaim", severity="medium", detail=detail))
        if features.get("missing_words"):
            detail = "The passage lacks a word of the question."
            attacks.append(Attack(kind="scope", severity="medium", detail=detail))
        if features.get("margin", 1.0) < NARROW_MARGIN:
            detail = "Another sentence fits the question about as well."
            attacks.append(Attack(kind="citation_gap", severity="low", detail=detail))
    return list(dict.fromkeys(attacks))
