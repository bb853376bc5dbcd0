"""A document's tables and charts, with the words that stand around them."""

import threading
from collections import OrderedDict
from functools import cached_property

from clairfin.documents.model import Document
from clairfin.library import Entry
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.charts import ChartSheet
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.sheets import Setting, Sheet, TableSheet

CATALOGUES_KEPT = 24


class Catalogue:
    def __init__(self, entry: Entry, document: Document) -> None:
        self.document = document
        profile = document.profile
        periods = (cell.period for table in document.tables for cell in table.cells if cell.period)
        period = profile.period or max(
            (p for p in periods if p.year), key=lambda p: p.year or 0, default=None
        )
        issuer = frozenset(stems(profile.issuer))
        setting = Setting(
            entry.id,
            profile.calendar,
            period,
            issuer,
            issuer | set(stems(f"{profile.title} {entry.name.replace('_', ' ')}")),
        )
        self.sheets: list[Sheet] = [
            *(TableSheet(setting, table) for table in document.tables if table.agreed),
            *(ChartSheet(setting, chart) for chart in document.charts if chart.series),
        ]
        self._nearby: dict[int | None, frozenset[str]] = {}

    @cached_property
    def _pages(self) -> dict[int | None, list[str]]:
        pages: dict[int | None, list[str]] = {}
        for passage in self.document.passages:
            pages.setdefault(passage.place.page, []).append(passage.text)
        return pages

    def nearby(self, sheet: Sheet) -> frozenset[str]:
        """The stems of the prose on a sheet's page."""
        if sheet.page not in self._nearby:
            self._nearby[sheet.page] = frozenset(stems(" ".join(self._pages.get(sheet.page, ()))))
        return self._nearby[sheet.page]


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
