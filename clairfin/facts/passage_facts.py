"""The Facts of a passage. Each figure in prose is a line of its own."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from clairfin.documents.model import Passage, Profile
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.ids import figure_id
from clairfin.facts.model import Exhibit, Fact, Line
from clairfin.facts.prose.grammar import overwrite
from clairfin.facts.prose.passage_figures import LONGEST_SENTENCE, ProseFigure, prose_figures
from clairfin.facts.prose.period_flow import with_flowing_period
from clairfin.facts.undated_labels import timeless

WORDS_BEFORE, WORDS_AFTER = 10, 7


def passage_exhibit(passage: Passage) -> Exhibit:
    return Exhibit(passage.place.page, headings=passage.headings)


def passage_lines(passage: Passage, profile: Profile) -> Iterator[Line]:
    text, figures = passage.text, prose_figures(passage, profile)
    spans = sentence_spans(text) if figures else []
    before = {start: text[slice(*last)] for last, (start, _) in pairwise(spans)}
    by_sentence: dict[int, list[ProseFigure]] = {}
    for found in figures:
        if found.sentence.end - found.sentence.start <= LONGEST_SENTENCE:
            by_sentence.setdefault(found.sentence.start, []).append(found)
    for start, together in by_sentence.items():
        for position, found in enumerate(together):
            figure = found.figure
            id = figure_id("", passage.id, figure.start)
            fact = Fact(id, figure.value, figure.unit, period=found.period, basis=found.status)
            leading, following = _beside(text, together, position)
            yield Line(
                passage.id,
                (with_flowing_period(fact, found, passage, profile.period),),
                own=_name(text, found),
                above=leading,
                across=following,
                whole=found.opening.of(text),
                remarks=before.get(start, "")[:LONGEST_SENTENCE],
                sentence=found.sentence.of(text),
                position=position,
                block=found.family,
                role=found.role,
                direction=found.direction,
            )


def _name(text: str, found: ProseFigure) -> str:
    own = overwrite(text, list(found.foreign), " ") if found.foreign else text
    return timeless([" ".join(span.of(own) for span in found.name)])


def _beside(text: str, together: Sequence[ProseFigure], position: int) -> tuple[str, str]:
    """The words on each side of a figure, as far as the next one."""
    found = together[position]
    start = together[position - 1].figure.end if position else found.sentence.start
    end = together[position + 1].figure.start if position + 1 < len(together) else found.sentence.end
    leading, following = text[start : found.figure.start].split(), text[found.figure.end : end].split()
    return " ".join(leading[-WORDS_BEFORE:]), " ".join(following[:WORDS_AFTER])
