"""Earlier versions of the code: what a file held at a commit, and which commit changed that."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from learnsite.cache import cached, stored
from learnsite.catalog.past.note_versions import earlier_text
from learnsite.model.history import Commit, FileVersion
from learnsite.source import old_content
from learnsite.source.code_files import CodeFiles
from learnsite.source.old_content import Blob
from learnsite.source.protocol import Source


class Earlier(NamedTuple):
    """A version of a file that a later commit, or an uncommitted change, has replaced."""

    path: str  # the file's present name, or its last
    version: FileVersion
    made: Commit | None  # None if the log does not reach back to it
    replaced: Commit | None  # None if the change is not committed

    def stood_at(self, commit: Commit) -> bool:
        """Return whether the code had this version when the commit was made."""
        is_made = self.made is None or self.made.age >= commit.age
        return is_made and (self.replaced is None or self.replaced.follows(commit))


# A test of a file's text. It is a key of the cache, so make one with `test_of`.
Test = Callable[[str], bool]
Text = Blob | str  # a committed version, or the text of an uncommitted one


class Turn(NamedTuple):
    """The change after which a file no longer passed a test."""

    commit: Commit | None  # None if the change is not committed, or a merge made it
    before: Text = ""
    after: Text = ""
    is_by_merge: bool = False  # the log shows no changes for a merge


@cached
def test_of(function: Callable[..., bool], *arguments: Hashable) -> Test:
    """Return `function(*arguments, text)` as a test, and the same object for the same arguments."""
    return partial(function, *arguments)


@cached
@stored
def passes(text: Text, test: Test) -> bool:
    return test(text_of(text))


def text_of(text: Text) -> str:
    return text if isinstance(text, str) else (text.data() or b"").decode(errors="replace")


class Past:
    """The earlier versions of a source's files."""

    def __init__(self, files: CodeFiles, source: Source) -> None:
        self._files = files
        self._source = source
        self._history = source.log.history

    def blob(self, version: FileVersion) -> Blob:
        return old_content.blob(self._source, version)

    def versions(self, path: str) -> Iterator[Earlier]:
        """Yield the versions of a file that have been replaced, the newest first."""
        changes = self._history.edits_of(path)
        written, removed = self._files.uncommitted
        blob = self._files.committed.get(path)
        if changes and blob and (path in written or path in removed):
            yield Earlier(path, FileVersion(path, blob), changes[0].commit, None)
        for change, older in zip_longest(changes, changes[1:]):
            if change.old:
                yield Earlier(path, change.old, older and older.commit, change.commit)

    def versions_at(self, paths: Iterable[str], commits: Iterable[Commit]) -> Iterator[Earlier]:
        """Yield the replaced versions that may have stood at any of the commits, file by file."""
        ages = sorted({commit.age for commit in commits})
        for path in paths if ages else ():
            for earlier in self.versions(path):
                newest = earlier.replaced.arrival_age if earlier.replaced else -1
                first = bisect_right(ages, newest)
                if first < len(ages) and (earlier.made is None or ages[first] <= earlier.made.age):
                    yield earlier

    def text_at(self, path: str, commit: Commit) -> str | None:
        """Return the exact text that a file had in a commit, under the name that it had then."""
        changes = self._history.edits_of(path)
        made = next((change for change in changes if change.commit.age >= commit.age), None)
        if made is None or made.new is None or "\n" in made.new.path:
            return None
        return earlier_text(Blob(f"{commit.hash}:./{made.new.path}", self._source.objects))

    def turn(self, path: str, since: Commit, test: Test) -> Turn:
        """Return the change after a commit from which on a file fails a test.

        It reads only a few versions, by bisection.
        """
        changes = self._history.edits_of(path)
        later = [change for change in reversed(changes) if change.commit.follows(since)]
        written, removed = self._files.uncommitted
        last = self._text(changes[0].new)
        if (path in written or path in removed) and passes(last, test):
            return Turn(None, last, self._files.read_uncommitted(path).decode(errors="replace"))
        index = bisect_left(later, True, key=lambda one: not passes(self._text(one.new), test))
        # Where branches cross, the versions are in no one order, and bisection may miss.
        for commit, old, new in (*later[index : index + 1], *reversed(later)):
            if passes(self._text(old), test) and not passes(self._text(new), test):
                return Turn(commit, self._text(old), self._text(new))
        return Turn(None, is_by_merge=True)

    def _text(self, version: FileVersion | None) -> Text:
        return self.blob(version) if version else ""


def age_of(commit: Commit | None) -> int:
    """Return the sort key that puts an uncommitted change first, and then the newest commit."""
    return commit.age if commit else -1


def word_pattern(word: str) -> re.Pattern[str]:
    """Return the pattern for a word that is not part of a longer one."""
    return re.compile(rf"{re.escape(word)}(?<!\w{re.escape(word)})(?!\w)")
