"""The `statements` command."""


def statements() -> None:
    raise NotImplementedError
