"""The pieces that pages are made of: lists, trees, related entries and navigation."""
