"""Checks a draft: each figure becomes Queries, and its printed value is weighed against what they find."""
