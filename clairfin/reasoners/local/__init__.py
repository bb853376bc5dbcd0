"""The reasoner that needs no model."""
