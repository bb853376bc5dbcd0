import base64
import hashlib
import io

from lxml import html
from PIL import Image

MARKUP = "<script>alert(1)</script>"


def audit(cli, tmp_path, *arguments):
    assert cli("ask", *arguments, "--report", tmp_path / "audit.html").code == 0
    return html.parse(tmp_path / "audit.html").getroot()


def test_the_file_holds_the_answer_and_all_that_is_needed_to_check_it(cli, sample, sample_library, tmp_path):
    question = "What were workers' remittances in FY25?"
    page = audit(cli, tmp_path, question, "--library", sample_library, "--max-risk", "0.9")
    text = " ".join(page.body.text_content().split())
    assert "USD 2,314 million" in text
    assert "Disagrees USD 2,341 million" in text
    assert hashlib.sha256(sample.read_bytes()).hexdigest() in text
    assert "max_risk changed0.9" in text
    assert page.xpath("//h3/text()") == ["Evidence", "Ledger", "Debate", "Custody log", "Authority docket"]
    assert "The winner is table" in text
    crops = page.xpath("//@src | //@href")
    assert [crop.partition(",")[0] for crop in crops] == ["data:image/png;base64"] * 2

    crop = Image.open(io.BytesIO(base64.b64decode(crops[0].partition(",")[2]))).convert("RGB")
    across = [
        x / crop.width
        for x in range(crop.width)
        for y in range(0, crop.height, 4)
        if (pixel := crop.getpixel((x, y)))[0] > 170 and pixel[1] < 120 and pixel[2] < 50
    ]
    assert 0.9 < min(across) < max(across) < 1, "the outline is around the last column"


def test_markup_in_a_question_or_a_file_name_stays_text(cli, tmp_path):
    (report := tmp_path / "<img src=x>.txt").write_text("Revenue was USD 5 million in 2024.")
    page = audit(cli, tmp_path, MARKUP, report, "--library", tmp_path / "library")
    assert page.xpath("//script | //img") == []
    assert page.xpath("//h1/text()") == [MARKUP]
    assert report.name in page.xpath("//td/text()")


def test_a_report_is_never_written_over_the_document(cli, tmp_path):
    (filing := tmp_path / "filing.html").write_text("<p>Revenue rose.</p>")
    outcome = cli("ask", "Did revenue rise?", filing, "--report", filing)
    assert (outcome.code, filing.read_text()) == (2, "<p>Revenue rose.</p>")
