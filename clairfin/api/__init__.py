"""The Python calls. They put the settings, the library, a reasoner and the graph together."""
