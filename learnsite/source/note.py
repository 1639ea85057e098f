"""A Markdown file, split into its front matter and its body."""

from __future__ import annotations

from dataclasses import dataclass

from learnsite.cache import cached
from learnsite.text import frontmatter, stamps
from learnsite.text.frontmatter import FrontMatter
from learnsite.text.markdown import mdx_source
from learnsite.text.markdown.dialects import MdxText, VaultText, in_dialect_of
from learnsite.text.paths import without_extension
from learnsite.text.stamps import Stamp


@dataclass(frozen=True, slots=True, eq=False)
class Note:
    """A Markdown file's front matter and body.

    `note_of` returns the same object for the same arguments, so a note is a cheap cache key.
    """

    path: str
    text: str
    fields: FrontMatter
    body: str
    body_line: int
    in_obsidian: bool  # whether the body is parsed in Obsidian's dialect
    hidden: frozenset[str] = frozenset()  # the keys removed from `fields`, which no output shows
    stamps: tuple[Stamp, ...] = ()  # `text` and `body` no longer have them

    @property
    def is_retired(self) -> bool:
        """Whether `note retire` has retired the whole file."""
        return any(one.verb == stamps.RETIRED and one.is_of_the_file for one in self.stamps)

    @property
    def stem(self) -> str:
        return without_extension(self.path.rpartition("/")[2])


@cached
def note_of(path: str, text: str, in_obsidian: bool, hidden: frozenset[str]) -> Note:
    text, lifted = stamps.lifted(mdx_source.as_read(path, text))
    fields, body, body_line = frontmatter.split(text)
    body = (
        VaultText(body)
        if in_obsidian and not isinstance(text, MdxText)
        else in_dialect_of(text, body)
    )
    return Note(path, text, fields.without(hidden), body, body_line, in_obsidian, hidden, lifted)
