"""The reasoner that needs no chat model: the parser, the trained ranker and the checks."""
