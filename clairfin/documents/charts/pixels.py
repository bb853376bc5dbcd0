"""Connected patches of a picture's pixels."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

COLOUR_TOLERANCE = 14
"""In each channel, of 255. Compression blurs a flat colour by about this much."""
MAX_RUNS = 60_000
"""A colour in more runs of pixels than this is a photograph's."""


def patches(mask: NDArray[np.bool_]) -> list[list[int]]:
    """The left, top, right, bottom and pixel count of each connected patch."""
    if np.count_nonzero(np.diff(mask, axis=1)) > 2 * MAX_RUNS:
        return []
    _, _, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    found = [[x, y, x + across, y + down, count] for x, y, across, down, count in stats[1:].tolist()]
    return sorted(found, key=lambda patch: (patch[3], patch[2]))
