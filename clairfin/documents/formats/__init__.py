"""Readers for formats without fixed pages."""
