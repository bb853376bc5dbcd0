"""A brief as one HTML file, which loads nothing and runs nothing."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from clairfin.exports.brief.captions import NOT_ESTABLISHED, Captions
from clairfin.exports.brief.contents import Brief
from clairfin.exports.brief.trend_picture import trend_png
from clairfin.exports.kinds import SEAL

PAGE = Path(__file__).with_name("brief.html")


def brief_html(brief: Brief) -> bytes:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.from_string(PAGE.read_text("utf-8")).render(
        brief=brief,
        captions=Captions(brief),
        picture=lambda trend: b64encode(trend_png(trend)).decode(),
        not_established=NOT_ESTABLISHED,
    )
    before = f"{page}\n<!-- ".encode(errors="replace")
    return before + SEAL + f"{sha256(before).hexdigest()} -->\n".encode()
