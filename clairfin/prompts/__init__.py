"""One Markdown file for each kind of model call. A line such as `{{ids}}` stands for `parts/ids.md`."""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_PART = re.compile(r"^\{\{(\w+)\}\}\n", re.MULTILINE)


@cache
def prompt(name: str) -> str:
    return _PART.sub(lambda part: prompt(f"parts/{part[1]}"), (_FOLDER / f"{name}.md").read_text("utf-8"))
