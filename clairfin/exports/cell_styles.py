"""How the cells of our workbooks look."""

LEFT, RIGHT = {"align": "left", "indent": 1}, {"align": "right"}
WRAPPED = {"valign": "top", "text_wrap": True}
HEADER = WRAPPED | {"bold": True, "bg_color": "#EEF1F4", "bottom": 1}
QUIET = WRAPPED | LEFT | {"font_size": 8, "font_color": "#59636E"}
FLAG = WRAPPED | {"font_size": 9, "font_color": "#9A4A00"}
LINKED = "#1A4F9C"
WASHES = {"warn": {"bg_color": "#FDF1DE"}, "bad": {"bg_color": "#FCEBEA"}}


def digits_format(decimals: int) -> str:
    return "#,##0" + ("." + "0" * decimals if decimals > 0 else "")
