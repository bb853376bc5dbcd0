"""Connected patches of a picture's pixels."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

COLOUR_TOLERANCE = 14
"""In each channel, of 255. Compression blurs a flat colour by about this much."""
MAX_RUNS = 60_000
"""A colour in more runs of pixels than this is a photograph's."""


def patches(mask: NDArray[np.bool_]) -> list[list[int]]:
    """The left, top, right, bottom and pixel count of each connected patch."""
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    if len(rows) > 2 * MAX_RUNS:
        return []
    boxes: dict[int, list[int]] = {}
    merged: list[int] = []
    above: list[tuple[int, int, int]] = []
    current: list[tuple[int, int, int]] = []
    last_row = -1
    for row, start, end in zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True):
        if row != last_row:
            above, current, last_row = current if row == last_row + 1 else [], [], row
        own = len(merged)
        merged.append(own)
        box = boxes[own] = [start, row, end, row + 1, end - start]
        for other in [patch for left, right, patch in above if left < end and start < right]:
            while merged[other] != other:
                other = merged[other]
            if other != own:
                left, top, right, _, count = boxes.pop(other)
                box[:] = min(box[0], left), min(box[1], top), max(box[2], right), row + 1, box[4] + count
                merged[other] = own
        current.append((start, end, own))
    return list(boxes.values())
