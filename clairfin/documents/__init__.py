"""A file becomes a Document of passages, tables and charts, each with its place."""
