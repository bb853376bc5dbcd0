"""A line that takes words of the metric from its title takes the rest of that title too."""

from collections.abc import Sequence

from clairfin.reasoners.local.expressions import Term
from clairfin.reasoners.local.lexicon import RELATED_CREDIT, Lexicon, Wanted, Word
from clairfin.reasoners.local.sheets import Label, Line

# What is taken off a score of 1.
OTHER_WORDS, OTHER_WORDS_IF_UNNAMED = 0.12, 0.2
UNASKED_QUALIFIER, OPPOSITE_QUALIFIER = 0.075, 0.225
FROM_A_HINT = 0.6
"""The share of that for a title that has only words from elsewhere in the question."""


class TitleFit:
    def __init__(self, term: Term, wanted: Wanted, words: Sequence[Word], lexicon: Lexicon) -> None:
        self._metric, self._wanted, self._words, self._lexicon = term.metric, wanted, words, lexicon
        self._hints = lexicon.wanted(term.hints)

    def doubt(self, line: Line, named: bool, own: Sequence[float]) -> float:
        """`own` is each word's credit from the line's own labels."""
        subjects, setting = line.sheet.subjects, line.sheet.setting

        def least(labels: Sequence[Label]) -> float:
            return min((self._surplus(label, line, named) for label in labels), default=0.0)

        having = [[label for label in subjects if word.credit(set(label.main))] for word in self._words]
        costs = [FROM_A_HINT * least([label for label in subjects if self._hints.explained(set(label.main))])]
        for word, credit, labels in zip(self._words, own, having, strict=True):
            if credit < RELATED_CREDIT and word.stem not in setting.issuer:
                # A word found only further off counts for less where the title is about something else.
                costs.append(least(labels if any(having) or word.credit(setting.ambient) else subjects))
        return max(costs)

    def _surplus(self, subject: Label, line: Line, named: bool) -> float:
        lexicon, setting, found = self._lexicon, line.sheet.setting, set(subject.main)
        known = self._wanted.explained(found) | self._hints.explained(found) | line.stems
        known |= setting.issuer | (setting.ambient - lexicon.qualifiers)
        return (
            (OTHER_WORDS if named else OTHER_WORDS_IF_UNNAMED)
            * (1 - lexicon.share_known(subject.main, known))
            + UNASKED_QUALIFIER * bool(lexicon.qualifiers.intersection(found) - known)
            + OPPOSITE_QUALIFIER * bool(lexicon.clash(self._metric, f"{subject.text} | {line.text}"))
        )
