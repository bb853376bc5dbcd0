"""A question becomes Queries: each an operation over operands that keep the user's own words."""
