"""The third layer: everything that a search needs, stored so that loading it computes nothing."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from clairfin.documents.model import Document, Statement
from clairfin.finance.periods import Period
from clairfin.finance.terms import terms
from clairfin.library.embedders import Vectors
from clairfin.library.postings import Postings, pairs
from clairfin.library.search_units import Unit, units_of
from clairfin.state.evidence import MODALITIES, Modality

INDEX_VERSION = 2
"""Raise it when units, terms or the stored arrays change. Vectors of unchanged texts are kept."""

MOST_EMBEDDED_LINES = 5000
"""Distinct labels past this many, as in a ledger of transactions, are found by their words alone."""

NONE = -1
Positions = NDArray[np.int32]
Known = Mapping[int, NDArray[np.float16]]


class Contents(BaseModel):
    """What the units of one modality are, in order."""

    items: list[tuple[str, ...]]
    statements: list[Statement | None]
    unreadable: list[int]
    periods: list[Period]
    unit_periods: list[list[int]]


@dataclass(frozen=True)
class Section:
    """The index of one modality of one document."""

    facts: Contents
    whole: Postings
    """Each unit's terms and pairs of terms."""
    titles: Postings
    frames: Postings
    labels: Postings
    """Each line's own label."""
    lines: Postings
    """Each line's label, sections and cells."""
    label_sizes: Positions
    line_units: Positions
    line_rows: Positions
    unit_vectors: Positions
    line_vectors: Positions
    vectors: NDArray[np.float16]
    """One for each distinct gist."""
    gists: NDArray[np.uint64]


Index = dict[Modality, Section]


def build_index(document: Document, embed: Callable[[Sequence[str]], Vectors], known: Known) -> Index:
    """Index a Document, embedding only the texts whose vectors are not known already."""
    units = {modality: units_of(document, modality) for modality in MODALITIES}
    gists = dict.fromkeys(gist for modality in MODALITIES for gist in _gists(units[modality]))
    missing = [gist for gist in gists if _hash(gist) not in known]
    fresh = zip(map(_hash, missing), embed(missing).astype(np.float16), strict=True) if missing else ()
    vectors = {**known, **dict(fresh)}
    return {modality: _section(units[modality], vectors) for modality in MODALITIES}


def _gists(units: Sequence[Unit]) -> list[str]:
    lines = list(dict.fromkeys(line.gist for unit in units for line in unit.lines))[:MOST_EMBEDDED_LINES]
    return list(dict.fromkeys(filter(None, [unit.gist for unit in units] + lines)))


def _hash(gist: str) -> int:
    return int.from_bytes(hashlib.blake2b(gist.encode(errors="replace"), digest_size=8).digest())


def _section(units: Sequence[Unit], vectors: Known) -> Section:
    lines = [line for unit in units for line in unit.lines]
    gists = {gist: position for position, gist in enumerate(_gists(units))}
    periods = {period: at for at, period in enumerate(dict.fromkeys(p for u in units for p in u.periods))}
    titles = [terms(unit.title) for unit in units]
    wholes = [title + terms(unit.text) for title, unit in zip(titles, units, strict=True)]
    labels = [terms(line.label) for line in lines]

    def positions(values: Sequence[int]) -> Positions:
        return np.array(values, np.int32)

    return Section(
        facts=Contents(
            items=[unit.items for unit in units],
            statements=[unit.statement for unit in units],
            unreadable=[at for at, unit in enumerate(units) if not unit.readable],
            periods=list(periods),
            unit_periods=[[periods[period] for period in unit.periods] for unit in units],
        ),
        whole=Postings.build([whole + pairs(whole) for whole in wholes]),
        titles=Postings.build(titles),
        frames=Postings.build([terms(unit.frame) for unit in units]),
        labels=Postings.build(labels),
        lines=Postings.build([terms(line.text) for line in lines]),
        label_sizes=positions([len(set(label)) for label in labels]),
        line_units=positions([at for at, unit in enumerate(units) for _ in unit.lines]),
        line_rows=positions([NONE if line.row is None else line.row for line in lines]),
        unit_vectors=positions([gists.get(unit.gist, NONE) for unit in units]),
        line_vectors=positions([gists.get(line.gist, NONE) for line in lines]),
        vectors=np.array([vectors[_hash(gist)] for gist in gists], np.float16),
        gists=np.array([_hash(gist) for gist in gists], np.uint64),
    )


def write_index(index: Index, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {}
    for modality, section in index.items():
        for name, value in vars(section).items():
            if isinstance(value, Postings):
                arrays |= {f"{modality}.{name}.{part}": array for part, array in vars(value).items()}
            elif isinstance(value, Contents):
                arrays[f"{modality}.{name}"] = np.frombuffer(value.model_dump_json().encode(), np.uint8)
            else:
                arrays[f"{modality}.{name}"] = value
    np.savez(file, **arrays)


def read_index(path: Path) -> Index:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:

        def part(name: str, kind: object) -> Any:
            if kind is Postings:
                size, *rest = (arrays[f"{name}.{field.name}"] for field in fields(Postings))
                return Postings(int(size), *rest)
            return Contents.model_validate_json(arrays[name].tobytes()) if kind is Contents else arrays[name]

        return {
            modality: Section(*(part(f"{modality}.{field.name}", field.type) for field in fields(Section)))
            for modality in MODALITIES
        }


def read_vectors(path: Path) -> Known:
    """The vectors of a stored index of any version, by the hash of their text."""
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return {
            int(gist): vector
            for modality in MODALITIES
            for gist, vector in zip(arrays[f"{modality}.gists"], arrays[f"{modality}.vectors"], strict=True)
        }
