"""Choosing the source that a generated workflow passes to `pip install`."""

from __future__ import annotations

import json
import re
import shlex
from importlib.metadata import distribution
from pathlib import Path, PureWindowsPath
from urllib.parse import urlsplit
from urllib.request import url2pathname

from learnsite.errors import UsageError
from learnsite.source.git.command import Git
from learnsite.source.git.remote import remote_of

# A line break or an expression would change the workflow, and a dash would start an option of pip.
_UNSAFE_SOURCE = re.compile(r"[\r\n]|\$\{\{|^-")
_CREDENTIALS = re.compile(r"(?<=://)(?!git@)[^/@]*@")  # SSH needs its user `git`


def pip_argument(source: str) -> str:
    """Return a source as a shell-quoted pip argument, without any credentials."""
    if not source.strip() or _UNSAFE_SOURCE.search(source):
        raise UsageError(
            "--source must be one thing that pip can install, such as git+https://host/learnsite."
        )
    return shlex.quote(_CREDENTIALS.sub("", source))


def is_local(source: str) -> bool:
    """Return whether a source is a `file:` URL or absolute path, which CI cannot reach."""
    return source.startswith(("file:", "git+file:")) or bool(PureWindowsPath(source).anchor)


def installed_from(root: Path) -> str:
    """Return where learnsite was installed from, as pip recorded it.

    learnsite is not on PyPI, so its name alone would install someone else's package.
    """
    recorded = json.loads(distribution("learnsite").read_text("direct_url.json") or "{}")
    url: str | None = recorded.get("url")
    if not url:
        raise UsageError(
            "Cannot tell where learnsite was installed from. Give --source, as you would to pip."
        )
    if vcs := recorded.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if not url.startswith("file:"):
        return url
    folder = Path(url2pathname(urlsplit(url).path))
    return _reachable_source(folder, root) or url


def _reachable_source(folder: Path, root: Path) -> str | None:
    """Return a pip source that CI can use for a local folder, or None.

    That is a relative path if the folder is inside the repository, or else its git remote.
    """
    if folder.is_relative_to(root):
        return "/".join((".", *folder.relative_to(root).parts))
    git = Git(folder)
    if git.top != folder:
        return None
    remote = remote_of(git)
    if remote is None:
        return None
    return f"git+{remote.url}@{git.head or 'HEAD'}"
