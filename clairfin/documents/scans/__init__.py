"""Pages and pictures with no usable text layer: read by a vision model or by OCR."""
