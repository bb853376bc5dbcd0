"""Reads a file of labelled questions: this project's, or FinanceBench, TAT-QA or BB-FinQA-X as published."""

import re
from collections.abc import Iterator
from decimal import Decimal
from html import escape
from pathlib import Path

from clairfin.api.batch_files import check_ids, fields_of, row_from
from clairfin.api.question_files import read_records
from clairfin.errors import InputError
from clairfin.evaluation.labelled import KEYS, Labelled
from clairfin.exports.kinds import EXCERPT
from clairfin.exports.saving import Output
from clairfin.finance.figures import Figure, find_figures, parse_figure
from clairfin.state.record import Json

_YEAR = re.compile(r"(?:19|20)\d\d")
_VERDICT = re.compile(r"(?i)(yes|no)\b(?:[,.]|$)")


def read_questions(path: Path, excerpts: Path, force: bool = False) -> list[Labelled]:
    """TAT-QA holds its own documents, which are written to `excerpts`."""
    questions = []
    for number, record in enumerate(read_records(path), start=1):
        try:
            converted = _converted(fields_of(record), excerpts, force)
            questions += [row_from(Labelled, each, number, path) for each in converted]
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"Record {number} of {path} is in no known format. See docs/evaluation.md."
            ) from error
    check_ids(questions, path)
    return questions


def _converted(named: Json, excerpts: Path, force: bool) -> Iterator[Json]:
    if "financebench_id" in named:
        yield _financebench(named)
    elif "paragraphs" in named:
        yield from _tatqa(named, excerpts, force)
    elif "presentation_format" in named:
        yield _bb_finqa(named)
    else:
        yield _ours(named)


def _ours(record: Json) -> Json:
    """As typed in a sheet, it has its pages as text, and an answer with no key."""
    if isinstance(record.get("pages"), str | int):
        record = record | {"pages": _pages(record["pages"])}
    answer = record.get("answer")
    if isinstance(answer, str | int | float):
        return record | (_keys_of(str(answer)) if record.keys().isdisjoint(KEYS) else {"answer": str(answer)})
    return record


def _pages(listed: object) -> list[int]:
    return [int(page) for page in re.findall(r"\d+", str(listed or ""))]


def _financebench(record: Json) -> Json:
    return {
        "id": record["financebench_id"],
        "question": record["question"],
        "doc": f"{record['doc_name']}.pdf",
        "query_type": record.get("question_type") or "",
        # It counts pages from zero.
        "pages": sorted({evidence["evidence_page_num"] + 1 for evidence in record.get("evidence") or ()}),
        **_keys_of(str(record["answer"])),
    }


def _bb_finqa(record: Json) -> Json:
    return {
        "id": record["id"],
        "question": record["question"],
        "query_type": record.get("query_type") or "",
        "format": record["presentation_format"],
        "pages": _pages(record.get("source_page")),
        **_keys_of(str(record.get("answer", ""))),
    }


def _keys_of(answer: str) -> Json:
    """A lone figure, or a leading yes or no, can be scored by code. Other answers need a judge."""
    bare = answer.strip().rstrip(".")
    if verdict := _VERDICT.match(bare):
        return {"answer": answer, "verdict": verdict[1].lower()}
    if _YEAR.fullmatch(bare):
        return {"answer": answer, "years": [bare]}
    whole = [figure for figure in find_figures(bare) if (figure.start, figure.end) == (0, len(bare))]
    return {"answer": answer, "figures": [_gold(figure) for figure in whole]}


def _gold(figure: Figure, scale: str = "") -> Json:
    scale = figure.unit.scale or scale
    half_a_digit = Decimal("0.5").scaleb(int(figure.value.as_tuple().exponent))
    return {"value": figure.value, "scale": scale, "tolerance": half_a_digit, "any_scale": not scale}


def _tatqa(record: Json, excerpts: Path, force: bool) -> Iterator[Json]:
    file = excerpts / (re.sub(r"[^\w-]", "_", record["table"]["uid"]) + ".html")
    excerpts.mkdir(parents=True, exist_ok=True)
    Output(file, EXCERPT, force).save(_excerpt(record).encode())
    for asked in record["questions"]:
        parts = [
            str(part)
            for part in (asked["answer"] if isinstance(asked["answer"], list) else [asked["answer"]])
        ]
        figures = [figure for part in parts if (figure := parse_figure(part))]
        keys: Json = {"spans": parts}
        if all(map(_YEAR.fullmatch, parts)) and asked["answer_type"] != "arithmetic":
            keys = {"years": parts}
        elif len(figures) == len(parts):
            keys = {"figures": [_gold(figure, asked["scale"]) for figure in figures]}
        yield keys | {
            "id": asked["uid"],
            "question": asked["question"],
            "doc": str(file.resolve()),
            "answer": "; ".join(parts),
            "query_type": asked["answer_type"],
            "format": asked["answer_from"],
        }


def _excerpt(record: Json) -> str:
    paragraphs = sorted(record["paragraphs"], key=lambda paragraph: paragraph["order"])
    prose = "".join(f"<p>{escape(paragraph['text'])}</p>\n" for paragraph in paragraphs)
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in record["table"]["table"])
    table = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f'<!doctype html><meta charset="utf-8">\n{prose}<table>\n{table}</table>\n'
