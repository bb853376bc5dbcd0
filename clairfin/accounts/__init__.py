"""A report's primary statements: found, added up, mapped to standard items and checked."""
