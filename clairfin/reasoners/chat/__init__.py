"""The reasoner that asks a chat model. The model points and words; it never supplies a figure."""

from clairfin.reasoners.chat.model_reasoner import chat_reasoner

__all__ = ["chat_reasoner"]
