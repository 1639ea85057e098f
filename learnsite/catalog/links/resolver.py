"""Resolving a link, image, wikilink, mention or property value to its target."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from learnsite.cache import cached
from learnsite.catalog.links.anchors import anchor_in
from learnsite.catalog.links.doc_sites import DocSites
from learnsite.catalog.links.ids import Ids
from learnsite.catalog.links.names import Names
from learnsite.catalog.reading import Reading
from learnsite.model.catalog import NOWHERE, Target, TargetKey, target_key
from learnsite.model.entry import Entry
from learnsite.model.hosts import HOSTS
from learnsite.model.kinds import KINDS
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.text.markdown import mentions
from learnsite.text.markdown.dialects import VaultText
from learnsite.text.markdown.slots import Reference
from learnsite.text.paths import MARKDOWN, folder_of, is_markdown, join_link, without_extension
from learnsite.text.strings import folded, short_slug

_WEB = re.compile(r"(https?|ftp)://|//|(mailto|tel):|data:image/(png|gif|jpeg|webp);", re.I)
_OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(-\d+)?$)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\.\.\.|[…<{$*]")
_CITED_LINES = re.compile(r":(\d+)(?:[-–](\d+))?$")
_FORGE_LINES = re.compile(r"L\d+(-L\d+)?")
# A link to a folder leads to one of these files in it.
_INDEX_FILES = ("ticket.md", "agent.md", "skill.md", "index.md", "index.mdx", "README.md")
_FEATURE_FILES = ("proposal.md", "spec.md", "requirements.md", "plan.md")  # or else to one of these
_INSTRUCTION_FILES = frozenset(name for host in HOSTS for name in host.instructions)
_NOT_FOUND = ("missing", "outside")
_KIRO_FILE = "file:"  # as in #[[file:api/openapi.yaml]], which is not a wikilink
_CURSOR_FILE = "mdc:"  # as in [x](mdc:src/x.ts), whose path starts at the root


class Resolver:
    """Resolves references against the entries and files of a repository, and caches the results."""

    def __init__(self, reading: Reading, tree: Tree) -> None:
        entries = reading.entries
        self.tree = tree
        self._shared_files = reading.shared_files
        self.history = tree.source.log.history
        self.targets: dict[TargetKey, Target] = {}  # every reference resolved so far
        self._names = Names(reading, tree)
        self.doc_sites = DocSites(entries, tree)
        self.ids = Ids(entries)
        self._sections = {entry.section for entry in entries}
        self._whole_files = {entry.source: entry for entry in entries if entry.whole_file}
        self._parts: dict[str, list[Entry]] = {}  # the entries of each shared file
        for entry in entries:
            if not entry.whole_file:
                self._parts.setdefault(entry.source, []).append(entry)
        self._paths: dict[tuple[str, str], Target] = {}
        self._parts_by_name: dict[str, dict[str, Entry]] = {}
        self._ambiguous: dict[str, Target] = {}

    def resolve(self, origin: Entry, reference: Reference) -> Target:
        key = target_key(origin, reference.form, reference.target)
        if key not in self.targets:
            if reference.form in ("wikilink", "embed"):
                self.targets[key] = self._wikilink(origin, reference.target)
            elif reference.form == "mention":
                self.targets[key] = self._mention(origin, reference.target)
            elif reference.form == "value":
                self.targets[key] = self._value(origin, reference.target)
            elif reference.form == "relation":
                self.targets[key] = self._relation(origin, reference.target)
            else:
                self.targets[key] = self._link(origin, reference.target.strip())
        return self.targets[key]

    def promotion(self, learning: Entry, path: str) -> Target:
        """Return the target that a learning was promoted to.

        In a file of many lessons, that is the lesson from the learning's ticket.
        """
        lessons = (part for part in self._parts.get(path, ()) if part.ticket == learning.key)
        lesson = next(lessons, None)
        return Target(lesson) if lesson else self._path(*path.split("#", 1))

    def _link(self, origin: Entry, typed: str) -> Target:
        address, path, fragment = _link_parts(origin.source.rpartition("/")[0], typed)
        if address is None:
            return Target(url=typed) if _WEB.match(typed) else NOWHERE
        if not address:
            return self._within(origin, fragment) if fragment else NOWHERE
        target = self._path(path, fragment)
        if target.fault in _NOT_FOUND or address.startswith("/"):
            target = self._in_doc_site(origin, address, fragment) or target
        if target.fault == "missing" and _PLACEHOLDER.search(address):
            return NOWHERE
        if target.fault not in _NOT_FOUND or address.partition("/")[0] in (".", ".."):
            return target
        # Agents work from the root, and often write their links from there.
        from_root = self._path(join_link("", address), fragment)
        if from_root.fault not in _NOT_FOUND:
            return from_root
        if isinstance(origin.body, VaultText):  # Obsidian writes the shortest unique path
            by_name = self._wikilink(origin, f"{address}#{fragment}")
            if by_name.fault not in _NOT_FOUND:
                return by_name
        return target._replace(tried=target.tried + from_root.tried)

    def _in_doc_site(self, origin: Entry, address: str, fragment: str) -> Target | None:
        """Return what an address names in the documentation site that a note is a page of."""
        paths = self.doc_sites.paths_for(origin.source, address)
        targets = (self._path(path, fragment) for path in paths)
        return next((target for target in targets if target.fault not in _NOT_FOUND), None)

    def _mention(self, origin: Entry, name: str) -> Target:
        entry, unmatched = self.ids.longest(name, origin.source)
        if entry:
            return Target(entry, unmatched=unmatched)
        if not mentions.may_be_path(name):
            commit = self.history.commit(name)
            return Target(commit=commit) if commit else NOWHERE
        if name in _INSTRUCTION_FILES and self.doc_sites.of(origin.source):
            return NOWHERE  # a product's manual means the file of its reader
        address, lines = _cited_lines(name, "")
        if address.startswith("@") and is_markdown(address):  # an import
            address = address[1:]
        candidates = (posixpath.normpath(address), _relative_to_note(origin.source, address))
        tried = tuple(dict.fromkeys(candidates))
        same_name = self.history.by_name.get(address, ()) if lines else ()
        only_match = same_name if len(same_name) == 1 else ()
        for path in (*tried, *_in_packages(origin.source, address), *only_match):
            if self.tree.source.item(path):
                return self._path(path, lines)
        inside = tuple(path for path in tried if not path.startswith(".."))
        return Target(fault="missing", tried=inside)

    def _value(self, origin: Entry, typed: str) -> Target:
        """Return the skill or file that a whole property value names. It may contain spaces."""
        if "-" in typed and (skill := self.ids.find(f"/{typed}", origin.source)):
            return Target(skill)
        if "/" not in typed.rstrip("/") and "." not in typed.strip("."):
            return NOWHERE
        target = self._link(origin, typed)
        return NOWHERE if target.fault in _NOT_FOUND or target.file == "" else target

    def _relation(self, origin: Entry, typed: str) -> Target:
        """Resolve a relation's name: as an id, then as a path, then as a wikilink."""
        if entry := self.ids.find(typed.removeprefix("#"), origin.source):
            return Target(entry)
        if typed.isdecimal() and origin.kind == "decision":
            return Target(self.ids.find(f"ADR-{typed}", origin.source))
        if typed.startswith("#"):
            return NOWHERE
        target = self._value(origin, typed)
        if target is NOWHERE:
            target = self._wikilink(origin, typed)
        return target if target.entry or target.fault in (None, "unpublished") else NOWHERE

    def _wikilink(self, origin: Entry, typed: str) -> Target:
        if typed.startswith(_KIRO_FILE):
            return self._link(origin, typed.removeprefix(_KIRO_FILE).strip())
        name, _, fragment = map(str.strip, typed.partition("#"))
        if not name:
            return self._within(origin, fragment)
        if name.startswith("."):
            return self._path(_relative_to_note(origin.source, name), fragment)
        wanted = folded(without_extension(name).strip("/"))
        if sources := self._names.notes(wanted, origin).nearest(origin.source):
            return self._one_of(sources, fragment)
        if wanted in self._names.entries:
            return self._by_title(wanted, fragment)
        if entry := self.ids.find(name, origin.source):
            return self._within(entry, fragment)
        return self._file_named(origin, name, fragment)

    def _file_named(self, origin: Entry, name: str, fragment: str) -> Target:
        """Return the file or folder that a wikilink names, by its path or by its name alone."""
        for path in (_relative_to_note(origin.source, name), join_link("", name)):
            target = self._path(path, fragment)
            if target.fault not in _NOT_FOUND:
                return target
        if re.search(r"\.\w+$", name):
            files = self._names.files(folded(name.rpartition("/")[2])).nearest(origin.source)
            if files:
                return self._one_of(files, fragment)
        return Target(fault="missing")

    def _by_title(self, name: str, fragment: str) -> Target:
        """Return the entry that has this title or alias."""
        named = self._names.entries[name]
        if len(named) > 1 and name not in self._ambiguous:
            named = [entry for entry in named if not KINDS[entry.kind].is_secondary] or named
        if len(named) == 1:
            return self._within(named[0], fragment)
        if name not in self._ambiguous:
            ids = tuple(sorted(entry.id for entry in named))
            self._ambiguous[name] = Target(fault="ambiguous", tried=ids)
        return self._ambiguous[name]

    def _one_of(self, sources: tuple[str, ...], fragment: str) -> Target:
        if len(sources) > 1:
            return Target(fault="ambiguous", tried=sources)
        return self._path(sources[0], fragment)

    def _path(self, path: str, fragment: str = "") -> Target:
        """Return the target for a repository path, from the cache if possible."""
        if (path, fragment) not in self._paths:
            self._paths[path, fragment] = self._look_up(path, fragment)
        return self._paths[path, fragment]

    def _look_up(self, path: str, fragment: str) -> Target:
        if path in self._whole_files:
            return self._within(self._whole_files[path], fragment)
        if path.partition("/")[0] == "..":
            return Target(fault="outside")
        typed = "" if path == "." else path
        spellings = (typed, *(typed + ending for ending in MARKDOWN))
        found = typed if self.tree.source.item(typed) else self.tree.find("", *spellings)
        if found is None:
            return Target(fault="missing", tried=(path,))
        real = self.tree.source.real(found)
        if real is None:
            return Target(fault="outside")
        if entry := self._whole_files.get(found) or self._whole_files.get(real):
            return self._within(entry, fragment)
        if found in self._shared_files:
            return self._in_shared_file(found, fragment)
        return self._other_file(found, real, fragment)

    def _other_file(self, path: str, real: str, fragment: str) -> Target:
        """Return the target for a file or folder that is not itself an entry."""
        item = self.tree.source.item(path)
        is_folder = item is not None and item.is_folder
        for name in (*_INDEX_FILES, *_FEATURE_FILES) if is_folder else ():
            file = self.tree.find(path, name)
            if file and (file in self._whole_files or file in self._shared_files):
                return self._path(file)
        if path and self.tree.view is not View.ALL:
            name = f"{path}/" if is_folder else path
            if path in self.tree.withheld or self.tree.policy.why_withheld(name):
                return Target(fault="unpublished")
        return Target(file=real, fragment=fragment)

    def _in_shared_file(self, source: str, fragment: str) -> Target:
        parts = self._parts.get(source, [])
        if fragment and (entry := self._named_parts(source).get(short_slug(fragment))):
            return Target(entry)
        section = self._shared_files[source]
        if section in self._sections:
            return Target(section=section)
        return Target(parts[0]) if parts else Target(fault="unpublished")

    def _named_parts(self, source: str) -> dict[str, Entry]:
        if source not in self._parts_by_name:
            self._parts_by_name[source] = {
                name: part
                for part in reversed(self._parts.get(source, []))
                for name in (part.anchor, part.key.lower(), short_slug(part.group))
            }
        return self._parts_by_name[source]

    def _within(self, entry: Entry, fragment: str) -> Target:
        """Return the target for a fragment inside an entry."""
        if not fragment or fragment == "top" or _FORGE_LINES.fullmatch(fragment):
            return Target(entry)
        anchor = anchor_in(entry.body, fragment)
        if anchor is not None:
            return Target(entry, fragment=anchor)
        if not entry.whole_file and entry.source in self._shared_files:
            return self._in_shared_file(entry.source, fragment)
        return Target(entry, fault="no-anchor")


