"""Answers "what are the components of X" with the labels of a table's rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from clairfin.documents.model import RowLabel, Table
from clairfin.facts.ids import label_id
from clairfin.reasoners.local.lexicon import Lexicon, stems
from clairfin.reasoners.local.prose.asking import Ask
from clairfin.reasoners.local.prose.matching import surplus
from clairfin.reasoners.local.prose.sentences import Source, sources_on
from clairfin.reasoners.local.prose.topics import topic_of
from clairfin.reasoners.local.prose.words import tokens, word_lists
from clairfin.reasoners.protocol import Candidates
from clairfin.state.claims import QUOTE
from clairfin.state.evidence import Choice, Pick

# Below a sentence that says the same outright.
BEST_CONFIDENCE = 0.8
LEAST_CONFIDENCE = 0.6
NAMED_TABLE_BONUS = 0.15
MOST_LABELS = 20
IN_MEMBERS, IN_TABLE, IN_IDENTITY = 1.0, 0.8, 0.9
COVERAGE_COST, MISSING_COST, SURPLUS_COST = 0.6, 0.05, 0.04
# Words for how rows make a total, which no table prints.
_ADDING_UP = "calculation computed"
_PARTS_OF_A_FIRM = re.compile(r"\b(?:segments|divisions|regions|countries|markets)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Group:
    name: str
    members: list[RowLabel]


def choose_labels(ask: Ask, candidates: Candidates, lexicon: Lexicon) -> Choice:
    if ask.want not in ("members", "parts"):
        return Choice()
    sources = {source.id: source for source in sources_on(candidates.shelf, ask.question)}
    lists = []
    for hit in candidates.hits:
        table = candidates.shelf.table(hit.document, hit.items[0])
        years = {cell.period.year for cell in table.cells if cell.period}
        if not years or all(period.year in years for period in ask.periods):
            groups = (group for group in _groups(table) if 1 < len(group.members) <= MOST_LABELS)
            fitting = (group for group in groups if _may_list(ask, group, lexicon))
            lists += [_picks(ask, sources[hit.document], table, group, lexicon) for group in fitting]
    best = max(lists, key=lambda picks: picks[0].confidence, default=[])
    return Choice(picks=best) if best and best[0].confidence >= LEAST_CONFIDENCE else Choice(rivals=best[:1])


def _may_list(ask: Ask, group: _Group, lexicon: Lexicon) -> bool:
    """Revenue and profit may be the sections of a table of segments, but they are no segments."""
    labels = [frozenset(stems(label.text)) for label in group.members]
    items = sum(bool(word_lists().measures & label - frozenset.intersection(*labels)) for label in labels)
    if _PARTS_OF_A_FIRM.search(ask.focus) and 2 * items >= len(group.members):
        return False
    return not lexicon.vocabulary.clash(ask.topic, group.name)


def _groups(table: Table) -> Iterator[_Group]:
    """The rows of each section, the rows that each total adds up, and the table's outermost rows."""
    totals = {cell.row_index for cell in table.cells if cell.total}
    filled = {cell.row_index for cell in table.cells}
    parents = {label.path[:-1] for label in table.labels}
    sections: dict[tuple[str, ...], list[RowLabel]] = {}
    for label in table.labels:
        if label.row_index in filled or label.path in parents:
            sections.setdefault(label.path[:-1], []).append(label)
    for path, labels in sections.items():
        added: list[RowLabel] = []
        runs = []
        for label in labels:
            if label.row_index in totals:
                runs.append(_Group(label.text, added))
            added = [label] if label.row_index in totals else [*added, label]
        name = path[-1] if path else f"{table.caption} {table.stub}"
        parts = [label for label in labels if label.row_index not in totals]
        yield _Group(name, runs[0].members if runs and len(runs[0].members) > 1 else parts)
        yield from runs


def _picks(ask: Ask, source: Source, table: Table, group: _Group, lexicon: Lexicon) -> list[Pick]:
    wanted = topic_of(ask.topic, lexicon, source, f"{ask.focus} {_ADDING_UP}")
    name = frozenset(stems(group.name))
    shared = frozenset.intersection(*(frozenset(stems(label.text)) for label in group.members))
    columns = {part for cell in table.cells for part in cell.column}
    around = " ".join(
        [table.caption, table.stub, *table.headings[-1:], *group.members[0].path[:-1], *columns]
    )
    layers = [(name, 1.0), (name | shared, IN_MEMBERS), (name | frozenset(stems(around)), IN_TABLE)]
    layers.append((source.identity, IN_IDENTITY))
    credits = {word: max(word.credit(found) * credit for found, credit in layers) for word in wanted.words}
    missing = sum(not credit and word.stem in wanted.telling for word, credit in credits.items())
    weights = [word.weight for word in credits]
    coverage = fmean(credits.values(), weights) if wanted.telling else IN_TABLE
    extra = surplus(tokens(group.name), wanted.explained(name), lexicon, source.identity)
    confidence = BEST_CONFIDENCE + NAMED_TABLE_BONUS * ask.tabular
    confidence -= COVERAGE_COST * (1 - coverage) + MISSING_COST * missing + SURPLUS_COST * extra
    features = {"coverage": coverage, "label_coverage": 1 / (1 + extra), "missing_words": missing}
    return [
        Pick(
            operand=QUOTE,
            evidence=label_id(source.id, table.id, label.row_index),
            confidence=round(max(confidence, 0.0), 3),
            features=features,
        )
        for label in group.members
    ]
