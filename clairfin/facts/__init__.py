"""A Document becomes Facts: each figure with its labels, period, unit and basis."""
