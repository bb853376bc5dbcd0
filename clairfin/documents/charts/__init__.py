"""Charts, measured from their geometry."""
