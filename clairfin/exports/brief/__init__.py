"""A brief: its records, and the same page as text, HTML and Word."""
