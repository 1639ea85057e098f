"""The files that each agent loads in a session at the root: always, by path, or on demand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil

from learnsite.cache import cached
from learnsite.model.catalog import Load
from learnsite.model.entry import Entry
from learnsite.model.hosts import CLAUDE, CODEX, HOSTS, Files, Host, Session
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems import host_settings, instruction_files, rule_files
from learnsite.systems.rule_files import Scope
from learnsite.text.markdown import claude_imports

_BYTES_PER_TOKEN = 4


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
        files = _chosen_files(tree, host, host.session)
        for first, scope in _files(tree, host, files, nested, found_rules):
            for path in _loaded_with(tree, host, first, scope):
                real = tree.source.real(path) or path
                note = tree.note(path)
                if note and note.text.strip():
                    size = _size(tree.peek(path), host is CLAUDE and scope.when != "on-demand")
                    load = Load(host.name, scope.when, real, scope.globs, *size)
                    loads.setdefault((host.name, real), load)
    return list(loads.values())


def _chosen_files(tree: Tree, host: Host, session: Session) -> Files:
    """Return the set of instruction files that a host picks in this repository."""
    choices = session.choices
    if host is CODEX:  # its settings may name further files to fall back on
        choices = tuple(Files((name,)) for name in host_settings.codex(tree.source).names)
    return next((files for files in choices if _present(tree, files.at_start)), choices[-1])


def _loaded_with(tree: Tree, host: Host, path: str, scope: Scope) -> list[str]:
    """Return a file and its imports, or nothing if the host's settings exclude the file."""
    if scope.when == "on-demand" or not (host.session and host.session.follows_imports):
        return [path]
    if host is CLAUDE and host_settings.claude_excludes(tree.source, path):
        return []
    return instruction_files.with_imports(tree, path)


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
    owners = (host.name, *(host.session.borrows_rules_of if host.session else ()))
    for rule in found_rules:
        if rule.host in owners and (note := tree.note(rule.path)):
            yield rule.path, rule_files.scope_of(rule, note)
    for entry in nested:
        paths = (tree.find(entry.group, name) for name in files.nested)
        yield from ((path, Scope("by-path", entry.paths)) for path in paths if path)
    for folder in host.skills:
        for skill in tree.folders(tree.folder("", folder)):
            if path := tree.find(skill, "SKILL.md"):
                yield path, Scope("on-demand")


@cached
def _size(text: str, drops_comments: bool) -> tuple[int, int]:
    """Return a file's line count, and the estimated token count of what is loaded of it."""
    loaded = claude_imports.as_loaded(text) if drops_comments else text
    return len(text.removesuffix("\n").split("\n")), tokens_in(len(loaded.encode()))
