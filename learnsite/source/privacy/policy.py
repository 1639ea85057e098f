"""The policy that decides which files a site may publish. When in doubt, it withholds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import chain

from learnsite.cache import cached
from learnsite.model.history import Commit
from learnsite.model.problem import Problem, Refusal
from learnsite.source import old_content
from learnsite.source.config.options import Options
from learnsite.source.privacy import later_versions
from learnsite.source.privacy.declarations import Owner, Privacy
from learnsite.source.protocol import Source
from learnsite.text import secrets
from learnsite.text.markdown import mdx_source
from learnsite.text.paths import (
    IMAGES,
    folders_above,
    is_local,
    is_note,
    name_of,
    without_extension,
)
from learnsite.text.privacy import publish_flags

GIT_IGNORED = "git-ignored"
LOOKS_PRIVATE = "private or unfinished by its folder or its name"
MARKED = "marked private"
_LOCAL = "local"
_UNREADABLE = "part of a note that cannot be read, and may be private"
_SHORTEST_CREDENTIAL = 21  # characters
_PRIVATE_FOLDER = re.compile(r"(^|/)([._]?(private|confidential|secrets)|_drafts)/", re.IGNORECASE)
# The first two are an agent's notes to itself, and to its next session.
_PRIVATE_NAME = re.compile(r"(MEMORY|HANDOFF|PRIVATE|.+\.private)\.(mdx?|markdown)")


class View(Enum):
    """Who the notes are read for, which determines how much is withheld."""

    ALL = "commands, which see everything"
    PREVIEW = "the site as served locally"
    PUBLIC = "the site as built"


@dataclass(frozen=True)
class SiteFacts:
    """The facts about the MkDocs site that are needed to load a catalog for it."""

    view: View = View.ALL
    # Maps the source path of each of the user's own pages to its output file.
    own_pages: Mapping[str, str] = field(default_factory=dict)
    # The files that the engine keeps off the site, each with the reason.
    hidden: Mapping[str, str] = field(default_factory=dict)
    members: tuple[str, ...] = ()  # of a hub: the folders of the site that hold their sites


def is_in_a_private_folder(path: str) -> bool:
    return bool(_PRIVATE_FOLDER.search(path))


def unclear_privacy(path: str, line: int) -> Problem:
    message = (
        "This may mean that the note is private, but it is not plain front matter. "
        "The note is withheld."
    )
    remedy = (
        "Start the file with `---`, `private: true` or `private: false`, and `---`, "
        "each on a line of its own."
    )
    return Problem("warning", "unclear-privacy", path, line, message, remedy)


class Policy:
    """Decides whether the site may show a path.

    Each `why_*` method returns a human-readable reason to withhold the path, or None.
    """

    def __init__(
        self,
        source: Source,
        options: Options,
        view: View,
        hidden: Mapping[str, str],
        declared: Sequence[Privacy],
    ) -> None:
        """`hidden` maps each file that the engine keeps off the site to the reason."""
        self.view = view
        self.hidden = hidden
        self.declared = declared
        self._source = source
        self._options = options
        self._withholds_ignored = view is View.PUBLIC and not options.include_ignored
        self._absent_reasons: dict[str, str | None] = {}
        self._owner_reasons: dict[str, str | None] = {}
        self._later_reasons: dict[str, str | None] = {}
        today = source.today
        self._today = Policy(today, options, view, hidden, declared) if today else None

    def why_withheld(self, path: str) -> str | None:
        """Check a file's name, content and owners. Any other reason wins over "git-ignored"."""
        if self.view is View.ALL:
            return None
        by_name = self.why_by_name(path)
        if by_name not in (None, GIT_IGNORED):
            return by_name
        return self.why_by_content(path) or self.why_by_owner(path) or by_name

    def why_by_name(self, path: str) -> str | None:
        """Check the path, and its target if it is a symlink. A folder's path ends in a slash."""
        real = self._source.real(path.rstrip("/")) or path
        for name in dict.fromkeys((path, real)):
            if reason := self._why_by_one_name(name) or self._why_by_later_versions(name):
                return reason
        return None

    def why_by_content(self, path: str) -> str | None:
        """Check a note's text, and whether its path looks private. Withhold an unreadable note."""
        if not (is_note(path) and self._source.item(path)):
            return self.why_by_request(path, None)
        try:
            return self.why_by_text(path, self._source.text(path))
        except Refusal:
            return _UNREADABLE

    def why_by_text(self, path: str, text: str) -> str | None:
        """Check a note as if it had the given text, which may be an old version."""
        return self.why_by_request(path, publish_flags.request(mdx_source.as_read(path, text)))

    def why_by_request(self, path: str, request: publish_flags.Request | None) -> str | None:
        """Check a note's privacy request, such as `private: true`, or its path if it has none."""
        reason = request.reason if request else None
        if reason == publish_flags.PRIVATE and self.view is not View.ALL:
            return reason
        if reason == publish_flags.PUBLIC or self.view is not View.PUBLIC:
            return None
        names = {path, self._source.real(path) or path}
        return reason or (LOOKS_PRIVATE if any(map(self.looks_private, names)) else None)

    def why_by_owner(self, path: str) -> str | None:
        """Check the file's owners (see `Owner`), such as the main file of its agent or ticket."""
        if self.view is View.ALL:
            return None
        names = {path, self._source.real(path.rstrip("/")) or path}
        folders = (f"{folder}/" for name in names for folder in folders_above(name) if folder)
        for place in (*names, *folders):
            if place not in self._owner_reasons:
                self._owner_reasons[place] = next(filter(None, self._check_owners(place)), None)
            if self._owner_reasons[place]:
                return self._owner_reasons[place]
        return None

    def knows(self, path: str) -> bool:
        """Return whether a file exists or is in git's history, so its privacy can be checked."""
        return self._source.item(path) is not None or path in self._source.log.history.paths

    def why_was_withheld(self, path: str) -> str | None:
        """Like `why_withheld`, but also check git's history for a file that no longer exists."""
        if self.view is View.ALL or self._source.item(path):
            return self.why_withheld(path)
        if path not in self._absent_reasons:
            self._absent_reasons[path] = _UNREADABLE  # a placeholder, in case renames form a cycle
            self._absent_reasons[path] = self.why_withheld(path) or self._why_absent(path)
        return self._absent_reasons[path]

    def looks_private(self, path: str) -> bool:
        """Return whether a file's path suggests that it is private or unfinished.

        This applies only to file types that a site copies. A link to code publishes nothing.
        """
        if not (is_note(path) or path.lower().endswith((*IMAGES, ".jsonl", "/tasks.json"))):
            return False
        if is_in_a_private_folder(path) or _PRIVATE_NAME.fullmatch(name_of(path)):
            return True
        return any(one.unfinished.search(path) for one in self.declared if one.unfinished)

    def _check_owners(self, place: str) -> Iterator[str | None]:
        """Yield, for each owner of a file or folder, why the owner is withheld, or None."""
        for owner in (owner for one in self.declared for owner in one.owners):
            owned = owner.owned.fullmatch(place)
            if file := owned and self._source.find("", *map(owned.expand, owner.files)):
                yield self._why_by_owners_text(owner, file) or self.why_by_name(file)

    def _why_by_owners_text(self, owner: Owner, file: str) -> str | None:
        text = self._source.peek(file) if owner.is_lenient else ""
        return self.why_by_text(file, text) if text else self.why_by_content(file)

    def _why_by_later_versions(self, path: str) -> str | None:
        """For a file of a past revision, check its later versions and names, up to today."""
        if self._today is None or self.view is View.ALL:
            return None
        if path not in self._later_reasons:
            later_names = self._today._source.log.history.later_names.get(path, ())
            reasons = map(self._today.why_was_withheld, (path, *sorted(later_names)))
            # A note that was private in between may have had sensitive text removed since.
            texts = later_versions.later_texts(self._source, path) if is_note(path) else ()
            between = (
                _UNREADABLE if text is None else self.why_by_text(path, text) for text in texts
            )
            self._later_reasons[path] = next(filter(None, chain(reasons, between)), None)
        return self._later_reasons[path]

    def _why_by_one_name(self, path: str) -> str | None:
        if path in self.hidden:
            return self.hidden[path]
        if _is_named_like_a_credential(path, self._options.allow_secrets):
            return "named like a credential"
        if is_local(path):
            return _LOCAL
        if self._options.excludes(path):
            return "excluded"
        if self._withholds_ignored and self._source.ignores.is_ignored(path):
            return GIT_IGNORED
        return None

    def _why_absent(self, path: str) -> str | None:
        """Check a file that no longer exists, by its new name or its last committed text."""
        history = self._source.log.history
        if path not in history.paths:
            return None
        if path in self._ignored_now:
            return GIT_IGNORED
        if not is_note(path):
            return None
        if self._source.item(f"{without_extension(path)}.local.md"):  # which git does not see
            return _LOCAL
        if path not in history.removals:  # its removal is not committed yet
            return _UNREADABLE
        removal, new_name = history.removals[path]
        if new_name and new_name != path:
            return self.why_was_withheld(new_name)
        last = next((change.old for change in history.edits.get(path, ()) if change.old), None)
        if last is None:  # it was a symlink, so its target decides
            return None
        last_text = old_content.blob(self._source, last).text()
        if last_text is None:
            return _UNREADABLE
        return self.why_by_text(path, last_text) or self._why_by_successor(path, last_text, removal)

    def _why_by_successor(self, path: str, last_text: str, removal: Commit) -> str | None:
        """Check whether a removed note continues as a withheld note under another name.

        Git reports a rename with many edits as one removal and one addition.
        """
        beside = {
            other: self.why_withheld(other)
            for other in later_versions.notes_in_same_folder(self._source, path)
        }
        for other, reason in (self._withheld_notes | beside).items():
            if reason and later_versions.may_be_successor(self._source, other, removal):
                with suppress(Refusal):
                    if later_versions.is_rewrite_of(self._source.text(other), last_text):
                        return reason
        return None

    @cached_property
    def _withheld_notes(self) -> dict[str, str | None]:
        """The notes in git's history that still exist and are withheld, each with the reason."""
        here = (path for path in self._source.log.history.edits if self._source.item(path))
        return {path: reason for path in here if (reason := self.why_withheld(path))}

    @cached_property
    def _ignored_now(self) -> set[str]:
        """The removed or uncommitted files that today's ignore rules would match."""
        if self._options.include_ignored:
            return set()
        history = self._source.log.history
        return self._source.ignores.ignored_among({*history.removals, *self._source.uncommitted})


@cached
def _is_named_like_a_credential(path: str, allowed: tuple[re.Pattern[str], ...]) -> bool:
    return len(path) >= _SHORTEST_CREDENTIAL and bool(secrets.find(path, allowed))
