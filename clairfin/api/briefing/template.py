"""Reads a brief's template: Markdown headings, each over figures' names, charts and questions."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from markdown_it import MarkdownIt

from clairfin.api.documents import Named
from clairfin.api.question_files import unlisted
from clairfin.documents.formats.decoding import text_of
from clairfin.documents.limits import check_size
from clairfin.errors import InputError
from clairfin.library.sources import expanded

SHIPPED = ("company", "economy")
MOST_LINES, LONGEST_LINE = 100, 400
_NOT_TEXT = (".docx", ".doc", ".odt", ".rtf", ".pdf", ".xlsx", ".html", ".htm")

_REMARK = re.compile(r"<!--.*?-->|\A---\n\w+:.*?\n---\n|^[ \t]*>[^\n]*", re.DOTALL | re.MULTILINE)
_UNDERLINED = re.compile(r"^(?![-*+#] )(\S.*)\n[ \t]*(?:={2,}|-{2,})[ \t]*$", re.MULTILINE)
_WRAPPED = re.compile(r"(?<=\S)[ \t]*\n[ \t]{2,}(?=[a-z(|])|(?<=\|)[ \t]*\n")
_HEADING = re.compile(r"#+\s*(.*?)[\s#]*|(\w[^?:]*):")
_BULLET = re.compile(r"^[-*+·](?:\s+|(?=\w+\b[^*]*$))(?:\[[ xX]\]\s*)?")
_CHART = re.compile(r"(?i)^chart\s*:\s*")
_IF_ANY = re.compile(r"(?i)\s*\(\s*if any\s*\)")
_ASKING = re.compile(
    r"(?i).*\?$|(?:what|which|why|how|who|when|where|did|does|is|are|was|were|describe|explain) .*"
)


@dataclass(frozen=True)
class Prompt:
    kind: Literal["figure", "chart", "question"]
    wordings: tuple[str, ...]
    """The first that is found is used."""
    optional: bool = False
    """It is not listed when nothing is found."""


@dataclass(frozen=True)
class Template:
    name: str
    sections: list[tuple[str, list[Prompt]]]


def shipped_file(name: str) -> Path:
    if name.lower() not in SHIPPED:
        raise InputError(f"There is no template {name}. Use one of: {', '.join(SHIPPED)}.")
    return Path(__file__).with_name(f"{name.lower()}.md")


def read_template(named: Named) -> Template:
    """A shipped template by its name, or a user's file."""
    path = shipped_file(named) if isinstance(named, str) and named.lower() in SHIPPED else expanded(named)
    if path.suffix.lower() in _NOT_TEXT:
        raise InputError(f"{named} is not plain text. Save the template as plain text or Markdown.")
    try:
        check_size(path, str(named))
        return template_of(text_of(path, str(named)), Path(named).name)
    except OSError as error:
        raise InputError(
            f"The template {named} cannot be opened: {error.strerror}. "
            f"Name a file, or {' or '.join(SHIPPED)}."
        ) from error


def template_of(text: str, name: str) -> Template:
    text = _REMARK.sub("", "\n".join(text.lstrip("\ufeff").splitlines()))
    lines = [line for line in _WRAPPED.sub(" ", _UNDERLINED.sub(r"# \1", text)).split("\n") if line.strip()]
    if len(lines) > MOST_LINES or any(len(line) > LONGEST_LINE for line in lines):
        raise InputError(
            f"{name} is too long. A template has up to {MOST_LINES} lines of {LONGEST_LINE} characters."
        )
    sections: list[tuple[str, list[Prompt]]] = [("", [])]
    for line in (" ".join(each.split()) for each in lines):
        if heading := _HEADING.fullmatch(line):
            sections.append((_unmarked(heading[1] or heading[2] or ""), []))
        elif prompt := _prompt(_unmarked(unlisted([_BULLET.sub("", line)])[0])):
            sections[-1][1].append(prompt)
    if not (filled := [each for each in sections if each[1]]):
        raise InputError(f"{name} asks for nothing. Under a heading, write figures' names or questions.")
    # Bare headings would be taken for figures' names.
    if not sections[1:] and any(each.kind == "figure" for each in filled[0][1]):
        raise InputError(f"{name} has no headings. Start each heading with # or end it with a colon.")
    return Template(name, filled)


def _unmarked(line: str) -> str:
    """Without emphasis, links, and the backslashes that an editor adds."""
    return "".join(each.content for each in MarkdownIt().parseInline(line)[0].children or [])


def _prompt(line: str) -> Prompt | None:
    parts = _IF_ANY.sub("", _CHART.sub("", line)).split("|")
    if not (wordings := tuple(each.strip(" .:") for each in parts if any(map(str.isalpha, each)))):
        return None
    optional = bool(_IF_ANY.search(line))
    if _CHART.match(line):
        return Prompt("chart", wordings, optional)
    return Prompt("question" if _ASKING.fullmatch(wordings[0]) else "figure", wordings, optional)
