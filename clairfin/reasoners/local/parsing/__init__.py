"""From a question's words to its possible readings. Nothing here looks at a document."""
