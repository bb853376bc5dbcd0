"""The judgements that agents ask for, made by rules or by a chat model."""
