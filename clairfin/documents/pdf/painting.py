"""The painted paths and pictures of a page, as displayed."""

import ctypes
from collections.abc import Collection
from typing import Any

import pypdfium2.raw as pdfium

from clairfin.documents.limits import MAX_PAGE_OBJECTS
from clairfin.documents.pdf.geometry import XY, Rect, extent
from clairfin.documents.pdf.glyphs import Matrix, direct
from clairfin.documents.pdf.page import Shape, block_of
from clairfin.errors import DocumentError

MIN_PICTURE_SIDE = 6.0
"""An image with no side this long is a speck of a pattern, such as a dot of a leader."""
MAX_FORM_DEPTH = 16
CURVE_STEP = 3.0
MAX_CURVE_STEPS = 12
GRADIENT_COLOUR = 0xBFBFBF
"""PDFium gives no colour for a gradient."""


_AT, _INT = ctypes.c_void_p, ctypes.c_int
_page_size = direct("FPDFPage_CountObjects", _INT, _AT)
_page_object = direct("FPDFPage_GetObject", _AT, _AT, _INT)
_form_size = direct("FPDFFormObj_CountObjects", _INT, _AT)
_form_object = direct("FPDFFormObj_GetObject", _AT, _AT, ctypes.c_ulong)
_kind = direct("FPDFPageObj_GetType", _INT, _AT)
_matrix = direct("FPDFPageObj_GetMatrix", _INT, _AT, _AT)
_bounds = direct("FPDFPageObj_GetBounds", _INT, _AT, _AT, _AT, _AT, _AT)
_fill_colour = direct("FPDFPageObj_GetFillColor", _INT, _AT, _AT, _AT, _AT, _AT)
_stroke_colour = direct("FPDFPageObj_GetStrokeColor", _INT, _AT, _AT, _AT, _AT, _AT)
_stroke_width = direct("FPDFPageObj_GetStrokeWidth", _INT, _AT, _AT)
_dash_count = direct("FPDFPageObj_GetDashCount", _INT, _AT)
_draw_mode = direct("FPDFPath_GetDrawMode", _INT, _AT, _AT, _AT)
_path_size = direct("FPDFPath_CountSegments", _INT, _AT)
_path_segment = direct("FPDFPath_GetPathSegment", _AT, _AT, _INT)
_segment_point = direct("FPDFPathSegment_GetPoint", _INT, _AT, _AT, _AT)
_segment_kind = direct("FPDFPathSegment_GetType", _INT, _AT)
_clip = direct("FPDFPageObj_GetClipPath", _AT, _AT)
_clip_count = direct("FPDFClipPath_CountPaths", _INT, _AT)
_clip_size = direct("FPDFClipPath_CountPathSegments", _INT, _AT, _INT)
_clip_segment = direct("FPDFClipPath_GetPathSegment", _AT, _AT, _INT, _INT)

_MOVE, _CURVE = pdfium.FPDF_SEGMENT_MOVETO, pdfium.FPDF_SEGMENT_BEZIERTO
_TEXT, _PATH, _FORM = pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_FORM
_IMAGE = pdfium.FPDF_PAGEOBJ_IMAGE


def _display_matrix(pdfium_page: Any) -> Matrix:
    left, bottom, right, top = pdfium_page.get_bbox()
    by_rotation: dict[int, Matrix] = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return by_rotation[pdfium_page.get_rotation()]


