"""What a system reads from: the files of the repository, less those that this reader must not see."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from learnsite.model import Problem, Refusal, Severity
from learnsite.repo.disk import MAX_DEPTH, Disk, folders_above, join, normalise
from learnsite.repo.history import History, read_history
from learnsite.repo.options import Options
from learnsite.text import dates, frontmatter, privacy, secrets
from learnsite.text.frontmatter import FrontMatter

MARKDOWN = (".md", ".markdown")
MAX_ALIASES = 20
GIT_IGNORED = "git-ignored"
_UNREADABLE = "part of a note that cannot be read, and may be private"

Mark = tuple[int, int, int]
Finder = Callable[[str, tuple[re.Pattern[str], ...]], list[secrets.Secret]]
_remembered_secrets = lru_cache(maxsize=100_000)(secrets.find)  # for files and their names, which are read again


class View(Enum):
    ALL = "commands, which see everything"
    PREVIEW = "the site as served locally"
    PUBLIC = "the site as built"


@dataclass(frozen=True, slots=True)
class Note:
    path: str
    text: str
    fields: FrontMatter
    body: str
    body_line: int

    @property
    def stem(self) -> str:
        return without_extension(self.path.rpartition("/")[2])


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def is_local(path: str) -> bool:
    return without_extension(path).lower().endswith(".local") and is_markdown(path)


def without_extension(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path


def unclear_privacy(path: str, line: int) -> Problem:
    message = "This may mean that the note is private, but it is not plain front matter. The note is withheld."
    remedy = "Start the file with `---`, `private: true` or `private: false`, and `---`, each on a line of its own."
    return Problem("warning", "unclear-privacy", path, line, message, remedy)


class Tree:
    """A file that cannot be read becomes a problem, and reads as absent. So does an unpublished one, silently."""

    def __init__(self, disk: Disk, options: Options, view: View = View.ALL, *, masked: bool = False) -> None:
        """With `masked`, no text that is read holds a credential. Text that is to be written back must not be."""
        self.disk, self.options, self.view, self.masked = disk, options, view, masked
        self.problems: list[Problem] = []
        self.withheld: dict[str, str] = {}
        self.indexes: dict[str, str] = {}
        self.hidden: Mapping[str, str] = {}
        self.screen: Callable[[Tree, str, str], str] | None = None  # takes out what repeats an unpublished note
        self._claimed: dict[str, None] = {}
        self._of_absent: dict[str, str | None] = {}

    @property
    def claimed(self) -> Collection[str]:
        """The files that a system has taken for its own, readable or not."""
        return self._claimed.keys()

    def as_built(self) -> Tree:
        """Return the tree that a build would read, for a writer to ask what will be published."""
        return Tree(self.disk, self.options, View.PUBLIC)

    def state(self) -> Tree:
        """For settings and counts, which are never shown as files: being unpublished does not hide them."""
        tree = Tree(self.disk, self.options, masked=self.masked)
        tree.problems = self.problems
        return tree

    def mark(self) -> Mark:
        """How far reading has come."""
        return len(self._claimed), len(self.withheld), len(self.indexes)

    def branch(self, at: Mark | None = None) -> Tree:
        """A tree that goes on from here or from that mark, with no problems yet, and that leaves this one as it is."""
        claimed, withheld, indexes = at or self.mark()
        tree = Tree(self.disk, self.options, self.view, masked=self.masked)
        tree._claimed = dict.fromkeys(islice(self._claimed, claimed))
        tree.withheld = dict(islice(self.withheld.items(), withheld))
        tree.indexes = dict(islice(self.indexes.items(), indexes))
        tree.hidden = self.hidden
        tree.screen = self.screen
        return tree

    def has_read_the_same(self, other: Tree) -> bool:
        return (self._claimed, self.withheld, self.indexes) == (other._claimed, other.withheld, other.indexes)

    def mask(self, text: str, path: str, line: int = 1, *, find: Finder = secrets.find) -> str:
        """Text from this place without its credentials, which are reported, and without this machine's paths."""
        if not self.masked:
            return text
        found, done = find(text, self.options.allow_secrets), 0
        for secret in found:
            line, done = line + text.count("\n", done, secret.start), secret.start
            message, remedy = (
                f"This looks like {secret.name}, and is masked.",
                "Revoke it, or add it to `allow_secrets`.",
            )
            self.report("warning", "secret", path, line, message, remedy)
        text = secrets.masked(text, found)
        for folder, short in self._machine_paths:
            if folder in text:
                text = re.sub(rf"(?:file://|(?<![\w.])){re.escape(folder)}(?![\w-])(/?)", short, text)
        return text

    @cached_property
    def _machine_paths(self) -> list[tuple[str, Callable[[re.Match[str]], str]]]:
        """A folder as short as /app is too likely to mean something else."""
        forms: list[tuple[Path, Callable[[re.Match[str]], str]]] = [
            (self.disk.root, lambda match: "" if match[1] else "."),
            (Path.home(), lambda match: f"~{match[1]}"),
        ]
        return [(folder.as_posix(), short) for folder, short in forms if len(folder.parts) > 2]

    def report(self, severity: Severity, code: str, path: str, line: int, message: str, remedy: str) -> None:
        self.problems.append(Problem(severity, code, path, line, message, remedy))

    def find(self, folder: str, *names: str) -> str | None:
        """The first of these names, or paths, that the folder holds, in any letter case."""
        for name in names:
            first, _, rest = name.partition("/")
            actual = self.disk.spelling(folder, first)
            if actual is not None and (
                found := self.find(join(folder, actual), rest) if rest else join(folder, actual)
            ):
                return found
        return None

    def folder(self, parent: str, name: str) -> str | None:
        path = self.find(parent, name)
        return path if path and self._can_enter(path) else None

    def folders(self, parent: str | None) -> list[str]:
        return [path for path in self._visible(parent) if self._can_enter(path)]

    def files(self, folder: str | None) -> list[str]:
        return [path for path in self._visible(folder) if not ((item := self.disk.item(path)) and item.is_folder)]

    def markdown(self, folder: str | None, apart: Collection[str] = ()) -> Iterator[str]:
        """Yield the Markdown files at any depth, each once. Dot-names are tools' own state.

        A link to a folder is followed only if nothing else leads there: not if that folder lies in this one or
        above it, nor if it lies in one of the folders `apart`, which are read at their own paths.
        """
        start = None if folder is None else self.disk.real(folder)
        if folder is None or start is None:
            return
        entered, above = {start}, set(folders_above(start))
        pending = [folder]
        while pending:
            current = pending.pop()
            yield from filter(is_markdown, self.files(current))
            below = []
            for path in self.folders(current):
                real, item = self.disk.real(path) or "", self.disk.item(path)
                if real in entered:
                    continue
                if item and item.is_link:
                    holders = {real, *folders_above(real)}
                    if real in above or not (holders.isdisjoint(entered) and holders.isdisjoint(apart)):
                        continue
                    entered.add(real)
                below.append(path)
            pending += reversed(below)

    def _visible(self, folder: str | None) -> list[str]:
        names = () if folder is None else self.disk.listing(folder)
        if folder in self.disk.unlistable and self.allows(f"{folder}/"):
            message = f"Cannot list the folder: {self.disk.unlistable[folder].strerror}."
            self.report("error", "unreadable", folder, 1, message, "Check its permissions.")
        return [join(folder or "", name) for name in names if name[0] != "." and name != "node_modules"]

    def _can_enter(self, path: str) -> bool:
        item = self.disk.item(path)
        if item and item.is_folder and path.count("/") >= MAX_DEPTH:
            if self.allows(path + "/"):
                message = f"This folder lies over the limit of {MAX_DEPTH} deep, so what is in it was skipped."
                self.report("error", "too-large", path, 1, message, "Move it up, or `exclude` it.")
            return False
        if item and item.is_folder and self.disk.real(path) is None and self.allows(path + "/"):
            message = "This link leads out of the repository, so what is in it was skipped."
            self.report("error", "outside-root", path, 1, message, "Move the folder inside, or `exclude` it.")
        return bool(item and item.is_folder and self.disk.real(path) is not None)

    def why_unpublished(self, path: str) -> str | None:
        """Why the site may not show this path, going by its name and that of its target."""
        for name in {path, self.disk.real(path.rstrip("/")) or path}:
            if name in self.hidden:
                return self.hidden[name]
            if len(name) > 20 and _remembered_secrets(name, self.options.allow_secrets):
                return "named like a credential"
            if is_local(name):
                return "local"
            if self.options.exclude and self.options.excluded.match_file(name):
                return "excluded"
            if self.view is View.PUBLIC and not self.options.include_ignored and self.disk.ignores.covers(name):
                return GIT_IGNORED
        return None

    def why_by_content(self, path: str) -> str | None:
        """Why the site may not show this note, going by what it says. One that cannot be read may be private."""

        def derive() -> str | None:
            try:
                request = privacy.request(self.disk.text(path))
            except Refusal:
                return _UNREADABLE
            return request.reason if request and self._honours(request) else None

        return self.disk.derived(path, derive) if is_markdown(path) and self.disk.item(path) else None

    def why_withheld(self, path: str) -> str | None:
        """Why the site may not show this note. That it is git-ignored is the weakest reason, so it comes last."""
        if self.view is View.ALL:
            return None
        by_name = self.why_unpublished(path)
        return by_name if by_name not in (None, GIT_IGNORED) else self.why_by_content(path) or by_name

    def why_was_withheld(self, path: str) -> str | None:
        """The same, also for a note that git knew and that is not here: it may be renamed, removed or untracked."""
        if self.view is View.ALL or self.disk.item(path) or path not in self.history.paths:
            return self.why_withheld(path)
        if path not in self._of_absent:
            self._of_absent[path] = self.why_withheld(path) or self._why_absent(path)
        return self._of_absent[path]

    def _why_absent(self, path: str) -> str | None:
        if not self.options.include_ignored and self.disk.ignores.would_cover([path]):
            return GIT_IGNORED
        commit, new_name = self.history.removals.get(path, (None, None))
        if new_name and new_name != path:
            self._of_absent[path] = _UNREADABLE  # names may lead in a circle
            return self.why_was_withheld(new_name)
        text = self.disk.git.run("show", f"{commit.hash}^:./{path}") if commit else None
        if text is None:  # as when its removal is not committed yet
            return _UNREADABLE
        request = privacy.request(normalise(text))
        return request.reason if request and self._honours(request) else None

    @cached_property
    def history(self) -> History:
        return read_history(self.disk.git)

    def _honours(self, request: privacy.Request) -> bool:
        return self.view is View.PUBLIC or (self.view is View.PREVIEW and request.reason != privacy.DRAFT)

    def allows(self, path: str) -> bool:
        if self.view is not View.ALL and (reason := self.why_unpublished(path)):
            self.withheld[path] = reason
        return path not in self.withheld

    def text(self, path: str | None) -> str | None:
        if path is None or not self.allows(path):
            return None
        try:
            return self.mask(self.disk.text(path), path, find=_remembered_secrets)
        except Refusal as refusal:
            self.problems.append(refusal.at(path))
            return None

    def note(self, path: str | None) -> Note | None:
        text = self.text(path)
        if path is None or text is None:
            return None
        request = privacy.request(text)
        if request and request.unclear_line:
            self.problems.append(unclear_privacy(path, request.unclear_line))
        if request and self._honours(request):
            self.withheld[path] = request.reason
            return None
        if self.screen and (screened := self.screen(self, path, text)) != text:
            if not screened.strip("| \n"):
                self.withheld[path] = "about an unpublished note"
                return None
            text = screened
        fields, body, body_line = frontmatter.split(text)
        if fields.aliases > MAX_ALIASES:
            message = f"Its front matter has {fields.aliases} YAML aliases, over the limit of {MAX_ALIASES}."
            self.report("error", "too-large", path, 1, message, "Write the values out.")
            return None
        return Note(path, text, fields, body, body_line)

    def claim(self, path: str | None) -> Note | None:
        """A note that no one has read yet, under this name or through a symlink."""
        if path is None or (real := self.disk.real(path) or path) in self._claimed:
            return None
        if real != path and not is_markdown(real):
            self.report("error", "unreadable", path, 1, "This link's target is not Markdown.", "Remove the link.")
            return None
        self._claimed[real] = None
        return self.note(path)

    def withhold_with(self, owner: str | None, paths: list[str]) -> bool:
        """If the owner is unpublished, so is what belongs to it."""
        reason = owner and (self.withheld.get(owner) or self.why_withheld(owner))
        if reason:
            self.withheld.update(dict.fromkeys(paths, reason))
        return bool(reason)

    def json(self, path: str | None) -> dict[str, Any]:
        """A JSON object; an empty one if the file is absent, blank or damaged."""
        text = self.text(path)
        if path is None or not text or text.isspace():
            return {}
        try:
            value = json.loads(text)
        except (ValueError, RecursionError) as error:
            line, cause = getattr(error, "lineno", 1), getattr(error, "msg", "nested too deeply")
            self.report("error", "invalid-json", path, line, f"The file is not JSON: {cause}.", "Mend that line.")
            return {}
        if not isinstance(value, dict):
            self.report("error", "invalid-json", path, 1, "The file is not a JSON object.", "Restore it from git.")
            return {}
        return value

    def day(self, text: str, path: str, line: int) -> str | None:
        """A typed date as YYYY-MM-DD. One that is unclear is reported, never guessed."""
        if not text.strip() or text.lower() in ("unknown", "never", "none", "n/a", "-"):
            return None
        try:
            return dates.day(text)
        except ValueError as error:
            self.report("info", "unclear-date", path, line, f"{error} It is not shown.", "Write it as YYYY-MM-DD.")
            return None

    @cached_property
    def attachments(self) -> dict[str, list[str]]:
        """Every file that is not Markdown, by its name in lower case: `![[plan.png]]` may lie anywhere."""
        found: dict[str, list[str]] = {}
        pending = [""]
        while pending:
            folder = pending.pop()
            for name, item in self.disk.listing(folder).items():
                path = join(folder, name)
                if not item.is_folder:
                    if not is_markdown(name):
                        found.setdefault(name.lower(), []).append(path)
                elif not (item.is_link or name in (".git", ".venv", "node_modules") or self._is_output(path)):
                    pending.append(path)
        return found

    def _is_output(self, folder: str) -> bool:
        return self.disk.ignores.covers(folder) or (self.disk.root / folder / "sitemap.xml.gz").exists()
