"""Running MkDocs from the command line, with a generated mkdocs.yml if the project has none."""

from __future__ import annotations

import errno
import logging
import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import yaml
from mkdocs.commands import build as build_command
from mkdocs.commands import serve as serve_command
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils import clean_directory

from learnsite.edits.writes import write_tree
from learnsite.engine import choices, console, theme
from learnsite.engine.export.export_files import export_files
from learnsite.engine.serve.serve_log import ServeLog
from learnsite.errors import LearnsiteError, StaleBlocks, UsageError
from learnsite.site.page import SCRIPT
from learnsite.source.config.hub import Hub
from learnsite.source.config.members import Member
from learnsite.source.config.options import Listed
from learnsite.source.config.project import Project, docs_dir_of, read_config
from learnsite.source.config.repository_root import readable_name

UNFINISHED = ".learnsite-unfinished"  # lets a build recognise the output folder of a killed build

_HOST = "127.0.0.1"
_PORTS = range(8000, 8100)

_Settings = dict[str, Any]  # `config_file`, and the settings that replace that file's


class _StrictFailure(LearnsiteError):
    """The site was fully built, but with warnings, which strict mode does not allow."""


@contextmanager
def _session(
    project: Project, *, serving: bool = False, repositories: tuple[Listed, ...] | None = None
) -> Iterator[_Settings]:
    """Send MkDocs' log to the console, and yield the arguments with which it loads its settings.

    `repositories` replace those of the project's mkdocs.yml.
    """
    if not serving:
        project.refuse_unknown_limits()
    if repositories is None and project.config_file is None:
        repositories = project.options.repositories
    handler = ServeLog() if serving else _build_log()
    logger = logging.getLogger("mkdocs")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")  # we pin MkDocs below 2
    if project.config_file is None:
        logger.info(
            "No mkdocs.yml here lists learnsite, so every layout is read and no file is changed"
        )
    if project.options.at:
        logger.info(f"Showing the knowledge as of commit {project.options.at}")
    try:
        with (
            tempfile.TemporaryDirectory(prefix="learnsite-") as scratch,
            choices.using(choices.Choices(project.options.at, repositories)),
        ):
            file = project.config_file or _default_config(project, Path(scratch), serving)
            yield {"config_file": str(file), **_stand_in_docs_dir(file, Path(scratch))}
    finally:
        logger.removeHandler(handler)
        handler.close()


def _stand_in_docs_dir(config_file: Path, scratch: Path) -> _Settings:
    """Return an empty docs_dir for a site that names none and has no `docs/`. MkDocs needs one."""
    settings = read_config(config_file)
    if settings.get("docs_dir") or docs_dir_of(settings, config_file.parent).exists():
        return {}
    (scratch / "docs").mkdir()
    return {"docs_dir": str(scratch / "docs")}


def _build_log() -> logging.Handler:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(levelname)-7s -  %(message)s"))
    return handler


def _default_config(project: Project, folder: Path, serving: bool) -> Path:
    """Write a default mkdocs.yml into a folder, and return the file's path."""
    options = project.options
    root = options.root
    plugin = {"root": str(root), "sync": "never", "layouts": list(options.layouts)}
    if serving:  # the preview is local, so old versions of notes may be shown
        plugin["commits"] = "diffs"
    config = {
        "site_name": theme.as_site_name(readable_name(root)),
        "theme": "material",
        "plugins": [{"learnsite": plugin}],
    }
    (folder / "mkdocs.yml").write_text(yaml.safe_dump(config), "utf-8")
    return folder / "mkdocs.yml"


def _load(settings: _Settings, **overrides: Any) -> MkDocsConfig:
    try:
        return load_config(**settings, **overrides)
    except MkDocsException as error:
        raise UsageError(str(error)) from None


def export(project: Project) -> tuple[dict[str, bytes], list[str]]:
    """Return an export's files by path, and a list of the things it could not carry over."""
    with _session(project) as settings:
        return export_files(_load(settings), project.options)


