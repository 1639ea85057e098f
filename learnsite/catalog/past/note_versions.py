"""The versions of an entry that has a file to itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.entry import RETIRED_STATUSES, Entry
from learnsite.model.history import Commit, FileChange, FileVersion
from learnsite.model.past import SHOWN_VERSIONS, EntryText, Verb, Version
from learnsite.source import old_content
from learnsite.source.note import Note, note_of
from learnsite.source.old_content import Blob
from learnsite.source.reporter import Reporter
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index
from learnsite.systems.notes import managed_blocks, note_entry
from learnsite.text.markdown import mdx_source
from learnsite.text.markdown.dialects import VaultText, in_dialect_of
from learnsite.text.paths import folder_of, without_extension
from learnsite.text.privacy import publish_flags

_MAX_CHANGES = 100  # of one file
_OPENING_LINES = 20


class _Digest(NamedTuple):
    """A small digest of an earlier text. It answers most questions, and is cheaper to cache."""

    request: publish_flags.Request | None
    gist: int  # the hash of the text, ignoring managed blocks and spacing


@cached
def _digest(path: str, blob: Blob) -> _Digest | None:
    text = blob.text()
    if text is None:
        return None
    request = publish_flags.request(mdx_source.as_read(path, text))
    return _Digest(request, hash(managed_blocks.comparable_text(path, text)))


def since_creation(edits: Sequence[FileChange]) -> Iterator[FileChange]:
    """Yield a file's changes back to its creation, newest first.

    A removal that is followed by a restore of the same content is skipped, and so is the restore.
    """
    for index, change in enumerate(edits):
        earlier = edits[index + 1] if index + 1 < len(edits) else None
        later = edits[index - 1] if index else None
        if change.new is None and not (later and _restores(later, change)):
            return
        if change.new and not (earlier and _restores(change, earlier)):
            yield change


def _restores(change: FileChange, removal: FileChange) -> bool:
    return change.old is None and removal.new is None and change.new == removal.old


def last_edit(entry: Entry, tree: Tree) -> Commit | None:
    """Return the last commit that edited a note, ignoring changes to its managed blocks."""
    real = tree.source.real(entry.source) or entry.source
    history = tree.source.log.history
    commits = history.changes.get(real, ())
    if not (commits and managed_blocks.may_have_block(real, entry.body)):
        return commits[0] if commits else None
    for change in history.edits.get(real, ()):
        if not (change.old and change.new and _is_by_sync_or_a_move(change.old, change.new, tree)):
            return change.commit
    return commits[-1]


def _is_by_sync_or_a_move(old: FileVersion, new: FileVersion, tree: Tree) -> bool:
    before, after = (_digest(one.path, old_content.blob(tree.source, one)) for one in (old, new))
    return before is not None and after is not None and before.gist == after.gist


def is_being_edited(entry: Entry, tree: Tree) -> bool:
    """Return whether a note has uncommitted changes outside its managed blocks."""
    real = tree.source.real(entry.source) or entry.source
    if real not in tree.source.uncommitted:
        return False
    edits = tree.source.log.history.edits.get(real)
    if not (edits and edits[0].new and managed_blocks.may_have_block(real, entry.body)):
        return True
    committed = _digest(real, old_content.blob(tree.source, edits[0].new))
    return committed is None or committed.gist != hash(
        managed_blocks.comparable_text(real, tree.peek(real))
    )


class NoteVersions:
    """Finds the versions of whole-file entries that a site may show.

    A note's history starts after the last commit at which the site would have withheld it.
    """

    def __init__(self, tree: Tree, published_names: Set[str], folders: Set[str]) -> None:
        """`published_names` are old paths that the site would publish; `folders` have entries."""
        self._tree = tree
        self._edits = tree.source.log.history.edits
        self._published_names = published_names
        self._folders = folders
        self.private_commits: set[Commit] = set()  # made before a note was published
        self._withheld_at: dict[Entry, Commit | None] = {}

    def of(self, entry: Entry) -> list[Version]:
        """Return an entry's versions, newest first. Call this for a parent before its children."""
        changes = self._published_changes(entry)
        retirement = self._retirement(entry, changes)
        with_verbs = [
            (change, verb)
            for change in changes
            if (verb := "retired" if change is retirement else self._verb(change))
        ]
        versions = [Version(change.commit, verb) for change, verb in with_verbs]
        if self._tree.options.commits == "diffs" and any(change.old for change, _ in with_verbs):
            worded = zip(self._wordings(entry, changes), changes, strict=False)
            by_commit = {change.commit: pair for pair, change in worded}
            for index, version in enumerate(versions[:SHOWN_VERSIONS]):
                versions[index] = Version(*version[:2], *by_commit.get(version.commit, ()))
        return versions

    def _published_changes(self, entry: Entry) -> list[FileChange]:
        """Return the changes since the note was created, or since it was last unpublished."""
        real = self._tree.source.real(entry.source) or entry.source
        edits = self._edits.get(real, ())
        last_withheld = self._withheld_at.get(entry.parent) if entry.parent else None
        # Most notes have one commit and no later edits, so no old text has to be read.
        is_as_committed = len(edits) == 1 and real not in self._tree.source.uncommitted
        changes = []
        for change in islice(since_creation(edits), _MAX_CHANGES):
            assert change.new
            if last_withheld and not change.commit.age < last_withheld.age:
                break
            if not (is_as_committed or self._is_published(change.new)):
                last_withheld = change.commit
                break
            if change.old and not self._is_published(change.old):
                changes.append(change._replace(old=None))
                last_withheld = change.commit
                break
            changes.append(change)
        self._withheld_at[entry] = last_withheld
        if last_withheld:
            self.private_commits.update(
                one.commit for one in edits if one.commit.age >= last_withheld.age
            )
        return changes

    def _is_published(self, stored: FileVersion) -> bool:
        digest = self._digest(stored)
        policy = self._tree.policy
        if digest is None or policy.why_by_request(stored.path, digest.request):
            return False
        return not policy.why_by_name(stored.path)

    def _digest(self, stored: FileVersion) -> _Digest | None:
        return _digest(stored.path, old_content.blob(self._tree.source, stored))

    def _verb(self, change: FileChange) -> Verb | None:
        if change.old is None or change.new is None:
            return "added"
        return None if _is_by_sync_or_a_move(change.old, change.new, self._tree) else "changed"

    def _retirement(self, entry: Entry, changes: Sequence[FileChange]) -> FileChange | None:
        """Return the change that last retired a note, by changing its status or its folder."""
        for change in changes if entry.retired else ():
            if not (change.old and change.new and self._was_retired(entry, change.new)):
                break
            if not self._was_retired(entry, change.old):
                return change
        return None

    def _wordings(
        self, entry: Entry, changes: Sequence[FileChange]
    ) -> Iterator[tuple[EntryText | None, EntryText]]:
        """Yield the wordings before and after each change, until one may contain private text.

        A passage that is marked private today is unmarked in earlier versions, and perhaps
        reworded. So a note with such a passage yields nothing.
        """
        if not self._is_shown_whole(entry.source, self._tree.peek(entry.source)):
            return
        shown = 0
        for change in changes:
            after = self._wording(entry, change.new)
            before = self._wording(entry, change.old)
            if after is None or (change.old and before is None) or shown == SHOWN_VERSIONS:
                return
            shown += 1 if self._verb(change) else 0
            yield before, after

    def _wording(self, entry: Entry, stored: FileVersion | None) -> EntryText | None:
        if stored is None or not self._was_on_the_site(stored.path):
            return None
        if not self._is_shown_whole(stored.path, self._text(stored)):
            return None
        wording = self._read(entry, stored)
        text_shown = f"{wording.title}\n{wording.body}"
        return None if self._tree.gate.repeats_hidden_text(text_shown, entry.source) else wording

    def _was_on_the_site(self, path: str) -> bool:
        return folder_of(path) in self._folders or path in self._published_names

    def _is_shown_whole(self, path: str, text: str) -> bool:
        lines, _ = self._tree.gate.passages(path, managed_blocks.written_part(path, text))
        return not lines

    def _text(self, stored: FileVersion) -> str:
        return earlier_text(old_content.blob(self._tree.source, stored)) or ""

    def _read(self, entry: Entry, stored: FileVersion) -> EntryText:
        written = managed_blocks.written_part(stored.path, self._text(stored))
        text = str(self._tree.screen_old_text(stored.path, in_dialect_of(entry.body, written)))
        in_obsidian = isinstance(entry.body, VaultText)
        return _wording_of(
            note_of(stored.path, text, in_obsidian, self._tree.hidden_keys), entry.kind
        )

    def _was_retired(self, entry: Entry, stored: FileVersion) -> bool:
        return self._read(entry, stored).status in RETIRED_STATUSES


@cached
def earlier_text(blob: Blob) -> str | None:
    return blob.text()


@cached
def _wording_of(note: Note, kind: str) -> EntryText:
    """Return a note's wording. Only the first lines are parsed, for the title and the status."""
    body = note.body
    opening = in_dialect_of(note.body, "\n".join(body.split("\n", _OPENING_LINES)[:_OPENING_LINES]))
    entry = note_entry(
        Reporter(), replace(note, body=opening), "", kind, without_extension(note.path)
    )
    return EntryText(entry.title, entry.status, wiki_index.without_listings(note.path, body))
