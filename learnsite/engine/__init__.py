"""The MkDocs plugin and all other code that uses MkDocs. No other layer imports MkDocs."""
