"""Where a vault keeps its notes. Its contract, or the table in system/config.md, may move them."""

from __future__ import annotations

import posixpath
import re

from learnsite.source.paths import is_markdown
from learnsite.source.tree import Tree

NAME = "vault"

Vault = dict[str, str]  # role -> path, which may not exist yet

_CONTRACTS = ("contracts/vault-contract.json", "system/contracts/v8.1/vault-contract.json")
_SETTING = re.compile(r"^\|\s*`?(\w+?)(?:_DIR|_FILE)?`?\s*\|\s*`?([^|`]+?)`?\s*\|", re.MULTILINE)
_WIKI_FOLDERS = ("concepts", "entities", "outputs", "decisions", "sops", "atomic-notes")


def find(tree: Tree) -> Vault | None:
    state = tree.state()
    contract = state.json(state.find("", *_CONTRACTS)).get("path_contract")
    config = state.text(state.find("", "system/config.md")) or ""
    declared = {name.lower(): path for name, path in _SETTING.findall(config) if name.isupper()}
    declared |= contract if isinstance(contract, dict) else {}
    vault = with_defaults(
        {role: clean for role, path in declared.items() if (clean := _inside(path))}
    )

    def has(*roles: str) -> bool:
        paths = filter(None, (state.find("", vault[role]) for role in roles))
        return any(is_markdown(path) or any(state.markdown(path)) for path in paths)

    # Any project may have a wiki/; it takes more to make a vault.
    if not (
        contract
        or has(*_WIKI_FOLDERS)
        or (tree.find("", vault["wiki"]) and has("sources", "maps", "log", "review_queue"))
    ):
        return None
    return vault


def with_defaults(declared: Vault) -> Vault:
    wiki, system = declared.get("wiki", "wiki"), declared.get("system", "system")
    return {
        "wiki": wiki,
        "system": system,
        "sources": "sources",
        "maps": "maps",
        "log": f"{system}/log.md",
        "log_archive": f"{system}/logs/log-archive-historical.md",
        "review_queue": f"{system}/review-queue.md",
        **{name: f"{wiki}/{name}" for name in _WIKI_FOLDERS},
    } | declared


def _inside(path: object) -> str:
    clean = posixpath.normpath(path) if isinstance(path, str) else "."
    return "" if clean.partition("/")[0] in ("", ".", "..", ".git") else clean
