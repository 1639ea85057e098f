"""A repository's web address, from the URL of its remote."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from learnsite.source.git import Git

_SCP_FORM = re.compile(r"(?:[^@/]+@)?([\w.-]{2,}):(?!//)(.+)")
# These serve SSH on port 443, and no web pages.
_SSH_HOSTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}


@dataclass(frozen=True)
class Remote:
    """With no user name, password or token."""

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
        domain = {"github.com": "github.io", "gitlab.com": "gitlab.io"}.get(self.host)
        owner, _, project = self.path.partition("/")
        site = f"{owner.lower()}.{domain}"
        return domain and (
            f"https://{site}/" if project.lower() == site else f"https://{site}/{project}/"
        )


def parse_remote(url: str) -> Remote | None:
    if match := _SCP_FORM.fullmatch(url):
        url = f"ssh://{match[1]}/{match[2]}"
    try:
        parts = urlsplit(
            re.sub(r"(?<=://).*@", "", url)
        )  # a password may hold anything, a slash included
        web = parts.scheme in ("http", "https")
        host = f"{parts.hostname}:{parts.port}" if web and parts.port else parts.hostname
    except ValueError:
        return None
    host = _SSH_HOSTS.get(host or "", host)
    path = parts.path.strip("/").removesuffix(".git")
    return (
        Remote(parts.scheme if web else "https", host, path)
        if host and path and (web or "." in host)
        else None
    )  # not an SSH alias


def remote_of(git: Git) -> Remote | None:
    names = (git.run("remote") or "").split()
    url = (
        git.run("config", "--get", f"remote.{'origin' if 'origin' in names else names[0]}.url")
        if names
        else None
    )
    return parse_remote(url.strip()) if url else None


def default_branch(git: Git) -> str:
    remote, current = (
        git.run("symbolic-ref", "--quiet", "--short", name)
        for name in ("refs/remotes/origin/HEAD", "HEAD")
    )
    usual = git.run(
        "for-each-ref",
        "--count=1",
        "--format=%(refname:short)",
        "refs/heads/main",
        "refs/heads/master",
    )
    return (remote or usual or current or "main").strip().removeprefix("origin/")
