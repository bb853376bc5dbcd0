"""What a reviewer hands back: the draft with a comment on each figure, and the results as a workbook."""
