"""The files that each agent loads in a session at the root: always, by path, or on demand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil

from learnsite.cache import cached
from learnsite.model.catalog import Load
from learnsite.model.entry import Entry
from learnsite.model.hosts import HOSTS, Files, Host, Session
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems import rule_files
from learnsite.systems.rule_files import Scope
from learnsite.text.markdown.claude_imports import imports_in
from learnsite.text.paths import is_markdown, name_of

_BYTES_PER_TOKEN = 4
_MAX_HOPS = 4  # of Claude Code's imports


def tokens_in(size: int) -> int:
    """Estimate the number of tokens in `size` bytes of text."""
    return ceil(size / _BYTES_PER_TOKEN)


def hosts_in_use(tree: Tree) -> list[Host]:
    return [host for host in HOSTS if host.session and tree.find("", *host.session.signs)]


def find(tree: Tree, entries: Sequence[Entry]) -> list[Load]:
    """Return each file that each agent loads.

    Files inside packages are included only if their layout is enabled.
    """
    nested = [entry for entry in entries if entry.system == "instructions" and entry.paths]
    found_rules = list(rule_files.find(tree, in_packages=tree.reads_layout("rules")))
    loads: dict[tuple[str, str], Load] = {}
    for host in HOSTS:
        if host.session is None:
            continue
        files = _chosen_files(tree, host.session)
        for first, scope in _files(tree, host, files, nested, found_rules):
            follows_imports = host.session.follows_imports and scope.when != "on-demand"
            for path in _with_imports(tree, first) if follows_imports else [first]:
                real = tree.source.real(path) or path
                note = tree.note(path)
                if note and note.text.strip():
                    load = Load(host.name, scope.when, real, scope.globs, *_size(tree.peek(path)))
                    loads.setdefault((host.name, real), load)
    return list(loads.values())


def _chosen_files(tree: Tree, session: Session) -> Files:
    """Return the set of instruction files that a host picks in this repository."""
    for files in session.choices:
        paths = _present(tree, files.at_start)
        if any(not session.skips_empty_files or tree.peek(path).strip() for path in paths):
            return files
    return session.choices[-1]


def _present(tree: Tree, names: Sequence[str]) -> list[str]:
    paths = (tree.find("", name) for name in names)
    # A site ignores personal files such as CLAUDE.local.md, which its readers do not have.
    return [path for path in paths if path and (tree.view is View.ALL or ".local." not in path)]


def _files(
    tree: Tree,
    host: Host,
    files: Files,
    nested: Sequence[Entry],
    found_rules: Sequence[rule_files.Rule],
) -> Iterator[tuple[str, Scope]]:
    """Yield a host's instruction files, rules and skills, each with when it is loaded."""
    yield from ((path, Scope("always")) for path in _present(tree, files.at_start))
    for rule in found_rules:
        if rule.host == host.name and (note := tree.note(rule.path)):
            yield rule.path, rule_files.scope_of(rule, note)
    for entry in nested:
        paths = (tree.find(entry.group, name) for name in files.nested)
        yield from ((path, Scope("by-path", entry.paths)) for path in paths if path)
    for folder in host.skills:
        for skill in tree.folders(tree.folder("", folder)):
            if path := tree.find(skill, "SKILL.md"):
                yield path, Scope("on-demand")


@cached
def _size(text: str) -> tuple[int, int]:
    """Return a text's line count and estimated token count."""
    return len(text.removesuffix("\n").split("\n")), tokens_in(len(text.encode()))


def _with_imports(tree: Tree, first: str) -> list[str]:
    """Return a file and the files that it imports, directly or indirectly."""
    hops = {first: 0}
    pending = [first]
    for path in pending:  # imports are appended during the loop
        is_prose = is_markdown(path) or "." not in name_of(path)
        note = tree.note(path) if is_prose and hops[path] < _MAX_HOPS else None
        for imported in imports_in(path, note.text) if note else ():
            item = tree.source.item(imported.path)
            if item and not item.is_folder and imported.path not in hops:
                hops[imported.path] = hops[path] + 1
                pending.append(imported.path)
    return pending
