"""Which files a site may hold. When the policy cannot tell, it withholds."""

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
from learnsite.source.paths import (
    IMAGES,
    folders_above,
    is_local,
    is_note,
    name_of,
    without_extension,
)
from learnsite.source.privacy import since
from learnsite.source.privacy.declarations import Owner, Privacy
from learnsite.source.protocol import Source
from learnsite.text import secrets
from learnsite.text.privacy import requests

GIT_IGNORED = "git-ignored"
LOOKS_PRIVATE = "private or unfinished by its folder or its name"
MARKED = "marked private"
_LOCAL = "local"
_UNREADABLE = "part of a note that cannot be read, and may be private"
_SHORTEST_CREDENTIAL = 21  # characters
_PRIVATE_FOLDER = re.compile(r"(^|/)([._]?(private|confidential|secrets)|_drafts)/", re.IGNORECASE)
# The first two are an agent's notes to itself, and to its next session.
_PRIVATE_NAME = re.compile(r"(MEMORY|HANDOFF|PRIVATE|.+\.private)\.md")


class View(Enum):
    ALL = "commands, which see everything"
    PREVIEW = "the site as served locally"
    PUBLIC = "the site as built"


@dataclass(frozen=True)
class Surroundings:
    """What a catalog must know of the site that it is for."""

    view: View = View.ALL
    # The source of each of the user's own pages, with its file in the site.
    own_pages: Mapping[str, str] = field(default_factory=dict)
    # The files that the engine keeps off the site, each with why.
    hidden: Mapping[str, str] = field(default_factory=dict)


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
    """Each method returns why the site may not show a path, in words for people, or else None."""

    def __init__(
        self,
        source: Source,
        options: Options,
        view: View,
        hidden: Mapping[str, str],
        declared: Sequence[Privacy],
    ) -> None:
        """`hidden` holds the files that the engine keeps off the site, each with why."""
        self.view = view
        self.hidden = hidden
        self.declared = declared
        self._source = source
        self._options = options
        self._heeds_git = view is View.PUBLIC and not options.include_ignored
        self._of_absent: dict[str, str | None] = {}
        self._by_owner: dict[str, str | None] = {}
        self._since: dict[str, str | None] = {}
        today = source.today
        self._today = Policy(today, options, view, hidden, declared) if today else None

    def why_withheld(self, path: str) -> str | None:
        """Go by a file's name, content and owners. Being git-ignored is the weakest reason."""
        if self.view is View.ALL:
            return None
        by_name = self.why_by_name(path)
        if by_name not in (None, GIT_IGNORED):
            return by_name
        return self.why_by_content(path) or self.why_by_owner(path) or by_name

    def why_by_name(self, path: str) -> str | None:
        """Go by the path, and by its target if it is a link. A folder's path ends in a slash."""
        real = self._source.real(path.rstrip("/")) or path
        for name in dict.fromkeys((path, real)):
            if reason := self._why_by_one_name(name) or self._why_by_now(name):
                return reason
        return None

    def why_by_content(self, path: str) -> str | None:
        """Go by what a note says, and by how private it looks. An unreadable one may be private."""
        if not (is_note(path) and self._source.item(path)):
            return self.why_by_request(path, None)
        try:
            return self.why_by_text(path, self._source.text(path))
        except Refusal:
            return _UNREADABLE

    def why_by_text(self, path: str, text: str) -> str | None:
        """Go by this version of a note."""
        return self.why_by_request(path, requests.request(text))

    def why_by_request(self, path: str, request: requests.Request | None) -> str | None:
        """Go by what a note's front matter asks for or, if it asks for nothing, by its path."""
        reason = request.reason if request else None
        if reason == requests.PRIVATE and self.view is not View.ALL:
            return reason
        if reason == requests.PUBLIC or self.view is not View.PUBLIC:
            return None
        names = {path, self._source.real(path) or path}
        return reason or (LOOKS_PRIVATE if any(map(self.looks_private, names)) else None)

    def why_by_owner(self, path: str) -> str | None:
        """Go by the files that speak for this one, such as its agent's or its ticket's."""
        if self.view is View.ALL:
            return None
        names = {path, self._source.real(path.rstrip("/")) or path}
        folders = (f"{folder}/" for name in names for folder in folders_above(name) if folder)
        for place in (*names, *folders):
            if place not in self._by_owner:
                self._by_owner[place] = next(filter(None, self._owners_reasons(place)), None)
            if self._by_owner[place]:
                return self._by_owner[place]
        return None

    def knows(self, path: str) -> bool:
        """Return whether a file is here or git has known it, so that its privacy can be told."""
        return self._source.item(path) is not None or path in self._source.log.history.paths

    def why_was_withheld(self, path: str) -> str | None:
        """Go by git too, for a note that has been renamed, removed or untracked."""
        if self.view is View.ALL or self._source.item(path):
            return self.why_withheld(path)
        if path not in self._of_absent:
            self._of_absent[path] = _UNREADABLE  # for now, since renames may lead in a circle
            self._of_absent[path] = self.why_withheld(path) or self._why_absent(path)
        return self._of_absent[path]

    def looks_private(self, path: str) -> bool:
        """Return whether a file's path says that it is not for the public.

        Only what a site would copy counts, since a link to code in such a folder publishes nothing.
        """
        if not (is_note(path) or path.lower().endswith((*IMAGES, ".jsonl"))):
            return False
        if is_in_a_private_folder(path) or _PRIVATE_NAME.fullmatch(name_of(path)):
            return True
        return any(one.unfinished.search(path) for one in self.declared if one.unfinished)

    def _owners_reasons(self, place: str) -> Iterator[str | None]:
        """Yield, for each owner of a file or a folder, why that owner is unpublished."""
        for owner in (owner for one in self.declared for owner in one.owners):
            owned = owner.owned.fullmatch(place)
            if file := owned and self._source.find("", *map(owned.expand, owner.files)):
                yield self._why_by_owners_text(owner, file) or self.why_by_name(file)

    def _why_by_owners_text(self, owner: Owner, file: str) -> str | None:
        text = self._source.peek(file) if owner.is_lenient else ""
        return self.why_by_text(file, text) if text else self.why_by_content(file)

    def _why_by_now(self, path: str) -> str | None:
        """Go by what has become of a file of an earlier moment, under whatever name."""
        if self._today is None or self.view is View.ALL:
            return None
        if path not in self._since:
            later_names = self._today._source.log.history.later_names.get(path, ())
            reasons = map(self._today.why_was_withheld, (path, *sorted(later_names)))
            # A note that was private in between may have been cleaned of what it had before.
            texts = since.later_texts(self._source, path) if is_note(path) else ()
            between = (
                _UNREADABLE if text is None else self.why_by_text(path, text) for text in texts
            )
            self._since[path] = next(filter(None, chain(reasons, between)), None)
        return self._since[path]

    def _why_by_one_name(self, path: str) -> str | None:
        if path in self.hidden:
            return self.hidden[path]
        if _is_named_like_a_credential(path, self._options.allow_secrets):
            return "named like a credential"
        if is_local(path):
            return _LOCAL
        if self._options.excludes(path):
            return "excluded"
        if self._heeds_git and self._source.ignores.covers(path):
            return GIT_IGNORED
        return None

    def _why_absent(self, path: str) -> str | None:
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
        if last is None:  # it was a symlink, and its target has the say
            return None
        last_text = old_content.blob(self._source, last).text()
        if last_text is None:
            return _UNREADABLE
        return self.why_by_text(path, last_text) or self._why_by_heir(path, last_text, removal)

    def _why_by_heir(self, path: str, last_text: str, removal: Commit) -> str | None:
        """Git takes a note that was renamed and much edited for a removed one and a new one."""
        beside = {
            other: self.why_withheld(other) for other in since.notes_beside(self._source, path)
        }
        for other, reason in (self._withheld_notes | beside).items():
            if reason and since.may_be_heir(self._source, other, removal):
                with suppress(Refusal):
                    if since.lives_on(last_text, self._source.text(other)):
                        return reason
        return None

    @cached_property
    def _withheld_notes(self) -> dict[str, str | None]:
        """The notes in git that are here and withheld, each with why."""
        here = (path for path in self._source.log.history.edits if self._source.item(path))
        return {path: reason for path in here if (reason := self.why_withheld(path))}

    @cached_property
    def _ignored_now(self) -> set[str]:
        """The files that git has known, that are gone, and that it would ignore today."""
        if self._options.include_ignored:
            return set()
        history = self._source.log.history
        return self._source.ignores.would_cover(
            {*history.removals, *self._source.uncommitted} - {""}
        )


@cached
def _is_named_like_a_credential(path: str, allowed: tuple[re.Pattern[str], ...]) -> bool:
    return len(path) >= _SHORTEST_CREDENTIAL and bool(secrets.find(path, allowed))
