"""One Markdown file for each kind of model call."""