@cached
def _link_parts(folder: str, typed: str) -> tuple[str | None, str, str]:
    """Return a link's address, its path resolved against the folder, and its fragment.

    The address is None if the link has a scheme.
    """
    if typed.startswith(_CURSOR_FILE):
        folder, typed = "", typed.removeprefix(_CURSOR_FILE)
    address, _, fragment = typed.partition("#")
    address = unquote(address.partition("?")[0]).replace("\\", "/")
    if _WEB.match(typed) or _OTHER_SCHEME.match(address):
        return None, "", ""
    address, fragment = _cited_lines(address, unquote(fragment))
    return address, join_link(folder, address), fragment


def _cited_lines(address: str, fragment: str) -> tuple[str, str]:
    """Turn a line suffix into a forge's fragment: `a.py:3-5` gives `a.py` and `L3-L5`."""
    cited = _CITED_LINES.search(address)
    if cited is None:
        return address, fragment
    return address[: cited.start()], f"L{cited[1]}" + (f"-L{cited[2]}" if cited[2] else "")


def _in_packages(source: str, address: str) -> Iterator[str]:
    """Yield the path relative to each folder above the note's, since any may be a package root.

    A bare file name yields nothing, because it would too often match an unrelated file.
    """
    if "/" not in address.rstrip("/") or address.startswith(("/", "./", "../")):
        return
    folder = folder_of(source)
    while folder := folder_of(folder):
        yield join_link(folder, address)


def _relative_to_note(source: str, address: str) -> str:
    return join_link(folder_of(source), address)
