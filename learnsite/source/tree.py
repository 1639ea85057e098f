"""The `Tree` that systems read from: a source's files, excluding those the view must not see."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import Any

from learnsite.cache import prefetch
from learnsite.model.problem import Refusal
from learnsite.source.config.options import Options
from learnsite.source.note import Note, note_of
from learnsite.source.privacy.declarations import Privacy
from learnsite.source.privacy.gate import Gate, for_tracked_file
from learnsite.source.privacy.masking import Masking
from learnsite.source.privacy.policy import Policy, View, unclear_privacy
from learnsite.source.protocol import MAX_EXPANSION, MEGABYTE, Source
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.text import frontmatter, located_json
from learnsite.text.editing import blocks
from learnsite.text.markdown import mdx_source
from learnsite.text.markdown.dialects import MdxText, VaultText, in_dialect_of
from learnsite.text.markdown.document import parse
from learnsite.text.paths import MAX_DEPTH, folders_above, is_markdown, is_note, join
from learnsite.text.privacy import hidden, publish_flags
from learnsite.text.stamps import Stamp
from learnsite.text.strings import folded

MAX_ALIASES = 20  # YAML aliases in one note's front matter


class Tree(Reporter):
    """A view of a source's files that applies the privacy rules and collects problems.

    A file that cannot be read is reported as a problem, and reads as absent.
    An unpublished file reads as absent too, so a system cannot leak it.
    """

    def __init__(
        self,
        source: Source,
        options: Options,
        view: View = View.ALL,
        *,
        masked: bool = False,
        hidden: Mapping[str, str] | None = None,
        declared: Sequence[Privacy] = (),
    ) -> None:
        """With `masked`, credentials are masked. Do not set it for text that is written back."""
        super().__init__()
        self.source = source
        self.options = options
        self.view = view
        self.policy = Policy(source, options, view, hidden or {}, declared)
        self.gate = Gate(self)
        self.masking = Masking.of(options) if masked else None
        self._claimed: set[str] = set()
        self._withheld: dict[str, str] = {}
        self._withheld_passages: dict[str, list[str]] = {}
        self.stamps: dict[str, Sequence[Stamp]] = {}  # of each note read so far that has any

    def fork(
        self,
        *,
        source: Source | None = None,
        view: View | None = None,
        declared: Sequence[Privacy] | None = None,
        shares_problems: bool = False,
    ) -> Tree:
        """Return a new tree that has read nothing yet, with the same settings except those given.

        Reading through the fork does not affect this tree, except that with `shares_problems`
        both use the same list of problems.
        """
        fork = Tree(
            source or self.source,
            self.options,
            view or self.view,
            masked=self.masking is not None,
            hidden=self.policy.hidden,
            declared=self.policy.declared if declared is None else declared,
        )
        if shares_problems:
            fork.problems = self.problems
        return fork

    def reads_layout(self, name: str) -> bool:
        """Return whether a layout is read. The `layouts` option limits only a site."""
        return self.view is View.ALL or name in self.options.layouts

    # What has been read so far

    @property
    def claimed(self) -> AbstractSet[str]:
        """The real paths of the files passed to `claim`, whether or not they could be read."""
        return self._claimed

    @property
    def withheld(self) -> Mapping[str, str]:
        """Each unpublished file that was asked for, with the reason."""
        return self._withheld

    @property
    def withheld_passages(self) -> Mapping[str, Sequence[str]]:
        """For each published note, the reason for each passage that was taken out."""
        return self._withheld_passages

    def withhold(self, path: str, reason: str) -> None:
        """Make a file read as absent from now on, for a reason that the policy cannot know."""
        self._withheld[path] = reason

    # Finding files

    def find(self, folder: str, *names: str) -> str | None:
        """Return the path of the first of these names or paths in the folder, ignoring case."""
        return self.source.find(folder, *names)

    def folder(self, parent: str, name: str) -> str | None:
        """Return the path of a subfolder, or None if it is missing or cannot be entered."""
        path = self.find(parent, name)
        return path if path and self._can_enter(path) else None

    def anywhere(self, *paths: str) -> list[str]:
        """Return the folders at any depth whose path ends with one of these, shallowest first."""
        found = []
        for path in paths:
            first, _, rest = path.partition("/")
            for start in self.source.survey.folders(first):
                folder = self.find(start, rest) if rest else start
                if folder and self._can_enter(folder):
                    found.append(folder)
        return sorted(dict.fromkeys(found), key=lambda folder: folder.count("/"))

    def folders(self, parent: str | None) -> list[str]:
        return [path for path in self._visible(parent, folders=True) if self._can_enter(path)]

    def files(self, folder: str | None) -> list[str]:
        return self._visible(folder, folders=False)

    def markdown(self, folder: str | None, apart: Collection[str] = ()) -> Iterator[str]:
        """Yield the Markdown files at any depth, each once."""
        return filter(is_markdown, self.walk(folder, apart))

    def own_markdown(self, folder: str | None, apart: Collection[str] = ()) -> Iterator[str]:
        """Like `markdown`, but without the notes that a symlink in the folder only points to.

        Those are read at their real paths, unless they lie where no layout looks.
        """
        if folder is None:
            return
        start = self.source.real(folder) or ""
        for path in self.markdown(folder, apart):
            real = self.source.real(path)
            is_direct = real == join(start, path.removeprefix(f"{folder}/"))
            if is_direct or real not in self._surveyed_notes:
                yield path

    @cached_property
    def _surveyed_notes(self) -> frozenset[str]:
        return frozenset(self.source.survey.notes)

    def walk(self, folder: str | None, apart: Collection[str] = ()) -> Iterator[str]:
        """Yield the files at any depth, each once.

        A symlink to a folder is followed only if that is the only way to reach its target.
        So it is skipped if the target is inside or above `folder`, or inside one of the folders in
        `apart`, which the caller reads separately.
        """
        start = None if folder is None else self.source.real(folder)
        if folder is None or start is None:
            return
        entered = {start}
        pending = [folder]
        while pending:
            current = pending.pop()
            yield from self.files(current)
            below = [
                path
                for path in self.folders(current)
                if self._should_walk(path, start, entered, apart)
            ]
            pending += reversed(below)

    def _should_walk(
        self, folder: str, start: str, entered: set[str], apart: Collection[str]
    ) -> bool:
        """Return whether a walk should enter a folder. A followed link's target joins `entered`."""
        real = self.source.real(folder) or ""
        item = self.source.item(folder)
        if real in entered:
            return False
        if not (item and item.is_link):
            return True
        real_and_parents = {real, *folders_above(real)}
        if (
            real in folders_above(start)
            or real_and_parents & entered
            or not real_and_parents.isdisjoint(apart)
        ):
            return False
        entered.add(real)
        return True

    def _visible(self, folder: str | None, *, folders: bool) -> list[str]:
        """Return a folder's subfolders or its files, excluding dot-names and `node_modules`."""
        if folder is None:
            return []
        listing = self.source.listing(folder)
        if folder in self.source.unlistable and self.allows(f"{folder}/"):
            message = f"Cannot list the folder: {self.source.unlistable[folder].strerror}."
            self.report("error", "unreadable", folder, 1, message, "Check its permissions.")
        start = f"{folder}/" if folder else ""
        return [
            start + name
            for name, item in listing.items()
            if item.is_folder is folders and name[0] != "." and name != "node_modules"
        ]

    def _can_enter(self, path: str) -> bool:
        item = self.source.item(path)
        if item is None or not item.is_folder:
            return False
        if path.count("/") >= MAX_DEPTH:
            code, remedy = "too-large", "Move it up, or `exclude` it."
            cause = f"This folder lies over the limit of {MAX_DEPTH} deep"
        elif self.source.real(path) is None:
            code, remedy = "outside-root", "Move the folder inside, or `exclude` it."
            cause = "This link leads out of the repository"
        else:
            return True
        if self.allows(f"{path}/"):
            self.report("error", code, path, 1, f"{cause}, so what is in it was skipped.", remedy)
        return False

    @cached_property
    def attachments(self) -> dict[str, list[str]]:
        """The paths of non-Markdown files by `folded` file name, to resolve `![[plan.png]]`."""
        found: dict[str, list[str]] = {}
        pending = [""]
        while pending:
            folder = pending.pop()
            for name, item in self.source.listing(folder).items():
                path = join(folder, name)
                if not (item.is_folder or is_markdown(name)):
                    found.setdefault(folded(name), []).append(path)
                elif item.is_folder and not (item.is_link or self._is_generated(path)):
                    pending.append(path)
        return found

    def _is_generated(self, folder: str) -> bool:
        if folder.rpartition("/")[2] in (".git", ".venv", "node_modules"):
            return True
        return self.source.ignores.is_ignored(folder) or "sitemap.xml.gz" in self.source.listing(
            folder
        )

    # Reading files

    def allows(self, path: str) -> bool:
        """Return whether this view may see the path. For a note, only its name is checked here."""
        if self.options.is_of_a_member(path):
            return False
        why = self.policy.why_by_name if is_note(path) else self.policy.why_withheld
        if self.view is not View.ALL and (reason := why(path)):
            self.withhold(path, reason)
        return path not in self.withheld

    def text(self, path: str | None) -> str | None:
        """Return a file's unscreened text, or None if the file is withheld or unreadable.

        Use it for settings files, and for text that will be written back.
        """
        if path is None or not self.allows(path):
            return None
        try:
            text = self.source.text(path)
        except Refusal as refusal:
            self.problems.append(refusal.at(path))
            return None
        return _masked(self, self.masking, text, path) if self.masking else text

    def peek(self, path: str | None) -> str:
        """Return a file's raw text, as far as it is readable, to detect its kind. Never show it."""
        return "" if path is None else self.source.peek(path)

    def note(
        self, path: str | None, *, in_vault: bool = False, keeps: re.Pattern[str] | None = None
    ) -> Note | None:
        """Return a screened note, or None if it is withheld or unreadable.

        Comments that match `keeps` are kept. The note is read in Obsidian's dialect if `in_vault`
        is set or the repository has an `.obsidian` folder.
        """
        text = self.text(path)
        if path is None or text is None:
            return None
        text = mdx_source.as_read(path, text)
        if not self._is_published(path, text):
            return None
        in_obsidian = (in_vault or self._in_obsidian) and not isinstance(text, MdxText)
        try:
            _refuse_conflicted_or_oversized(text)
        except Refusal as refusal:
            self.problems.append(refusal.at(path))
            return None
        if self.masking:
            shown, reasons = self.gate.screen(path, VaultText(text) if in_obsidian else text, keeps)
        else:
            shown, reasons = for_tracked_file(text), []
        note = note_of(path, in_dialect_of(text, str(shown)), in_obsidian, self.hidden_keys)
        if reasons and self.view is not View.ALL and not note.body.strip():
            self.withhold(path, reasons[0])
            return None
        if reasons:
            self._withheld_passages[path] = reasons
        if note.stamps:
            self.stamps[path] = note.stamps
        prefetch(parse, note.body)
        return note

    def screen_old_text(self, path: str, text: str) -> str:
        """Screen an old version of a note's text, without reporting its problems."""
        masked = _masked(Reporter(), self.masking, text, ".") if self.masking else text
        if hidden.find(text).expansion > MAX_EXPANSION:
            return ""
        return self.gate.screen(path, in_dialect_of(text, masked)).text

    def _is_published(self, path: str, text: str) -> bool:
        request = publish_flags.request(text)
        if request and request.unclear_line:
            self.problems.append(unclear_privacy(path, request.unclear_line))
        if reason := self.policy.why_by_request(path, request) or self.policy.why_by_owner(path):
            self.withhold(path, reason)
        return reason is None

    @property
    def hidden_keys(self) -> frozenset[str]:
        """The front matter keys to hide. An unmasked tree, as used for writing, hides none."""
        return self.options.hide_properties if self.masking else frozenset()

    @cached_property
    def _in_obsidian(self) -> bool:
        return self.source.item(".obsidian") is not None

    def claim(
        self, path: str | None, *, in_vault: bool = False, keeps: re.Pattern[str] | None = None
    ) -> Note | None:
        """Mark a note as taken by a system, and return it as `note` does.

        Return None if it is already taken, under this name or through a symlink.
        Claim many notes before making their entries, so that other cores can parse them meanwhile.
        """
        if path is None:
            return None
        real = self.source.real(path) or path
        if real in self.claimed:
            return None
        if real != path and not is_note(real):
            message = "This link's target is not Markdown."
            self.report("error", "unreadable", path, 1, message, "Remove the link.")
            return None
        self._claimed.add(real)
        return self.note(path, in_vault=in_vault, keeps=keeps)

    def json(self, path: str | None) -> dict[str, Any]:
        """Return a file's JSON object, or an empty one if the file is absent, blank or damaged."""
        text = self.text(path)
        if path is None or not text or text.isspace():
            return {}
        try:
            value = located_json.loads(text)
        except Refusal as refusal:
            self.problems.append(refusal.at(path))
            return {}
        if not isinstance(value, dict):
            message = "The file is not a JSON object."
            self.report("error", "invalid-json", path, 1, message, "Restore it from git.")
            return {}
        return value


def _refuse_conflicted_or_oversized(text: str) -> None:
    """Raise Refusal for a note that has merge conflict markers, or that expands past a limit."""
    blocks.refuse_conflicts(text)
    if (aliases := frontmatter.split(text)[0].aliases) > MAX_ALIASES:
        message = f"Its front matter has {aliases} YAML aliases, over the limit of {MAX_ALIASES}."
        raise Refusal("too-large", message, "Write the values out.")
    if "]:" in text and hidden.find(text).expansion > MAX_EXPANSION:
        message = f"Its reference links repeat over {MAX_EXPANSION // MEGABYTE} MB of text."
        raise Refusal("too-large", message, "Shorten their targets, or split the note.")


@cached_reader
def _masked(reporter: Reporter, masking: Masking, text: str, path: str) -> str:
    return masking.apply(reporter, text, path)
