"""Text from a document, a user or a model goes into a request as data that cannot pass for anything else."""

import re

_TAG_START = re.compile(r"[<＜](?=\s*/|[^\s\d=.$(-])")
_MARKS = str.maketrans("⟦⟧|", "[]¦")


def plain(text: str) -> str:
    """On one line, and with nothing that reads as a tag, an id's mark or the edge of a cell."""
    return _TAG_START.sub("‹", re.sub(r"\s+", " ", text)).translate(_MARKS)


def clipped(text: str, length: int) -> str:
    """Cut at a space, so that no figure is cut short."""
    return plain(text if len(text) <= length else text[:length].rpartition(" ")[0] + " …")


def fenced(tag: str, *lines: str) -> str:
    """Lines that have been through `plain`, between tags. Empty if there are none."""
    body = "\n".join(filter(None, lines))
    return f"<{tag}>\n{body}\n</{tag}>" if body else ""


def message(*blocks: str) -> str:
    return "\n".join(filter(None, blocks))
