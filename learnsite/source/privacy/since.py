"""What became of a note after an earlier moment, where git does not simply say."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from learnsite.cache import cached
from learnsite.model.history import Commit
from learnsite.source import old_content
from learnsite.source.paths import folder_of, is_note, join
from learnsite.source.protocol import Source
from learnsite.text import similarity
from learnsite.text.words import lower_words

_KEPT_SHARE = 0.5  # of a note's pairs of words, from which another is that note under a new name


def later_texts(earlier: Source, path: str) -> Iterator[str | None]:
    """Yield each committed version of a note after a source's moment, or None for a lost one."""
    assert earlier.today
    for commit, blob in old_content.versions(earlier.today, path):
        if not earlier.log.history.commit(commit.hash):
            yield blob.text()


def may_be_heir(source: Source, other: str, removal: Commit) -> bool:
    """Return whether a note came no earlier than another's removal, or is not in git at all."""
    changes = source.log.history.edits.get(other)
    return not changes or changes[-1].commit.age <= removal.age


def notes_beside(source: Source, path: str) -> Iterator[str]:
    folder = folder_of(path)
    return (join(folder, name) for name in source.listing(folder) if is_note(name))


def lives_on(old: str, new: str) -> bool:
    """Return whether a text has much of an earlier one."""
    return similarity.contained(_pairs(old), _pairs(new)) >= _KEPT_SHARE


@cached
def _pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(lower_words(text)))