class Painting:
    """A page's visible subpaths in painting order, its pictures, and where its text comes among them."""

    def __init__(self, pdfium_page: Any) -> None:
        self.display = _display_matrix(pdfium_page)
        self.page_rect = Rect(0.0, 0.0, *pdfium_page.get_size())
        self.shapes: list[Shape] = []
        self.pictures: list[Rect] = []
        self._texts: dict[int, tuple[Matrix, Rect, int, int]] = {}
        self.forms: dict[int, int] = {}
        """For each text object that is in one, the innermost form."""
        self.paths: dict[Shape, int] = {}
        """The object that paints each shape."""
        self._objects = 0
        # PDFium writes its results into these two buffers, which are allocated once.
        self._floats = (ctypes.c_float * 6)()
        self._ints = (ctypes.c_uint * 4)()
        self._float_at = [ctypes.addressof(self._floats) + 4 * index for index in range(4)]
        self._int_at = [ctypes.addressof(self._ints) + 4 * index for index in range(4)]
        self._clips: dict[tuple[int, Matrix], Rect] = {}
        handle = ctypes.cast(pdfium_page.raw, _AT).value
        objects = [_page_object(handle, index) for index in self._counted(_page_size(handle))]
        self._walk(objects, self.display, self.page_rect, ())

    @property
    def text_objects(self) -> Collection[int]:
        return self._texts.keys()

    def displayed(self, points: list[XY]) -> Rect:
        """The bounds of points that are in the file's own coordinates."""
        a, b, c, d, e, f = self.display
        return extent([(a * x + c * y + e, b * x + d * y + f) for x, y in points])

    def window_of(self, text_object: int) -> Rect | None:
        """What the clips leave of the page for it."""
        state = self._texts.get(text_object)
        return self._window(text_object, *state[:2]) if state else None

    def painted_before(self, text_object: int) -> tuple[int, int]:
        """How many shapes, and how many pictures, lie under it."""
        return self._texts[text_object][2:]

    def _counted(self, count: int) -> range:
        self._objects += count
        if self._objects > MAX_PAGE_OBJECTS:
            raise DocumentError(
                f"it has more than {MAX_PAGE_OBJECTS:,} objects, the limit. Save it as an image and use OCR."
            )
        return range(count)

    def _walk(self, objects: list[int], outer: Matrix, window: Rect, forms: tuple[int, ...]) -> None:
        for item, kind in zip(objects, map(_kind, objects), strict=True):
            if kind == _TEXT:
                self._texts[item] = (outer, window, len(self.shapes), len(self.pictures))
                if forms:
                    self.forms[item] = forms[-1]
            elif kind == _PATH:
                self._add_path(item, outer, window)
            elif kind != _FORM:
                self._add_raster(item, kind, outer, window)
            elif len(forms) < MAX_FORM_DEPTH and (inside := self._window(item, outer, window)):
                children = [_form_object(item, index) for index in self._counted(_form_size(item))]
                self._walk(children, self._composed(item, outer), inside, (*forms, item))

    def _composed(self, item: int, outer: Matrix) -> Matrix:
        _matrix(item, self._float_at[0])
        a, b, c, d, e, f = self._floats[:]
        p, q, r, s, t, u = outer
        return (
            a * p + b * r,
            a * q + b * s,
            c * p + d * r,
            c * q + d * s,
            e * p + f * r + t,
            e * q + f * s + u,
        )

    def _window(self, item: int, outer: Matrix, window: Rect) -> Rect | None:
        """What the object's clips leave of the window. Each clip counts by its bounds."""
        clip = _clip(item)
        for index in range(_clip_count(clip) if clip else 0):
            # Objects under one clip share its points, so the first point's address names it.
            key = (_clip_segment(clip, index, 0), outer)
            if not key[0]:
                continue
            if key not in self._clips:
                segments = [_clip_segment(clip, index, step) for step in range(_clip_size(clip, index))]
                self._clips[key] = extent(self._points(segments, outer))
            inside = _overlap(window, self._clips[key])
            if inside is None:
                return None
            window = inside
        return window

    def _points(self, segments: list[int], matrix: Matrix) -> list[XY]:
        a, b, c, d, e, f = matrix
        floats, x_at, y_at = self._floats, self._float_at[0], self._float_at[1]
        points = []
        for segment in segments:
            _segment_point(segment, x_at, y_at)
            x, y = floats[0], floats[1]
            points.append((a * x + c * y + e, b * x + d * y + f))
        return points

    def _colour(self, getter: Any, item: int) -> int | None:
        """The colour as it shows on white paper."""
        if not getter(item, *self._int_at):
            return 0
        red, green, blue, alpha = self._ints[:]
        if alpha == 0:
            return None
        if alpha < 255:
            red, green, blue = (255 - (255 - part) * alpha // 255 for part in (red, green, blue))
        return int(red << 16 | green << 8 | blue)

    def _add_path(self, item: int, outer: Matrix, window: Rect) -> None:
        _draw_mode(item, self._int_at[0], self._int_at[1])
        filled, stroked = self._ints[0], self._ints[1]
        fill = self._colour(_fill_colour, item) if filled else None
        stroke = self._colour(_stroke_colour, item) if stroked else None
        if (fill is None and stroke is None) or not (visible := self._window(item, outer, window)):
            return
        matrix = self._composed(item, outer)
        width, dashed = 0.0, False
        if stroke is not None:
            _stroke_width(item, self._float_at[0])
            width = self._floats[0] * abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) ** 0.5
            dashed = _dash_count(item) > 0
        segments = [_path_segment(item, index) for index in range(_path_size(item))]
        for points, knots in _subpaths(self._points(segments, matrix), list(map(_segment_kind, segments))):
            if len(points) > 1 and (rect := _overlap(extent(points), visible, width / 2)):
                # PDFium ends a closed subpath with a line back to its start.
                closed = len(points) > 2 and (fill is not None or points[0] == points[-1])
                self._add(Shape(points, rect, fill, stroke, width, dashed, closed, bool(knots), knots), item)

    def _add(self, shape: Shape, item: int) -> None:
        self.shapes.append(shape)
        self.paths[shape] = item

    def _add_raster(self, item: int, kind: int, outer: Matrix, window: Rect) -> None:
        """An image, or a gradient, which is painted through a clip of the shape that it fills."""
        _bounds(item, *self._float_at)
        left, bottom, right, top = self._floats[:4]
        a, b, c, d, e, f = outer
        width, height = right - left, top - bottom
        if max(abs(a) * width + abs(c) * height, abs(b) * width + abs(d) * height) < MIN_PICTURE_SIDE:
            return
        corners = [(a * x + c * y + e, b * x + d * y + f) for x in (left, right) for y in (bottom, top)]
        visible = self._window(item, outer, window)
        if not visible or not (rect := _overlap(extent(corners), visible)):
            return
        if kind == _IMAGE:
            self.pictures.append(rect)
        else:
            self._add(block_of(rect, GRADIENT_COLOUR), item)


