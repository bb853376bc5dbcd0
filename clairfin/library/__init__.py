"""A folder of documents: storing them, choosing among them, and searching within them."""

from clairfin.library.catalog import Entry
from clairfin.library.library import Library
from clairfin.library.search import Hit, Query
from clairfin.library.sources import files_under

__all__ = ["Entry", "Hit", "Library", "Query", "files_under"]
