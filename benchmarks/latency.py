"""Times a question of eight claims against one of a single claim, at an endpoint with a fixed latency.

Run from the project's root: python -m benchmarks.latency [SECONDS_A_CALL]
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from clairfin.api.engine import Engine
from clairfin.background import run_to_completion
from clairfin.reasoners.resources import open_resources
from clairfin.settings import load_settings
from tests.support.analyst import honest
from tests.support.endpoint import Endpoint

SAMPLE = Path(__file__).parents[1] / "examples" / "sample-report.pdf"
ROWS = [
    *("Copper", "Coffee", "Textiles", "Machinery", "Other goods"),
    *("Workers' remittances", "Services, net", "Foreign direct investment, net"),
]
DEFAULT_LATENCY = 2.0
REPEATS = 3
TARGET = 1.5


def timed(engine: Engine, rows: list[str]) -> tuple[float, int]:
    start = time.perf_counter()
    answer = run_to_completion(engine.answer(f"What was {'; '.join(rows)} in FY24?"))
    if sum(claim.passed for claim in answer.claims) != len(rows):
        sys.exit(f"Not every claim was established: {answer.answer}")
    return time.perf_counter() - start, answer.usage.model_calls


def main() -> None:
    latency = float(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_LATENCY
    with Endpoint(honest) as endpoint, tempfile.TemporaryDirectory() as folder:
        where = {"library": folder, "openai_base_url": endpoint.url, "openai_api_key": "unused"}
        engine = Engine(open_resources(load_settings(model="scripted", cache=False, **where)))
        engine.library.add(SAMPLE)
        # Imports and the index are paid for before the clock starts.
        timed(engine, ROWS)
        endpoint.latency = latency
        seconds = []
        for rows in (ROWS[:1], ROWS):
            runs = [timed(engine, rows) for _ in range(REPEATS)]
            seconds.append(median(taken for taken, _ in runs))
            print(f"{len(rows)} claim(s): {seconds[-1]:.2f} s, {runs[0][1]} calls of {latency} s")
    ratio = seconds[1] / seconds[0]
    print(f"ratio {ratio:.2f} (target: at most {TARGET})")
    sys.exit(ratio > TARGET)


if __name__ == "__main__":
    main()
