"""The workbench: a web page and the JSON routes behind it."""
