import pytest
from matplotlib.patheffects import Normal

from clairfin.documents.reading import ReadOptions, read_document
from tests.support.charts import plotted

MONTHS = ["Oct-21", "Nov-21", "Dec-21", "Jan-22", "Feb-22"]


def test_slanted_labels_drawn_as_outlines_are_read_by_ocr_and_are_otherwise_a_named_gap(tmp_path):
    pytest.importorskip("rapidocr")

    def draw(axes):
        axes.bar(range(5), [12, 17, 9, 14, 20])
        axes.set_xticks(range(5), MONTHS, rotation=45, ha="right", path_effects=[Normal()])

    (path := tmp_path / "chart.pdf").write_bytes(plotted(draw))
    [series] = read_document(path).charts[0].series
    assert [(p.period.month, round(p.value)) for p in series.points] == [
        (10, 12),
        (11, 17),
        (12, 9),
        (1, 14),
        (2, 20),
    ]
    assert "labels" in read_document(path, options=ReadOptions(ocr=False)).charts[0].unreadable
