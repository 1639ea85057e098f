"""Links to a repository's files and commits, in the form that its host wants."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit


@dataclass(frozen=True)
class Host:
    """How one kind of host spells its addresses."""

    file: str
    commit: str
    edit: str
    as_source: str  # the query that shows Markdown with line numbers
    line: str
    last_line: str
    needs_branch: bool = False  # older versions of it take no `HEAD`


_GITHUB = Host("blob", "commit", "edit", "?plain=1", "L", "-L")
_GITLAB = Host("-/blob", "-/commit", "-/edit", "?plain=1", "L", "-")
_BITBUCKET = Host("src", "commits", "src", "", "lines-", ":")
_GITEA = Host("src/branch", "commit", "_edit", "?display=source", "L", "-L", needs_branch=True)

_BY_NAME = {
    "gitlab": _GITLAB,
    "bitbucket": _BITBUCKET,
    "codeberg": _GITEA,
    "gitea": _GITEA,
    "forgejo": _GITEA,
}
_BY_VIEW = {"-/edit": _GITLAB, "-/blob": _GITLAB, "_edit": _GITEA, "src/branch": _GITEA}
_EDIT_URI = re.compile(
    r"(?:^|/)(?P<view>(?:-/)?(?:edit|blob)|_edit|src(?:/branch)?)/(?P<rest>[^?#{]+)"
)
_LINES = re.compile(r"L(\d+)(?:-L(\d+))?")
_RENDERED = (".md", ".markdown")


def host_of(url: str) -> Host | None:
    """Return the kind of host that the address's name shows, if it shows one."""
    name = urlsplit(url).netloc.lower()
    return next((host for word, host in _BY_NAME.items() if word in name), None)


def edit_uri_for(url: str, branch: str, docs: str) -> str:
    return f"{(host_of(url) or _GITHUB).edit}/{branch}/{docs}/"


@dataclass(frozen=True)
class Forge:
    """Where the repository's files can be seen."""

    url: str
    host: Host = _GITHUB
    branch: str = "HEAD"
    prefix: str = ""  # the root's own path in the repository

    @classmethod
    def at(cls, repo_url: str, edit_uri: str = "", prefix: str = "", docs: str = "docs") -> Forge:
        """`docs` is the path of docs_dir in the repository. It follows the branch in `edit_uri`."""
        url = re.sub(r"//[^/]*@", "//", repo_url).rstrip("/").removesuffix(".git")
        edit = _EDIT_URI.search(edit_uri.removeprefix(url))
        if edit is None:
            return cls(url, host_of(url) or _GITHUB, prefix=prefix)
        rest = edit["rest"].strip("/")
        branch = (
            rest.removesuffix(f"/{docs}") if rest.endswith(f"/{docs}") else rest.partition("/")[0]
        )
        return cls(url, host_of(url) or _BY_VIEW.get(edit["view"], _GITHUB), branch, prefix)

    def commit(self, name: str) -> str:
        return f"{self.url}/{self.host.commit}/{name}"

    def file(self, path: str, fragment: str = "") -> str:
        """A fragment may name lines in GitHub's way, as `L5` or `L5-L9`."""
        full = quote("/".join(filter(None, (self.prefix, path))), errors="replace")
        address = f"{self.url}/{self.host.file}/{self.branch}/{full}"
        lines = _LINES.fullmatch(fragment)
        if lines is None:
            return address + (f"#{quote(fragment)}" if fragment else "")
        query = self.host.as_source if path.lower().endswith(_RENDERED) else ""
        return f"{address}{query}#{self.host.line}{lines[1]}" + (
            f"{self.host.last_line}{lines[2]}" if lines[2] else ""
        )
