"""Resolving the references between entries, and finding those that lead nowhere."""
