"""Turns catalog entries into a site: pages, lists, a search index and assets.

This package does not depend on MkDocs or on the format of any source file.
"""
