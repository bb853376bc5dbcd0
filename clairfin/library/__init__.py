"""A folder of documents: storing them, choosing among them, and searching within them."""

from clairfin.library.catalog import Entry
from clairfin.library.library import Library
from clairfin.library.retrieval import Hit, Search
from clairfin.library.sources import files_under

__all__ = ["Entry", "Hit", "Library", "Search", "files_under"]
