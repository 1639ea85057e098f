"""Following a note forward in time: its later versions, and renames that git does not detect."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from learnsite.cache import cached
from learnsite.model.history import Commit
from learnsite.source import old_content
from learnsite.source.protocol import Source
from learnsite.text import similarity
from learnsite.text.paths import folder_of, is_note, join
from learnsite.text.strings import lower_words

# A note that keeps this share of an old note's word pairs counts as that note, renamed.
_KEPT_SHARE = 0.5


def later_texts(earlier: Source, path: str) -> Iterator[str | None]:
    """Yield a note's text at each commit after the `earlier` revision, or None if unreadable."""
    assert earlier.today
    for commit, blob in old_content.versions(earlier.today, path):
        if not earlier.log.history.commit(commit.hash):
            yield blob.text()


def may_be_successor(source: Source, other: str, removal: Commit) -> bool:
    """Return whether the note `other` was added no earlier than `removal`, or is not in git."""
    changes = source.log.history.edits.get(other)
    return not changes or changes[-1].commit.age <= removal.age


def notes_in_same_folder(source: Source, path: str) -> Iterator[str]:
    folder = folder_of(path)
    return (join(folder, name) for name in source.listing(folder) if is_note(name))


def is_rewrite_of(new: str, old: str) -> bool:
    """Return whether the new text contains enough of the old text to be the same note."""
    return similarity.contained(_word_pairs(old), _word_pairs(new)) >= _KEPT_SHARE


@cached
def _word_pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(lower_words(text)))
