"""Puts a few paragraphs before the prose reasoner, with no search in between."""

from types import SimpleNamespace

from clairfin.documents.model import Document, Passage, Place, Profile
from clairfin.finance.period_parser import period_of
from clairfin.library import Hit, Library
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.lexicon import load_lexicon
from clairfin.reasoners.local.prose import choose_in_labels, choose_in_prose, plan_in_words
from clairfin.reasoners.protocol import Candidates
from clairfin.settings import load_settings
from clairfin.state.claims import Approach, Claim, Operand

_EMBED = {}


def shelf_of(paragraphs, tables=(), year="2023"):
    passages = tuple(Passage(f"p{at}", text, Place(1)) for at, text in enumerate(paragraphs))
    profile = Profile(issuer="Norland Ferries", period=period_of([year]))
    document = Document(1, passages, tuple(tables), profile=profile)
    embed = _EMBED.setdefault("embed", Library(load_settings()).embed)
    library = SimpleNamespace(document=lambda _: document, embed=embed)
    return Shelf(library, [SimpleNamespace(id="d", name="report.pdf", profile=profile)])


def chosen(claim, shelf):
    hits = [Hit("d", (passage.id,), 1.0) for passage in shelf.document("d").passages]
    return choose_in_prose(Candidates(claim.text, claim, shelf, "text", hits), load_lexicon())


def quoted(question, *paragraphs, tables=()):
    shelf = shelf_of(paragraphs, tables)
    choice = chosen(plan_in_words(question, shelf), shelf)
    return [shelf.copy(pick.evidence).quote for pick in choice.picks]


def listed(question, table):
    shelf = shelf_of([], [table])
    candidates = Candidates(
        question, plan_in_words(question, shelf), shelf, "table", [Hit("d", ("t0",), 1.0)]
    )
    return [shelf.copy(pick.evidence).quote for pick in choose_in_labels(candidates, load_lexicon()).picks]


def figure_picks(metric, period, *paragraphs, question=""):
    shelf, question = shelf_of(paragraphs), question or f"What was the {metric} in {period}?"
    operand = Operand(name="a", metric=metric, period=period_of([period]))
    claim = Claim(
        text=question, operands=[operand], approaches=[Approach(type="FACT_NUMERIC", formulas=["a"])]
    )
    choice = chosen(claim, shelf)
    return [(shelf.copy(pick.evidence), pick) for pick in choice.picks]


def stated(metric, period, *paragraphs, question=""):
    picks = figure_picks(metric, period, *paragraphs, question=question)
    return float(picks[0][0].quantity.value) if picks else None
