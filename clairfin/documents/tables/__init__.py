"""A grid of text becomes a table whose cells know what they mean."""
