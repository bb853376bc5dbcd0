"""RapidOCR's two models, from the files inside its package. Only a child with a scan imports this."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rapidocr

from clairfin.errors import DocumentError

DETECTION_SCALE, DETECTION_PIXELS = 1.9, 1500
"""Finding lines takes fewer pixels, a point and in all, than reading them."""
_PLAIN = str.maketrans({"一": "-", "。": ".", "、": ",", "·": "."})


@cache
def _engine() -> Any:
    folder = Path(rapidocr.__file__).parent / "models"
    params: dict[str, Any] = {
        "Global.log_level": "critical",
        "Global.use_preprocess_img": False,
        "Global.use_cls": False,
        # Pages are already read in parallel, and a short cell need not be padded to a line's width.
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "Rec.rec_img_shape": [3, 48, 64],
        "Det.limit_side_len": 320,
    }
    for part in ("Det", "Cls", "Rec"):
        # Given a path, RapidOCR never downloads.
        model = next(folder.glob(f"*_{part.lower()}_*.onnx"), None)
        if model is None:
            raise DocumentError("OCR's models are missing. Install clairfin[ocr] again.")
        params[f"{part}.model_path"] = str(model)
    cv2.setNumThreads(1)
    return rapidocr.RapidOCR(params=params)


def detect(grey: Any, scale: float) -> list[tuple[int, int, int, int]]:
    """The left, top, right and bottom of each stretch of text, in pixels."""
    shrink = min(DETECTION_PIXELS / max(grey.shape), DETECTION_SCALE / scale, 1.0)
    small = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    boxes = getattr(
        _engine()(cv2.cvtColor(small, cv2.COLOR_GRAY2BGR), use_det=True, use_rec=False), "boxes", None
    )
    corners = np.zeros((0, 4, 2)) if boxes is None else np.asarray(boxes) / shrink
    return [(int(x.min()), int(y.min()), int(x.max()), int(y.max())) for x, y in corners.transpose(0, 2, 1)]


def recognise(grey: Any) -> tuple[str, float]:
    """One line's text, and the model's confidence in it."""
    result = _engine()(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), use_det=False, use_rec=True)
    if not getattr(result, "txts", None):
        return "", 0.0
    # Only the full-width forms are folded: NFKC would also turn "2017²" into "20172".
    text = "".join(unicodedata.normalize("NFKC", c) if c >= "\uff00" else c for c in result.txts[0])
    return text.translate(_PLAIN).strip(), float(result.scores[0])
