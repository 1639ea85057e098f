"""A repository's web address, from the URL of its remote.

urlsplit does the parsing. giturlparse (0.17) is not used, since it takes the token of
`https://TOKEN@host/path` for a part of the host, and that would be published.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from learnsite.source.git.command import Git

# Git's short form of an SSH address, `user@host:path`. A host of one letter would be a drive.
_SCP_FORM = re.compile(r"(?:[^@/]+@)?(?P<host>[\w.-]{2,}):(?!//)(?P<path>.+)")
# This matches up to the last `@`, since a password may contain anything, even a slash.
_CREDENTIALS = re.compile(r"(?<=://).*@")
_WEB_SCHEMES = ("http", "https")
_PAGES_DOMAINS = {"github.com": "github.io", "gitlab.com": "gitlab.io"}
# These serve SSH on port 443, and no web pages.
_SSH_HOSTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}


@dataclass(frozen=True)
class Remote:
    """A repository's web address. It contains no user name, password or token."""

    scheme: str
    host: str
    path: str

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.host}/{self.path}"

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def pages_url(self) -> str | None:
        """The address at which GitHub Pages or GitLab Pages would publish the repository."""
        domain = _PAGES_DOMAINS.get(self.host)
        if domain is None:
            return None
        owner, _, project = self.path.partition("/")
        site = f"{owner.lower()}.{domain}"
        if project.lower() == site:
            return f"https://{site}/"
        return f"https://{site}/{project}/"


def parse_remote(url: str) -> Remote | None:
    """Return the web address for a remote's URL, or None if it has none, as with a local path."""
    if short := _SCP_FORM.fullmatch(url):
        url = f"ssh://{short['host']}/{short['path']}"
    try:
        parts = urlsplit(_CREDENTIALS.sub("", url))
        is_web = parts.scheme in _WEB_SCHEMES
        port = parts.port if is_web else None  # an SSH port serves no web pages
    except ValueError:
        return None
    path = parts.path.strip("/").removesuffix(".git")
    if not parts.hostname or not path:
        return None
    host = f"{parts.hostname}:{port}" if port else parts.hostname
    host = _SSH_HOSTS.get(host, host)
    if is_web:
        return Remote(parts.scheme, host, path)
    if "." not in host:  # an alias from the user's SSH settings
        return None
    return Remote("https", host, path)


def remote_of(git: Git) -> Remote | None:
    """Return the web address of `origin`, or else of the first remote."""
    names = (git.run("remote") or "").split()
    if not names:
        return None
    name = "origin" if "origin" in names else names[0]
    url = git.run("config", "--get", f"remote.{name}.url")
    return parse_remote(url.strip()) if url else None


def default_branch(git: Git) -> str:
    """Return the remote's default branch, or else `main` or `master`, or else the current one."""
    usual = ("refs/heads/main", "refs/heads/master")
    branch = (
        git.run("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
        or git.run("for-each-ref", "--count=1", "--format=%(refname:short)", *usual)
        or git.run("symbolic-ref", "--quiet", "--short", "HEAD")
        or "main"
    )
    return branch.strip().removeprefix("origin/")
