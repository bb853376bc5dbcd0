"""Where a pie's names and numbers are printed."""

from PIL import Image
from reportlab.lib.colors import HexColor
from reportlab.lib.utils import ImageReader

from tests.support.charts import values_of
from tests.support.slides import PAINTS, Slide

SHARES = {"Northern Europe": 45, "Middle East": 30, "South Asia": 15, "Other markets": 10}


def legend(slide, text="{name}", swatches=True):
    for index, (name, share) in enumerate(SHARES.items()):
        if swatches:
            slide.block(380, 220 - 14 * index, 7, 7, PAINTS[index])
        slide.text(392, 220 - 14 * index, text.format(name=name, share=share), align="left")


def labelled(shares, drawn=None):
    slide = Slide()
    for (name, share), (x, y) in zip(
        shares.items(), slide.pie(300, 200, drawn or shares.values()), strict=True
    ):
        for index, line in enumerate([*name.split(), f"{share} %"]):
            slide.text(300 + 90 * x, 210 + 85 * y - 13 * index, line)
    return slide


def test_a_name_that_wraps_is_read_whole():
    assert values_of(*labelled(SHARES).charts()) == SHARES


def test_printed_shares_that_make_a_whole_outrank_wedges_drawn_by_eye():
    assert values_of(*labelled(SHARES, [40, 31, 18, 11]).charts()) == SHARES


def test_a_subtotal_in_the_hole_is_read_if_neighbouring_wedges_add_up_to_it():
    def with_hole(share):
        slide = labelled(SHARES)
        slide.setFillColor(HexColor("#ffffff"))
        slide.circle(300, 200, 35, stroke=0, fill=1)
        slide.text(300, 203, "Western")
        slide.text(300, 192, share)
        return values_of(*slide.charts())

    assert (with_hole("75%"), with_hole("62%")) == (SHARES | {"Western": 75}, SHARES)


def test_labels_may_be_far_off_at_the_ends_of_leaders():
    slide = Slide()
    for (name, share), (x, y) in zip(SHARES.items(), slide.pie(300, 200, SHARES.values(), 35), strict=True):
        slide.text(440 if x > 0 else 160, 200 + 40 * y, f"{name} ~ {share}%")
    assert values_of(*slide.charts()) == SHARES


def test_a_title_that_passes_close_by_does_not_name_a_wedge():
    slide = Slide()
    slide.pie(300, 200, SHARES.values())
    slide.text(300, 268, "Sales by region in 2023", bold=True)
    assert slide.charts() == []


def test_a_legend_may_print_the_shares_in_a_column():
    slide = Slide()
    slide.pie(300, 200, SHARES.values())
    legend(slide)
    for index, share in enumerate(SHARES.values()):
        slide.text(520, 220 - 14 * index, f"{share}%", align="right")
    [chart] = slide.charts()
    assert [point.printed for point in chart.series[0].points] == ["45%", "30%", "15%", "10%"]


def test_a_legend_may_be_set_in_a_symbol_font():
    slide = Slide()
    slide.pie(300, 200, SHARES.values())
    for index, name in enumerate(SHARES):
        slide.setFont("ZapfDingbats", 9)
        slide.setFillColor(HexColor(PAINTS[index]))
        slide.drawString(380, 220 - 14 * index, "■")
        slide.text(392, 220 - 14 * index, name, align="left")
    assert {name: round(share) for name, share in values_of(*slide.charts()).items()} == SHARES


def test_a_doughnut_may_be_drawn_as_thick_arcs():
    slide, start = Slide(), 90
    slide.setLineWidth(18)
    for share, paint in zip(SHARES.values(), PAINTS, strict=False):
        slide.setStrokeColor(HexColor(paint))
        slide.arc(250, 150, 350, 250, start, -3.6 * share)
        start -= 3.6 * share
    legend(slide, "{name} {share}%")
    assert values_of(*slide.charts()) == SHARES


def test_a_round_picture_is_read_from_a_legend_whose_shares_add_up():
    slide = Slide()
    slide.drawImage(ImageReader(Image.radial_gradient("L")), 260, 155, 90, 90)
    legend(slide, "{name} {share}%", swatches=False)
    assert values_of(*slide.charts()) == SHARES
