"""The reasoner that needs no chat model: the parser, the trained ranker and the checks."""

from clairfin.reasoners.local.reasoner import LocalReasoner

__all__ = ["LocalReasoner"]
