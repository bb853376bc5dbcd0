"""Searches reports for passages, table rows and charts."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from clairfin.api.basis import settings_key
from clairfin.api.documents import Named, entries_for
from clairfin.errors import InputError
from clairfin.finance.formulas import load_formulas
from clairfin.finance.vocabulary import load_vocabulary
from clairfin.library import Entry
from clairfin.library.freshness import as_on_disk, read_touched
from clairfin.ranking.search_ranking import Searcher
from clairfin.ranking.weights import load_weights
from clairfin.reasoners.resources import open_library
from clairfin.settings import Settings, load_settings
from clairfin.state.evidence import Found

LIMIT, MOST_RESULTS = 10, 1000
LONGEST_TEXT = 600


def open_searcher(settings: Settings) -> Searcher:
    return _searcher_for(settings, settings_key(settings))


@lru_cache(maxsize=4)
def _searcher_for(settings: Settings, basis: str) -> Searcher:
    if settings.vocabulary:  # Its files may have been edited since this process read them.
        load_formulas.cache_clear()
        load_vocabulary.cache_clear()
    return Searcher(open_library(settings), settings.vocabulary, load_weights())


def check_search(text: object, limit: object) -> None:
    if not isinstance(text, str) or not any(map(str.isalnum, text)):
        raise InputError("There is nothing to search for. Give some words or a figure.")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The text to search for is over {LONGEST_TEXT} characters. Shorten it.")
    if not isinstance(limit, int) or not 1 <= limit <= MOST_RESULTS:
        raise InputError(f"The limit is not a whole number from 1 to {MOST_RESULTS:,}. Correct it.")


def results_in(searcher: Searcher, text: str, entries: Sequence[Entry], limit: int) -> list[Found]:
    """With no entries, over the whole library."""
    if entries:
        return searcher.search(text, entries, limit)
    library = searcher.library
    if not library.entries():
        raise InputError("The library is empty. Name a file after the text, or run: clairfin ingest FILE")
    read_touched(library)
    results = searcher.search(text, (), limit)
    for id in {each.document for each in results}:
        as_on_disk(library, id)  # It fails for a file that has changed and can no longer be read.
    return results


def search(
    text: str, documents: Named | Iterable[Named] = (), *, limit: int = LIMIT, library: Named | None = None
) -> list[Found]:
    """The best passages, table rows and charts of these files, folders or entries, or else of the library.

    Files are added to the library if they are new. A phrase in double quotes must be printed as it is typed.
    The list is empty when nothing is found. Bad input raises ClairfinError.
    """
    check_search(text, limit)
    searcher = open_searcher(load_settings(library=library))
    return results_in(searcher, text, entries_for(documents, searcher.library), limit)