def _subpaths(points: list[XY], kinds: list[int]) -> list[tuple[list[XY], tuple[XY, ...]]]:
    """Each subpath's points, and its knots if it had curves."""
    if _CURVE not in kinds and kinds.count(_MOVE) <= 1:
        return [(points, ())]
    subpaths: list[tuple[list[XY], list[XY]]] = []
    index = 0
    while index < len(points):
        if kinds[index] == _MOVE or not subpaths:
            subpaths.append(([], []))
        flat, knots = subpaths[-1]
        if kinds[index] == _CURVE and flat and index + 2 < len(points):
            flat += _flattened(flat[-1], *points[index : index + 3])
            index += 2
        else:
            flat.append(points[index])
        knots.append(points[index])
        index += 1
    return [(flat, tuple(knots) if len(knots) < len(flat) else ()) for flat, knots in subpaths]


def _flattened(start: XY, first: XY, second: XY, end: XY) -> list[XY]:
    span = abs(end[0] - start[0]) + abs(end[1] - start[1])
    steps = min(MAX_CURVE_STEPS, 2 + int(span / CURVE_STEP))
    points = []
    for step in range(1, steps):
        t = step / steps
        u = 1 - t
        p, q, r, s = u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t
        points.append(
            (
                p * start[0] + q * first[0] + r * second[0] + s * end[0],
                p * start[1] + q * first[1] + r * second[1] + s * end[1],
            )
        )
    return [*points, end]


def _overlap(rect: Rect, window: Rect, slack: float = 0.0) -> Rect | None:
    """The part of `rect` in `window`. A stroke up to `slack` outside still shows."""
    left, top, right, bottom = rect
    if left >= window[0] and top >= window[1] and right <= window[2] and bottom <= window[3]:
        return rect
    left, top = max(left, window[0]), max(top, window[1])
    right, bottom = min(right, window[2]), min(bottom, window[3])
    if left > right + slack or top > bottom + slack:
        return None
    return Rect(min(left, right), min(top, bottom), max(left, right), max(top, bottom))
