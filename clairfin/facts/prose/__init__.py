"""Reads the figures that sentences state."""
