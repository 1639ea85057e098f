"""Text processing for Markdown, front matter, credentials and privacy. It touches no files."""
