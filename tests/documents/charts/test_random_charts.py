import random

import pytest

from tests.support.charts import KINDS, by_matplotlib, by_reportlab, faults, random_spec, read


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("draw", "count"), [(by_matplotlib, 3), (by_reportlab, 8)])
def test_a_random_chart_reads_back_within_its_stated_error_and_one_percent_of_its_range(draw, count, kind):
    for seed in range(count):
        rng = random.Random(f"{kind} {seed}")
        spec = random_spec(rng, kind)
        [found] = read(draw(spec, rng))
        assert faults(spec, found.chart) == [], f"seed {seed}"
