"""Changing rota's knowledge, glossary and decisions in place."""
