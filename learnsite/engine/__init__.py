"""The MkDocs plugin, and whatever else touches MkDocs. No other layer imports it."""
