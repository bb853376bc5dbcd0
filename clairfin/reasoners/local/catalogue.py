"""A document's tables and charts, with the words that stand around them."""

import re
import threading
from collections import Counter, OrderedDict
from functools import cached_property
from pathlib import PurePath

from clairfin.documents.model import Document
from clairfin.library import Entry
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.aliases import (
    StandIns,
    abbreviated,
    abbreviations_in,
    derived,
    initialled,
    respelled,
)
from clairfin.reasoners.local.charts import ChartSheet
from clairfin.reasoners.local.lexicon import Stems, load_lexicon, stems
from clairfin.reasoners.local.sheets import Setting, Sheet, TableSheet

CATALOGUES_KEPT = 24
PAGES_BETWEEN_STATEMENTS = 3
FULL_SET = 4
_CAPITALS = re.compile(r"\b[A-Z]{3,5}s?\b(?! [A-Z]{3})(?<![A-Z] [A-Z]{3})")
FEWEST_MENTIONS, HOME_LEAD = 4, 1.5
_OF_AN_ECONOMY = re.compile(r"\bGDP\b|\bCPI\b|[Mm]onetary policy|[Ff]iscal (?:policy|deficit)")


class Catalogue:
    def __init__(self, entry: Entry, document: Document) -> None:
        self.id, self.document = entry.id, document
        profile = document.profile
        periods = (cell.period for table in document.tables for cell in table.cells if cell.period)
        period = profile.period or max(
            (p for p in periods if p.year), key=lambda p: p.year or 0, default=None
        )
        issuer = frozenset(stems(profile.issuer))
        self._home = _home_of(document)
        setting = Setting(
            entry.id,
            profile.calendar,
            period,
            issuer,
            issuer
            | set(stems(f"{profile.title} {PurePath(entry.name).stem.replace('_', ' ')} {self._home}")),
        )
        self.setting = setting
        self.sheets: list[Sheet] = [
            *(TableSheet(setting, table) for table in document.tables if table.agreed),
            *(ChartSheet(setting, chart) for chart in document.charts if chart.series),
        ]
        for sheet in _main_statements(self.sheets):
            sheet.primary = True
        self.statements = {sheet.statement for sheet in self.sheets if sheet.primary}
        self._nearby: dict[int | None, frozenset[str]] = {}

    @cached_property
    def _pages(self) -> dict[int | None, list[str]]:
        pages: dict[int | None, list[str]] = {}
        for passage in self.document.passages:
            pages.setdefault(passage.place.page, []).append(passage.text)
        return pages

    @cached_property
    def _abbreviations(self) -> dict[str, Stems]:
        return abbreviations_in(passage.text for passage in self.document.passages)

    @cached_property
    def _printed(self) -> frozenset[str]:
        return frozenset().union(*(sheet.all_stems for sheet in self.sheets))

    @cached_property
    def _capitals(self) -> frozenset[str]:
        labels = {part for table in self.document.tables for cell in table.cells for part in cell.row}
        labels |= {series.name for chart in self.document.charts for series in chart.series}
        return frozenset(stems(" ".join(_CAPITALS.findall(" ".join(labels)))))

    @cached_property
    def _prose(self) -> str:
        return " ".join(passage.text for passage in self.document.passages).lower()

    def stand_ins(self, metric: str) -> StandIns:
        """What this document prints for words of a metric."""
        asked = stems(metric)
        unprinted = [stem for stem in asked if stem not in self._printed]
        # The slip may be the question's or a table's. If the prose has both words, it is neither's.
        slips = {
            stem: others
            for stem, others in respelled(unprinted, self._printed).items()
            if not all(word in self._prose for word in (stem, *others[0][0]))
        }
        found = (
            abbreviated(asked, self._abbreviations),
            slips,
            initialled(asked, self._capitals, self._home),
            derived(asked, self._printed),
        )
        return {stem: [other for each in found for other in each.get(stem, ())] for stem in asked}

    def nearby(self, sheet: Sheet) -> frozenset[str]:
        """The stems of the prose on a sheet's page."""
        if sheet.page not in self._nearby:
            self._nearby[sheet.page] = frozenset(stems(" ".join(self._pages.get(sheet.page, ()))))
        return self._nearby[sheet.page]


def _home_of(document: Document) -> str:
    """The economy that an official report is about, which its tables need not name. A company has none."""
    if not document.pages or any(table.statement == "cash_flow" for table in document.tables):
        return ""
    prose = " ".join(passage.text for passage in document.passages)
    if len(_OF_AN_ECONOMY.findall(prose)) < FEWEST_MENTIONS:
        return ""
    ranked = [*Counter(load_lexicon().place_mentions(prose)).most_common(2), ("", 0), ("", 0)]
    (place, mentions), (_, next_most) = ranked[:2]
    return place if mentions >= max(FEWEST_MENTIONS, HOME_LEAD * next_most) else ""


def _main_statements(sheets: list[Sheet]) -> list[Sheet]:
    """The first of the fullest runs of statements. A subsidiary's or a guarantor's stand apart from it."""
    runs: list[list[Sheet]] = []
    for sheet in (sheet for sheet in sheets if sheet.statement):
        if runs and (sheet.page or 0) - (runs[-1][-1].page or 0) <= PAGES_BETWEEN_STATEMENTS:
            runs[-1].append(sheet)
        else:
            runs.append([sheet])
    main = max(runs, key=lambda run: min(len({sheet.statement for sheet in run}), FULL_SET), default=[])
    kinds = {sheet.statement for sheet in main}
    return main + [sheet for sheet in sheets if sheet.statement and sheet.statement not in kinds]


_kept: OrderedDict[str, Catalogue] = OrderedDict()
_lock = threading.Lock()


def catalogue_of(shelf: Shelf, entry: Entry) -> Catalogue:
    document = shelf.document(entry.id)
    with _lock:
        catalogue = _kept.pop(entry.id, None)
        if catalogue is None or catalogue.document is not document:
            catalogue = Catalogue(entry, document)
        _kept[entry.id] = catalogue
        if len(_kept) > CATALOGUES_KEPT:
            _kept.popitem(last=False)
        return catalogue
