"""Failures that a user can act on. Each message is one line: the cause, then the remedy."""


class ClairfinError(RuntimeError):
    """The root of every error that clairfin raises on purpose.

    LangGraph's server shows a client the message of a RuntimeError, and hides that of a plain Exception.
    """


class InputError(ClairfinError):
    """A question, name, option or setting cannot be used as given."""


class DocumentError(InputError):
    """A file is missing, damaged, locked, ambiguous or past a limit."""


class UnknownDocumentError(InputError):
    """The library has no entry of that name."""


class LibraryError(ClairfinError):
    """The library's folder, embedding model or Qdrant server cannot be used."""


class ModelSetupError(ClairfinError):
    """The endpoint rejects the key or the model's name, so no later call can work either."""


class ModelCallError(ClairfinError):
    """One model call failed. It costs its claim or its page, and the rest goes on."""
