"""Layouts: ways of keeping one note to a file, which need a declaration and no code."""
