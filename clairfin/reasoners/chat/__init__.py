"""The reasoner that asks a chat model. The model points and words; it never supplies a figure."""

from clairfin.reasoners.chat.reasoner import chat_reasoner

__all__ = ["chat_reasoner"]
