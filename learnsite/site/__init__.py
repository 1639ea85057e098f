"""Entries as pages: HTML, lists, search and assets. Knows no file format, and nothing of MkDocs."""
