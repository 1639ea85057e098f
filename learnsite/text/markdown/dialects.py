"""The dialects of Markdown. A text carries its dialect as its type; a plain `str` is GitHub's."""

from __future__ import annotations


class DialectText(str):
    """A text that never equals one in another dialect, so caches keep the dialects apart."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return ~str.__hash__(self)


class VaultText(DialectText):
    """Markdown from an Obsidian vault."""

    __slots__ = ()


class FormerText(VaultText):
    """Markdown as a folder's index used to read it: its summary is simply its first prose.

    Wrappers, heading ids and the callouts of documentation tools are text in it. Sync needs this to
    recognise the wordings that users' indexes still hold.
    """

    __slots__ = ()


class MdxText(DialectText):
    """Markdown with JSX components. `mdx_source.py` has already dealt with its JavaScript."""

    __slots__ = ()


def in_dialect_of(original: str, text: str) -> str:
    """Return `text` in the dialect of `original`, so that both are parsed the same way."""
    return type(original)(text) if isinstance(original, DialectText) else text
