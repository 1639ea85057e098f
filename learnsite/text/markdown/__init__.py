"""Parsing Markdown: the dialect, its parser rules, and the structure of a parsed note."""
