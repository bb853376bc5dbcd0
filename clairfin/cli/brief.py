"""The `brief` command."""


def brief() -> None:
    raise NotImplementedError
