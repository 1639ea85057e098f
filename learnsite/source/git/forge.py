"""Links to a repository's files and commits, in the URL format of its host, such as GitHub."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from learnsite.text.paths import is_markdown


@dataclass(frozen=True)
class UrlForms:
    """The URL format of one kind of host."""

    file: str
    file_at_commit: str
    commit: str
    edit: str
    as_source: str  # the query that shows Markdown with line numbers
    line: str  # what precedes a line's number in a fragment
    last_line: str  # what precedes the number that ends a range
    needs_branch: bool = False  # older versions of the host do not accept `HEAD` in a URL


_GITHUB = UrlForms(
    file="blob",
    file_at_commit="blob",
    commit="commit",
    edit="edit",
    as_source="?plain=1",
    line="L",
    last_line="-L",
)
_GITLAB = UrlForms(
    file="-/blob",
    file_at_commit="-/blob",
    commit="-/commit",
    edit="-/edit",
    as_source="?plain=1",
    line="L",
    last_line="-",
)
_BITBUCKET = UrlForms(
    file="src",
    file_at_commit="src",
    commit="commits",
    edit="src",
    as_source="",
    line="lines-",
    last_line=":",
)
_GITEA = UrlForms(
    file="src/branch",
    file_at_commit="src/commit",
    commit="commit",
    edit="_edit",
    as_source="?display=source",
    line="L",
    last_line="-L",
    needs_branch=True,
)

_BY_NAME = {
    "gitlab": _GITLAB,
    "bitbucket": _BITBUCKET,
    "codeberg": _GITEA,
    "gitea": _GITEA,
    "forgejo": _GITEA,
}
_BY_VIEW = {"-/edit": _GITLAB, "-/blob": _GITLAB, "_edit": _GITEA, "src/branch": _GITEA}
_EDIT_URI = re.compile(
    r"""
    (?:^|/)
    (?P<view> (?:-/)?(?:edit|blob) | _edit | src(?:/branch)? )
    /
    (?P<rest> [^?\#{]+ )  # the branch and the docs folder, up to a query or a placeholder
    """,
    re.VERBOSE,
)
# What follows a repository's address in that of a file or folder, on any of the hosts.
_FILE_VIEW = re.compile(
    r"/(?:(?:-/)?(?:blob|tree)|src(?:/branch|/commit|/tag)?)/(?:refs/(?:heads|tags)/)?[^/]+/"
)
_CREDENTIALS = re.compile(r"//[^/]*@")
_LINES = re.compile(r"L(?P<first>\d+)(?:-L(?P<last>\d+))?")


def host_of(url: str) -> UrlForms | None:
    """Return the kind of host that the URL's host name suggests, or None."""
    name = urlsplit(url).netloc.lower()
    return next((host for word, host in _BY_NAME.items() if word in name), None)


def plain_address(url: str) -> str:
    """Return a repository's web address without what may differ between two ways to write it."""
    address = _CREDENTIALS.sub("//", url).partition("//")[2].lower().rstrip("/")
    return address.removeprefix("www.").removesuffix(".git")


def files_at(url: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read a web address as that of a file: its `plain_address`, and its path.

    The address does not say where a branch's name ends, so that is taken to have no slash.
    """
    address = re.split("[?#]", url)[0]
    start = 0
    while view := _FILE_VIEW.search(address, start):
        yield plain_address(address[: view.start()]), unquote(address[view.end() :]).rstrip("/")
        start = view.start() + 1


def edit_uri_for(url: str, branch: str, docs: str) -> str:
    """Return the value of MkDocs' `edit_uri` for a docs folder on a branch."""
    host = host_of(url) or _GITHUB
    return f"{host.edit}/{branch}/{docs}/"


@dataclass(frozen=True)
class Forge:
    """The repository's website, which gives the URLs of its files and commits."""

    url: str
    host: UrlForms = _GITHUB
    branch: str = "HEAD"
    prefix: str = ""  # the root's path relative to the top of the repository
    at_commit: str = ""  # the hash of the commit whose files are linked, in place of the branch's

    @classmethod
    def at(cls, repo_url: str, edit_uri: str = "", prefix: str = "", docs: str = "docs") -> Forge:
        """Return the forge that MkDocs' `repo_url` and `edit_uri` describe.

        `docs` is the path of docs_dir in the repository. It follows the branch in `edit_uri`.
        """
        url = _CREDENTIALS.sub("//", repo_url).rstrip("/").removesuffix(".git")
        edit = _EDIT_URI.search(edit_uri.removeprefix(url))
        if edit is None:
            return cls(url=url, host=host_of(url) or _GITHUB, prefix=prefix)
        return cls(
            url=url,
            host=host_of(url) or _BY_VIEW.get(edit["view"], _GITHUB),
            branch=_branch_in(edit["rest"].strip("/"), docs),
            prefix=prefix,
        )

    def commit(self, name: str) -> str:
        """Return the address of a commit."""
        return f"{self.url}/{self.host.commit}/{name}"

    def file(self, path: str, fragment: str = "") -> str:
        """Return the address of a file. A fragment may name lines as GitHub does: `L5`, `L5-L9`."""
        from_top = "/".join(part for part in (self.prefix, path) if part)
        view = self.host.file_at_commit if self.at_commit else self.host.file
        revision = self.at_commit or self.branch
        address = f"{self.url}/{view}/{revision}/{quote(from_top, errors='replace')}"
        if not fragment:
            return address
        lines = _LINES.fullmatch(fragment)
        if lines is None:
            return f"{address}#{quote(fragment)}"
        if is_markdown(path):
            address += self.host.as_source
        address += f"#{self.host.line}{lines['first']}"
        if lines["last"]:
            address += f"{self.host.last_line}{lines['last']}"
        return address


def _branch_in(branch_and_folder: str, docs: str) -> str:
    """Return the branch of `BRANCH/FOLDER`. It can contain slashes only if FOLDER is `docs`."""
    if branch_and_folder.endswith(f"/{docs}"):
        return branch_and_folder.removesuffix(f"/{docs}")
    return branch_and_folder.partition("/")[0]
