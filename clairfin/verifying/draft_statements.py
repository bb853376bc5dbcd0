"""Finds a draft's statements, its sentences and the cells of its tables, with what each stands under."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from clairfin.documents.model import Cell, Document, Passage, Place, Table
from clairfin.documents.sentences import sentence_spans
from clairfin.errors import InputError
from clairfin.facts.change_columns import is_change
from clairfin.facts.ids import cell_id
from clairfin.facts.making import facts_of
from clairfin.facts.model import Fact
from clairfin.facts.prose.grammar import pattern
from clairfin.facts.prose.hedged_figures import hedge_of
from clairfin.facts.prose.passage_figures import LONGEST_SENTENCE
from clairfin.facts.prose.sentence_periods import period_mentions
from clairfin.facts.undated_labels import timeless
from clairfin.finance.periods import Period
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import CURRENCY_PATTERN, SCALE_PATTERN, Unit
from clairfin.library import Entry, Library
from clairfin.query import cues
from clairfin.query.model import When
from clairfin.state.verification import Check, Statement
from clairfin.verifying.drafts import BULLETS
from clairfin.verifying.sentence_checks import Context, Sentence
from clairfin.verifying.subjects import subject_in

MOST_CHECKS = 1000
Issuers = Callable[[str], list[str]]
"""The issuers that some words name."""

MOST_WORDS_OF_A_HEADING = 9
_UNIT = pattern(rf"\([^()]*(?:{SCALE_PATTERN}|{CURRENCY_PATTERN})[^()]*\)|\b(?:{SCALE_PATTERN})\b|[$€£%]")
_PLAIN_HEADER = pattern(
    r"\b(?:value|amount|figure|actual|result|reported|change|chg|growth|variance|y-?o-?y|y/y|vs)s?\b"
)


def statements_in(draft: Document, issuers: Issuers) -> list[Statement]:
    sentences, cells, facts = list[Statement](), list[Statement](), facts_of(draft).by_id
    title, section, styled, issuer = list[str](), list[str](), tuple[str, ...](), ""
    for at, passage in enumerate([*draft.passages, None]):
        for table in (each for each in draft.tables if each.passages_before == at):
            under = _under([*title, *(table.headings or styled), *section, table.caption], issuer, issuers)
            cells += _cells(
                table, facts, under, Context(_period_of(under.headings), notation=draft.profile.notation)
            )
        if passage is None or passage.kind == "cell":
            continue
        if passage.headings != styled:
            styled, section = passage.headings, []
        under = _under([*title, *styled, *section], issuer, issuers)
        found = list(
            _sentences(
                passage, under, Context(_period_of(under.headings), notation=draft.profile.notation), issuers
            )
        )
        sentences += found
        issuer = found[-1].issuer if found else next(iter(issuers(passage.text)), under.issuer)
        if not found and _looks_like_a_heading(passage):
            title, section = (title, [passage.text]) if at else ([passage.text], [])
    unread = (
        _unchecked(f"Part of the draft could not be read. {each.message}", Place(each.page))
        for each in draft.problems
        if not each.unseen
    )
    return [*sentences, *cells, *unread]


def _looks_like_a_heading(passage: Passage) -> bool:
    """Plain text and bold lines have no styles to say so."""
    short = len(passage.text.split()) <= MOST_WORDS_OF_A_HEADING and passage.text[-1:] not in ".!?"
    return passage.kind == "heading" or (short and passage.kind != "item")


def _under(headings: list[str], issuer: str, issuers: Issuers) -> Statement:
    """What the statements under these headings share. The nearest that names an issuer gives it to them."""
    headings = list(dict.fromkeys(filter(None, headings)))
    named = [names[0] for names in map(issuers, headings) if len(names) == 1]
    return Statement(text="", headings=headings, issuer=named[-1] if named else issuer, checks=[])


def _period_of(headings: list[str]) -> Period | None:
    mentions = (mention for heading in reversed(headings) for mention in period_mentions(heading, None))
    # A day in a heading is the memo's own date as often as not.
    periods = (
        m.period for m in mentions if m.period and not m.base and (m.period.months or not m.period.day)
    )
    return next((period for period in periods if period.year), None)


def _unchecked(text: str, place: Place) -> Statement:
    """It comes back as not found, so that a strict check does not pass over it."""
    return Statement(text=text, place=place.name, checks=[Check(kind="level", stated="")])


def _sentences(passage: Passage, under: Statement, context: Context, issuers: Issuers) -> Iterator[Statement]:
    for item in re.split(f"[{BULLETS}]", passage.text):
        own, before = context, list[str]()
        for text in (item[start:end] for start, end in sentence_spans(item)):
            if len(text) > LONGEST_SENTENCE:
                yield _unchecked(text, passage.place)
                continue
            named = issuers(text)
            under = under.but(issuer=named[0]) if named else under
            sentence = Sentence(text, own, named)
            checks = [each for each in sentence.checks() if each.quantity or passage.kind != "heading"]
            if checks:
                heading = subject_in(timeless(under.headings[1:][-1:]))
                checks = [each.but(hints=each.hints or heading) for each in checks]
                yield under.but(text=text, place=passage.place.name, before=before, checks=checks)
                own = replace(own, subject=checks[-1].words)
            if sentence.period:
                own = replace(own, carried=sentence.period, in_passing=bool(before))
            before = [*before[-3:], text]


def _cells(table: Table, facts: dict[str, Fact], under: Statement, context: Context) -> Iterator[Statement]:
    for cell in table.cells:
        labels = f"{', '.join(filter(None, (*cell.row, *cell.column)))}: "
        text, fact = labels + cell.text, facts.get(cell_id("", table.id, cell))
        words = subject_in(
            _UNIT.sub(" ", f"{timeless(cell.row)} {_PLAIN_HEADER.sub('', timeless(cell.column))}")
        )
        if fact:
            checks = [_of_cell(cell, fact, words, context.period)]
        elif cell.value is not None or cell.disputed:
            yield _unchecked(f"{text} may be read in more than one way.", cell.place)
            continue
        else:
            own = replace(context, subject=words, period=cell.period or context.period)
            checks = Sentence(cell.text[:LONGEST_SENTENCE], own).checks()
        # Where the rows are regions or years, only the title says what is measured.
        title = subject_in(_UNIT.sub(" ", timeless([table.stub, *under.headings[-1:]])))
        checks = [
            each.but(start=len(labels) + each.start, end=len(labels) + each.end, hints=title)
            for each in checks
        ]
        if checks:
            yield under.but(
                text=text, place=cell.place.name, checks=[c.but(words=c.words or title) for c in checks]
            )


def _of_cell(cell: Cell, fact: Fact, words: str, around: Period | None) -> Check:
    # Digits under no scale may be in any, so a lone "$" must not make them whole dollars.
    unit = fact.unit if fact.unit.scale or fact.unit.measure else Unit()
    changed = is_change(cell.column) or bool(fact.base)
    return Check(
        kind="change" if changed else "level",
        stated=cell.text,
        end=len(cell.text),
        words=words,
        when=When(fact.period or around),
        base=fact.base,
        step=bool(cues.STEPS.search(" ".join(cell.column))),
        basis="" if cell.status in ("actual", "provisional") else cell.status,
        past=False,
        quantity=Quantity(fact.value, unit, hedge=hedge_of(cell.text)),
        direction=(-1 if fact.value < 0 else 1) * changed,
    )


def statements_of(draft: Document, library: Library, entries: list[Entry]) -> list[Statement]:
    statements = statements_in(draft, partial(_issuers, library, entries))
    if sum(len(statement.checks) for statement in statements) > MOST_CHECKS:
        raise InputError(f"The draft has over {MOST_CHECKS:,} figures to check. Check it in parts.")
    return statements


def _issuers(library: Library, entries: list[Entry], words: str) -> list[str]:
    """Those of the documents' issuers that these words name, where it matters who is meant."""
    held = {entry.id: entry.profile.issuer for entry in entries or library.entries()}
    named = [name for name in library.issuers_named(words) if any(e.id in held for e in library.route(name))]
    # With one issuer it matters only that a name such as 3M is no figure.
    return named if len(set(held.values())) > 1 else [name for name in named if name[0].isdigit()]
