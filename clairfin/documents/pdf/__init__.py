"""PDF reading on pypdfium2."""
