"""Layouts: readers for the ways that other tools store notes. Most are a short declaration."""
