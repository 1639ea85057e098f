"""Parsing Markdown: the dialect, its rules, and the structure of a parsed note."""
