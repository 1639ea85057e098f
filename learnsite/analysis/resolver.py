"""Where a link, an image or a wikilink leads."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Literal
from urllib.parse import unquote

from learnsite.analysis.namesakes import Namesakes
from learnsite.model import Catalog, Entry
from learnsite.repo.history import Commit, History
from learnsite.repo.tree import Tree, View, is_markdown, without_extension
from learnsite.text.document import Reference, parse
from learnsite.text.obsidian import block_anchor
from learnsite.text.words import short_slug, slug

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".bmp", ".ico")
_WEB = re.compile(r"(https?|ftp)://|//|(mailto|tel):|data:image/(png|gif|jpeg|webp);", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(-\d+)?$)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\.\.\.|[…<{$*]")
_CITED_LINES = re.compile(r":(\d+)(?:[-–](\d+))?$")

Fault = Literal["missing", "no-anchor", "ambiguous", "unpublished", "outside"]


@dataclass(frozen=True, slots=True)
class Target:
    """At most one of entry, section, file, commit and url; with none, the link shows as plain text."""

    entry: Entry | None = None
    section: str | None = None
    file: str | None = None  # a file or folder of the repository
    commit: Commit | None = None
    url: str | None = None
    fragment: str = ""
    fault: Fault | None = None
    tried: tuple[str, ...] = ()  # the missing path, or the notes that it could mean


class Resolver:
    def __init__(self, catalog: Catalog, tree: Tree, history: History) -> None:
        self.catalog, self.tree, self.history = catalog, tree, history
        self._tickets: dict[str, Entry] = {}
        self._paths: dict[tuple[str, str], Target] = {}
        self.pages: dict[str, Entry] = {}
        self.parts: dict[str, list[Entry]] = {}
        self.lessons: dict[tuple[str, str | None], Entry] = {}  # by their file and their ticket
        self._notes: dict[str, list[tuple[str, str]]] = {}  # a name's last segments -> (all of it, its source)
        self._names: dict[str, list[Entry]] = {}
        self._sections = {entry.section for entry in catalog.entries}
        # Thousands of links may ask for one name that thousands of notes have.
        self._notes_called, self._parts_by_name = cache(self._find_notes), cache(self._name_parts)
        self._files_called = cache(lambda name: Namesakes(tree.attachments.get(name, ())))
        self._ids_called = cache(lambda name: tuple(sorted(entry.id for entry in self._names[name])))
        for entry in catalog.entries:
            if entry.whole_file:
                self.pages[entry.source] = entry
                self._index(entry.source, entry.key)
            else:
                self.parts.setdefault(entry.source, []).append(entry)
                self.lessons.setdefault((entry.source, entry.facts.get("Ticket")), entry)
            if entry.kind in ("ticket", "learning"):  # tickets come first; a row stands in for an absent one
                for name in (entry.key.rpartition("/")[2], *entry.names):
                    self._tickets.setdefault(name.casefold(), entry)
            for name in {*entry.names, entry.title, "" if entry.anchor else entry.key}:
                self._names.setdefault(name.casefold(), []).append(entry)
        for path in filter(is_markdown, [*catalog.indexes, *catalog.withheld]):
            self._index(path, self._prefixed(path))

    def _index(self, source: str, key: str) -> None:
        for name in {without_extension(source).casefold(), key.casefold()} - {""}:
            segments = name.split("/")
            for start in range(len(segments)):
                self._notes.setdefault("/".join(segments[start:]), []).append((name, source))

    def _prefixed(self, path: str) -> str:
        folders = (f for f in self.tree.options.folders if f.prefix and path.startswith(f"{f.path}/"))
        return next((f.prefix + without_extension(path).removeprefix(f.path) for f in folders), "")

    def resolve(self, origin: Entry, reference: Reference) -> Target:
        if reference.form in ("wikilink", "embed"):
            return self._wikilink(origin, reference.target)
        if reference.form == "mention":
            return self._mention(origin, reference.target)
        typed = reference.target.strip()
        if _WEB.match(typed):
            return Target(url=typed)
        address, _, fragment = typed.partition("#")
        address, fragment = unquote(address.partition("?")[0]).replace("\\", "/"), unquote(fragment)
        if not address:
            return self._within(origin, fragment) if fragment else Target()
        if _OTHER_SCHEME.match(address):
            return Target()
        address, fragment = _cited_lines(address, fragment)
        target = self.path(_beside(origin.source, address), fragment)
        if target.fault == "missing" and _PLACEHOLDER.search(address):
            return Target()
        if target.fault in ("missing", "outside") and not address.startswith("."):
            # Agents work from the root, and often write their links from there.
            from_root = self.path(posixpath.normpath(address.lstrip("/")), fragment)
            if from_root.fault not in ("missing", "outside"):
                return from_root
            return replace(target, tried=target.tried + from_root.tried)
        return target

    def _mention(self, origin: Entry, name: str) -> Target:
        if ticket := self._tickets.get(name.casefold()):
            return Target(ticket)
        if "/" not in name and "." not in name and not name.endswith("file"):
            return Target(commit=self.history.commit(name))
        address, lines = _cited_lines(name, "")
        tried = tuple(dict.fromkeys((posixpath.normpath(address), _beside(origin.source, address))))
        namesakes = self.history.by_name.get(address, []) if lines else []
        for path in (*tried, *namesakes[: len(namesakes) == 1]):
            if self.tree.disk.item(path):
                return self.path(path, lines)
        return Target(fault="missing", tried=tuple(path for path in tried if not path.startswith("..")))

    def path(self, path: str, fragment: str = "") -> Target:
        """What stands for a path of the repository."""
        if (path, fragment) not in self._paths:
            self._paths[path, fragment] = self._path(path, fragment)
        return self._paths[path, fragment]

    def forget_anchors(self) -> None:
        """For when a note's headings have changed."""
        self._paths = {key: target for key, target in self._paths.items() if not key[1]}

    def _path(self, path: str, fragment: str) -> Target:
        if path.partition("/")[0] == "..":
            return Target(fault="outside")
        typed = "" if path == "." else path
        found = typed if self.tree.disk.item(typed) else self.tree.find("", typed, f"{typed}.md")
        if found is None:
            return Target(fault="missing", tried=(path,))
        real = self.tree.disk.real(found)
        if real is None:
            return Target(fault="outside")
        if entry := self.pages.get(found) or self.pages.get(real):
            return self._within(entry, fragment)
        if found in self.catalog.indexes:
            return self._in_shared_file(found, fragment)
        item = self.tree.disk.item(found)
        if item and item.is_folder:
            owner = self.tree.find(found, "ticket.md", "agent.md", "skill.md", "index.md", "README.md")
            if owner in self.pages or owner in self.catalog.indexes:
                return self.path(owner or "")
        if self._is_unpublished(found, bool(item and item.is_folder)):
            return Target(fault="unpublished")
        return Target(file=real, fragment=fragment)

    def _is_unpublished(self, path: str, is_folder: bool) -> bool:
        if self.tree.view is View.ALL:
            return False
        return path in self.catalog.withheld or bool(path and self.tree.why_unpublished(path + "/" * is_folder))

    def _in_shared_file(self, source: str, fragment: str) -> Target:
        parts = self.parts.get(source, [])
        if fragment and (entry := self._parts_by_name(source).get(short_slug(fragment))):
            return Target(entry)
        section = self.catalog.indexes[source]
        if section not in self._sections:
            return Target(parts[0]) if parts else Target(fault="unpublished")
        return Target(section=section)

    def _name_parts(self, source: str) -> dict[str, Entry]:
        parts = reversed(self.parts.get(source, []))
        return {name: part for part in parts for name in (part.anchor, part.key.lower(), short_slug(part.group))}

    def _within(self, entry: Entry, fragment: str) -> Target:
        if not fragment or fragment == "top" or re.fullmatch(r"L\d+(-L\d+)?", fragment):
            return Target(entry)
        anchors = parse(entry.body).anchors
        last = fragment.rpartition("#")[2].removeprefix("user-content-")
        wanted = (
            [block_anchor(last[1:])] if last.startswith("^") else [fragment, slug(fragment.strip()), slug(last.strip())]
        )
        anchor = next((name for name in wanted if name in anchors), None)
        if anchor is None:
            anchor = _anchors_by_letters(entry.body).get(_letters(last))
        if anchor is None and not entry.whole_file and entry.source in self.catalog.indexes:
            return self._in_shared_file(entry.source, fragment)
        return Target(entry, fault="no-anchor") if anchor is None else Target(entry, fragment=anchor)

    def _wikilink(self, origin: Entry, typed: str) -> Target:
        name, _, fragment = (part.strip() for part in typed.partition("#"))
        if not name:
            return self._within(origin, fragment)
        if name.startswith("."):
            return self.path(_beside(origin.source, name), fragment)
        wanted = without_extension(name).strip("/").casefold()
        if sources := self._notes_called(wanted).nearest(origin.source):
            return self._one_of(sources, fragment)
        if named := self._names.get(wanted):
            if len(named) > 1:
                return Target(fault="ambiguous", tried=self._ids_called(wanted))
            return self._within(named[0], fragment)
        for path in (_beside(origin.source, name), posixpath.normpath(name.lstrip("/"))):
            if (target := self.path(path, fragment)).fault not in ("missing", "outside"):
                return target
        is_file = re.search(r"\.\w+$", name)
        files = self._files_called(name.rpartition("/")[2].lower()).nearest(origin.source) if is_file else ()
        return self._one_of(files, fragment) if files else replace(target, fault="missing", tried=())

    def _one_of(self, sources: tuple[str, ...], fragment: str) -> Target:
        return self.path(sources[0], fragment) if len(sources) == 1 else Target(fault="ambiguous", tried=sources)

    def _find_notes(self, wanted: str) -> Namesakes:
        found = self._notes.get(wanted, [])
        exact = {source for full, source in found if full == wanted and "/" in wanted}
        return Namesakes(exact or {source for _, source in found})


def _cited_lines(address: str, fragment: str) -> tuple[str, str]:
    """`a.py:3-5` is the file, at the fragment that forges use for those lines."""
    cited = _CITED_LINES.search(address)
    if cited is None:
        return address, fragment
    return address[: cited.start()], f"L{cited[1]}" + (f"-L{cited[2]}" if cited[2] else "")


def _beside(source: str, address: str) -> str:
    """A leading slash means the root of the repository, as on GitHub."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), address).lstrip("/") or ".")


@lru_cache(maxsize=1000)
def _anchors_by_letters(text: str) -> dict[str, str]:
    return {_letters(name): name for name in reversed(parse(text).anchors)}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
