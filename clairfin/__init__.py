"""Question answering over financial reports, with every figure traced to its box on the page."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clairfin.errors import ClairfinError
from clairfin.telemetry import silence_telemetry

if TYPE_CHECKING:
    from clairfin.api.ask import ask
    from clairfin.api.briefs import brief
    from clairfin.api.changes import changes
    from clairfin.api.grid import grid
    from clairfin.api.profiles import profile
    from clairfin.api.search import search
    from clairfin.api.statements import statements
    from clairfin.api.verify import verify
    from clairfin.state.answer import Answer

silence_telemetry()

__all__ = [
    "Answer",
    "ClairfinError",
    "ask",
    "brief",
    "changes",
    "grid",
    "profile",
    "search",
    "statements",
    "verify",
]

# Loaded on first use, since LangGraph takes over a second to import and many commands never need it.
_HOMES = {
    "ask": "clairfin.api.ask",
    "brief": "clairfin.api.briefs",
    "changes": "clairfin.api.changes",
    "grid": "clairfin.api.grid",
    "profile": "clairfin.api.profiles",
    "search": "clairfin.api.search",
    "statements": "clairfin.api.statements",
    "verify": "clairfin.api.verify",
    "Answer": "clairfin.state.answer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clairfin' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
