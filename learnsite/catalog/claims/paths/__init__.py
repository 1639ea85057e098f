"""Paths in notes: finding them, working out what they mean, and wording their failures."""
