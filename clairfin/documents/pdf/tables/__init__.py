"""Finds the tables on a page and lays each out as a grid."""
