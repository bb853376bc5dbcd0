"""Figures, units, periods and arithmetic as reports print them. No clock and no network."""
