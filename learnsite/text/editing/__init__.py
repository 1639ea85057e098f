"""Changing part of a text while every other byte stays the same."""
