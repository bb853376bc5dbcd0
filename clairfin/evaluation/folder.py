"""The files in a run's folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from clairfin.evaluation.risk_fit import EXAMPLES_FILE
from clairfin.exports.kinds import ANSWERS, EXAMPLES, FIGURES, PLOT, Kind
from clairfin.exports.saving import Output


@dataclass(frozen=True)
class RunFolder:
    path: Path
    force: bool = False
    inputs: Sequence[Path] = ()

    def answers(self, variant: str) -> Output:
        return self._file(f"{variant}.jsonl", ANSWERS)

    @property
    def figures(self) -> Output:
        return self._file("report.json", FIGURES)

    @property
    def plot(self) -> Output:
        return self._file("risk-coverage.svg", PLOT)

    @property
    def examples(self) -> Output:
        return self._file(EXAMPLES_FILE, EXAMPLES)

    def _file(self, name: str, kind: Kind) -> Output:
        return Output(self.path / name, kind, self.force, self.inputs)
