"""The `changes` command."""


def changes() -> None:
    raise NotImplementedError
