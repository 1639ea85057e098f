"""Turning notes and templates into HTML or Markdown."""
