"""Rebuilds every weight that the package ships. README.md in this folder has the method."""
