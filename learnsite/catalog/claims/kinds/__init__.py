"""The kinds of claim. Each module finds one kind in a passage, and judges it."""
