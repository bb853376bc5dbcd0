"""Figures, units, periods and arithmetic as reports print them. Pure: no file, clock or network."""
