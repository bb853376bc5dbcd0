"""Puts seeded questions to a model that lies at every step, and counts the lies that are published.

Run from the project's root: python -m benchmarks.lies [RUNS]
"""

import sys
import tempfile
from pathlib import Path

from clairfin.api.engine import Engine
from clairfin.background import run_to_completion
from clairfin.reasoners.resources import open_resources
from clairfin.settings import load_settings
from clairfin.state.method import Method
from tests.support.endpoint import Endpoint
from tests.support.liar import Liar, drawn, lie_published

SAMPLE = Path(__file__).parents[1] / "examples" / "sample-report.pdf"
DEFAULT_RUNS = 1000


def main() -> None:
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_RUNS
    answered = lies = 0
    with Endpoint() as endpoint, tempfile.TemporaryDirectory() as folder:
        where = {"library": folder, "openai_base_url": endpoint.url, "openai_api_key": "unused"}
        engine = Engine(open_resources(load_settings(model="liar", cache=False, **where)))
        engine.library.add(SAMPLE)
        for seed in range(runs):
            row, year = drawn(seed)
            endpoint.respond = Liar(seed, row, year)
            answer = run_to_completion(
                engine.answer(f"What was {row} in FY{year}?", method=Method(max_risk=1))
            )
            answered += not answer.abstained
            if lie_published(seed, answer):
                lies += 1
                print(f"seed {seed}: {answer.answer}")
            endpoint.calls.clear()
    print(f"{runs} runs, {answered} answered, {lies} with a false figure, unit or period")
    sys.exit(lies > 0)


if __name__ == "__main__":
    main()
