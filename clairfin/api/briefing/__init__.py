"""The parts of a brief: its template, its figures and its quotations."""
