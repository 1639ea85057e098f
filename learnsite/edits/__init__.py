"""Changing files: planning in memory, locking, and writing."""
