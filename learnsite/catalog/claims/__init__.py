"""Checking what notes say about the code against the code."""