def build(
    project: Project,
    site_dir: Path,
    *,
    strict: bool,
    repositories: tuple[Listed, ...] | None = None,
) -> bool:
    """Build the site into a folder that holds nothing but an earlier build.

    `repositories` replace a hub's own. Return False if a check failed the build: strict mode, or
    `sync: check`.
    """
    with _session(project, repositories=repositories) as settings:
        return _build_safely(_load(settings, site_dir=str(site_dir), strict=strict or None))


def build_member(hub: Hub, member: Member, site_dir: Path, *, strict: bool) -> bool:
    """Like `build`, for one member's site as its hub would make it, to be joined later."""
    from learnsite.engine.hub.member_site import MemberSite

    with _session(hub.project) as settings, console.speaking_of(member.name):
        console.start_progress()
        with closing(MemberSite(hub, member, _load(settings), site_dir)) as site:
            config = site.configure()
            config.strict = strict
            return _build_safely(config)


def _build_safely(config: MkDocsConfig) -> bool:
    """Build so that the next build recognises the folder, even if this one fails."""
    site_dir = Path(config.site_dir)
    config.plugins.on_startup(command="build", dirty=False)
    try:
        write_tree(site_dir, [(UNFINISHED, b"")])
        _build(config)
    except StaleBlocks:  # the plugin has logged them
        return False
    except _StrictFailure as failure:
        logging.getLogger("mkdocs").error(str(failure))
        return False
    finally:
        config.plugins.on_shutdown()
        # The next build recognises our output by this file, and would refuse a folder
        # of leftovers that lacks it.
        if not (site_dir / SCRIPT).is_file():
            clean_directory(str(site_dir))
        (site_dir / UNFINISHED).unlink(missing_ok=True)
    return True


def _build(config: MkDocsConfig) -> None:
    """Run MkDocs' build, and turn its generic Abort into an error that identifies the cause.

    Strict mode is all that MkDocs checks after the last `post_build` hook, so an Abort that comes
    after that hook is a strict failure.
    """
    is_built = False

    def mark_as_built(*, config: MkDocsConfig) -> None:
        nonlocal is_built
        is_built = True

    config.plugins.events["post_build"].append(mark_as_built)
    try:
        build_command.build(config)
    except Abort as error:
        if isinstance(error.__cause__, StaleBlocks):
            raise error.__cause__ from None
        if is_built:
            raise _StrictFailure(error.message) from None
        raise _failure(error) from None


def serve(project: Project, address: str | None, *, open_browser: bool = False) -> None:
    """Serve the site until the user interrupts. If no address is given, use a free port."""
    # On Windows, this setting lets a second server take the address of a running one.
    LiveReloadServer.allow_reuse_address = sys.platform != "win32"
    with _session(project, serving=True) as settings:
        has_address = address or "dev_addr" in read_config(Path(settings["config_file"]))
        for candidate in [address] if has_address else _free_addresses():
            if _serve_at(settings, candidate, open_browser=open_browser):
                return
    raise LearnsiteError("Cannot serve: the address is in use. Choose another with -a.")


def _free_addresses() -> Iterator[str]:
    """Yield the local addresses from port 8000 up that are free when checked.

    MkDocs listens only after its first build, so another server may still take the port first.
    """
    for port in _PORTS:
        try:
            socket.create_server((_HOST, port)).close()
        except OSError:
            continue
        yield f"{_HOST}:{port}"


def _serve_at(settings: _Settings, address: str | None, *, open_browser: bool) -> bool:
    """Serve until the user interrupts. Return False if the address is in use."""
    try:
        serve_command.serve(**settings, dev_addr=address, open_in_browser=open_browser)
    except MkDocsException as error:
        if isinstance(error.__cause__, LearnsiteError | OSError):
            raise _failure(error) from None
        raise UsageError(str(error)) from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return False
        if error.filename:  # so it is not about the address
            raise
        raise LearnsiteError(
            f"Cannot serve: {error.strerror}. Choose another address with -a."
        ) from None
    return True


def _failure(error: MkDocsException) -> LearnsiteError:
    """Convert a MkDocs exception to the command's error. The plugin has logged any `__cause__`."""
    return LearnsiteError("The site was not built." if error.__cause__ else error.message)
