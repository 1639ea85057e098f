"""Shortcuts that lean on what MkDocs and Material do not promise.

Each module says what it saves, and has a test that fails when it stops applying.
"""
