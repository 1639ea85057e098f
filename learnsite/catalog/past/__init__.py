"""The git history of the entries. Only this package reads earlier versions of notes."""
