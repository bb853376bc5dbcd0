"""What changed between two reports: their figures, their lines and their passages."""
