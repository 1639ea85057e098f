"""Comparing the entries and problems of two commits."""
