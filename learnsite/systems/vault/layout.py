"""Detecting a vault, and finding the path of each role, such as `wiki`, `sources` or `log`.

The vault's contract file, or the table in system/config.md, may override the default paths.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping

from learnsite.cache import cached
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.text.paths import is_markdown

NAME = "vault"

Vault = Mapping[str, str]  # maps each role to its path, which may not exist yet

_CONTRACTS = ("contracts/vault-contract.json", "system/contracts/v8.1/vault-contract.json")
_CONFIG = "system/config.md"
# A row of the config's table, such as | `WIKI_DIR` | `wiki/` |
_SETTING = re.compile(
    r"^\|\s*`?(?P<role>\w+?)(?:_DIR|_FILE)?`?\s*\|\s*`?(?P<path>[^|`]+?)`?\s*\|", re.MULTILINE
)
_IN_WIKI = ("concepts", "entities", "outputs", "decisions", "sops", "atomic-notes")
_BESIDE_WIKI = ("sources", "maps", "log", "review_queue")


def find(tree: Tree) -> Vault | None:
    """Return the vault's paths, or None if the repository is not a vault."""
    state = tree.fork(view=View.ALL, shares_problems=True)
    contract = state.json(state.find("", *_CONTRACTS)).get("path_contract")
    declared = dict(_settings(state.text(state.find("", _CONFIG)) or ""))
    if isinstance(contract, dict):
        declared.update(contract)
    usable = {role: path for role, typed in declared.items() if (path := _inside_root(typed))}
    vault = with_defaults(usable)

    if contract or _has_notes(state, vault, _IN_WIKI):
        return vault
    # Any project may have a wiki/, so a vault also needs sources, maps, a log or a review queue.
    if tree.find("", vault["wiki"]) and _has_notes(state, vault, _BESIDE_WIKI):
        return vault
    return None


def with_defaults(declared: Vault) -> Vault:
    """Return the declared paths, with default paths for all other roles."""
    wiki = declared.get("wiki", "wiki")
    system = declared.get("system", "system")
    paths = {
        "wiki": wiki,
        "system": system,
        "sources": "sources",
        "maps": "maps",
        "log": f"{system}/log.md",
        "log_archive": f"{system}/logs/log-archive-historical.md",
        "review_queue": f"{system}/review-queue.md",
    }
    paths.update({role: f"{wiki}/{role}" for role in _IN_WIKI})
    paths.update(declared)
    return paths


@cached
def _settings(config: str) -> Mapping[str, str]:
    rows = _SETTING.finditer(config)
    return {row["role"].lower(): row["path"] for row in rows if row["role"].isupper()}


def _inside_root(typed: object) -> str | None:
    """Return a declared path, normalised, or None unless it is below the root and not in .git."""
    if not isinstance(typed, str):
        return None
    path = posixpath.normpath(typed)
    return None if path.partition("/")[0] in ("", ".", "..", ".git") else path


def _has_notes(tree: Tree, vault: Vault, roles: Iterable[str]) -> bool:
    """Return whether any of the roles is a Markdown file, or a folder that holds one."""
    for role in roles:
        path = tree.find("", vault[role])
        if path and (is_markdown(path) or any(tree.markdown(path))):
            return True
    return False
