"""The words of finance: line items and their labels, synonyms, and qualifiers that change a metric."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from clairfin.errors import InputError

DATA_FOLDER = Path(__file__).parent / "data"


class Entry(BaseModel):
    """A part of a data file. A misspelt key is an error, not a silent omission."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class LineItem(Entry):
    names: tuple[str, ...] = Field(min_length=1)
    """What it is called in questions and reports. Where a report prints several, the earliest is meant."""
    statement: Literal["income", "balance", "cash_flow", "equity", "comprehensive_income"] | None = None
    outflow: bool = False
    """Whether it is asked for as a positive amount even where it is printed in brackets."""
    standard: tuple[str, ...] = ()
    """The standard items that it may mean, which are taken from the issuer's own statement."""


class Category(Entry):
    names: tuple[str, ...] = Field(min_length=1)
    members: tuple[str, ...] = ()
    """Words that show a table's rows or columns to be of this kind."""


class Vocabulary(Entry):
    category: tuple[Category, ...] = ()
    item: tuple[LineItem, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()
    places: tuple[tuple[str, ...], ...] = ()
    """Countries and regions, each with its other names."""
    related: tuple[tuple[str, ...], ...] = ()
    """Groups of words that may stand for one another, with less certainty than synonyms."""
    contrasts: tuple[tuple[str, ...], ...] = ()
    """Groups of qualifiers that exclude one another. "a|b" gives two spellings of one qualifier."""
    qualifiers: tuple[str, ...] = ()
    """Words that make a label another metric than the one asked for without them."""
    fillers: tuple[str, ...] = ()
    """Words of a question that a report need not print."""
    idle_words: tuple[str, ...] = ()
    """The same, for verbs and adverbs."""
    verbs: tuple[str, ...] = ()
    verbal_nouns: tuple[str, ...] = ()
    """Verbs that a report need not print, and those that are nouns too."""
    other_scopes: tuple[str, ...] = ()
    """Words in a title that make its line items something other than the issuer's own."""
    flows: tuple[str, ...] = ()
    not_flows: tuple[str, ...] = ()
    """Words of metrics that add up over periods, and words that say that one does not after all."""
    unit_words: tuple[str, ...] = ()
    """Words of a label that give only its unit, or point to a note."""

    def clash(self, asked: str, found: str) -> tuple[str, str] | None:
        """A qualifier that is asked for and missing from `found`, with its opposite that is there."""
        wanted, present = self._sides(asked), self._sides(found)
        for (group, side), word in wanted.items():
            if (group, side) not in present:
                for (other_group, other_side), other in present.items():
                    if other_group == group and (group, other_side) not in wanted:
                        return word, other
        return None

    def spelled_out(self, label: str) -> str:
        """A place's code with the name that it stands for: "Switzerland (CH)"."""
        places = (group[0] for group in self.places if label in group[1:] and group[0].istitle())
        name = next(places, "") if label.isupper() else ""
        return f"{name} ({label})" if name else label

    def _sides(self, text: str) -> dict[tuple[int, int], str]:
        pattern, places = _contrast_index(self.contrasts)
        return {place: word for word in pattern.findall(_plain(text)) for place in places[word]}


def _plain(text: str) -> str:
    return re.sub(r"\bnon ", "non", " ".join(re.findall(r"[^\W_]+", text.lower())))


@cache
def _contrast_index(
    contrasts: tuple[tuple[str, ...], ...],
) -> tuple[re.Pattern[str], dict[str, list[tuple[int, int]]]]:
    places: dict[str, list[tuple[int, int]]] = {}
    for group, sides in enumerate(contrasts):
        for side, spellings in enumerate(sides):
            for spelling in spellings.split("|"):
                places.setdefault(_plain(spelling), []).append((group, side))
    longest_first = sorted(places, key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b"), places


Data = TypeVar("Data", bound=Entry)


def read_data(model: type[Data], pattern: str, extra_folder: Path | None) -> Iterator[Data]:
    """Each data file whose name fits, the user's first so that their entries take precedence."""
    if extra_folder is not None and not extra_folder.is_dir():
        raise InputError(f"{extra_folder} is not a folder. Point CLAIRFIN_VOCABULARY at one, or unset it.")
    for folder in filter(None, (extra_folder, DATA_FOLDER)):
        for path in sorted(folder.glob(pattern)):
            try:
                yield model.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
            except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
                raise InputError(f"{path} is not valid TOML: {error}. Correct it or remove it.") from error
            except ValidationError as error:
                first = error.errors()[0]
                key = ".".join(map(str, first["loc"]))
                raise InputError(f"{path} is not valid at {key}: {first['msg']}. Correct it.") from error


@cache
def load_vocabulary(extra_folder: Path | None = None) -> Vocabulary:
    """The built-in vocabulary, with any `vocabulary*.toml` in the user's folder."""
    parts = list(read_data(Vocabulary, "vocabulary*.toml", extra_folder))
    return Vocabulary(
        **{
            key: tuple(each for part in parts for each in getattr(part, key))
            for key in Vocabulary.model_fields
        }
    )
