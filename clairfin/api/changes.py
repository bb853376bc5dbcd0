"""Finds what changed between two reports."""

import os

from clairfin.api.documents import Add, Named, entries_for
from clairfin.errors import InputError
from clairfin.library import Library
from clairfin.library.sources import expanded
from clairfin.notices import notify
from clairfin.reasoners.resources import open_library
from clairfin.revisions.comparison import compare
from clairfin.revisions.findings import Changes
from clairfin.settings import load_settings


def changes_between(old: Named, new: Named, library: Library, add: Add | None = None) -> Changes:
    for name in (old, new):
        if str(name) and os.path.isdir(expanded(name)):  # noqa: PTH112
            raise InputError(f"{name} is a folder. Name two reports, the older first.")
    entries = entries_for([old, new], library, add)
    if len(entries) != 2 or entries[0].id == entries[1].id:
        raise InputError(f"{old} and {new} are not two reports. Name the older report, and then the newer.")
    found = compare(library, *entries)
    for warning in found.warnings:
        notify(warning)
    return found


def changes(old: Named, new: Named, *, library: Named | None = None) -> Changes:
    """What the newer of two files or library entries restates, adds, drops or rewords, the largest first.

    Files are added to the library if they are new. Bad input raises ClairfinError.
    """
    return changes_between(old, new, open_library(load_settings(library=library)))
