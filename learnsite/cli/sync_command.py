"""`learnsite sync`: bring the managed blocks up to date."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import click

from learnsite.cli import FOUND
from learnsite.cli.help import Command, example
from learnsite.cli.shared import dry_run_option, finish, json_option, project, working_folder
from learnsite.errors import UsageError
from learnsite.source.config.places import path_inside


@click.command(cls=Command)
@click.option(
    "--check",
    is_flag=True,
    help="Write nothing; name each stale index, and exit 1 if there is one.",
)
@click.option("--diff", is_flag=True, help="Write nothing; print the changes.")
@click.option(
    "--reset",
    is_flag=True,
    help="Write indexes afresh, dropping the order, headings and remarks that people gave them.",
)
@click.option(
    "--tracked",
    is_flag=True,
    help="List only the notes that git tracks or has staged, as a hook before a commit should.",
)
@click.option(
    "--add-index",
    "folder",
    metavar="FOLDER",
    help="Start an index of this folder's notes, and fill it.",
)
@click.option(
    "--to",
    "file",
    metavar="FILE",
    help="The file for that index. By default, `CLAUDE.md` or else `AGENTS.md`.",
)
@dry_run_option
@json_option
@example("Give your agent an index of a folder:", "sync --add-index doc/adr")
@example("Update every index, after notes have changed:", "sync")
@example("Fail in CI if one is stale:", "sync --check")
def command(
    check: bool,
    diff: bool,
    reset: bool,
    tracked: bool,
    folder: str | None,
    file: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Keep the indexes in CLAUDE.md and AGENTS.md up to date.

    An index lists notes with their summaries, so that an agent knows what there is to read. It is a
    managed block: a part of a file that learnsite rewrites, leaving the rest as it is. The files of
    agents and skills, and `LEARNINGS.md`, may hold one too.
    """
    from learnsite.source.worktree import WorkTree
    from learnsite.systems.sync import sync, sync_if_needed

    if file is not None and folder is None:
        raise click.UsageError("--to needs --add-index.")
    options = project().options.for_a_commit() if tracked else project().options
    write = not (check or diff or dry_run)
    if folder is not None:
        home = None if file is None else _from_root(file, options.root)
        new_index = (_from_root(folder, options.root), home)
        plan = sync(options, write=write, reset=reset, new_index=new_index)
    elif reset:
        plan = sync(options, write=write, reset=True)
    else:
        plan = sync_if_needed(options, WorkTree(options.root), write=write)
    lines = [change.diff() for change in plan.changes] if diff else []
    if check and plan.changes:
        lines.append("These blocks are stale. Run `learnsite sync`, and commit the result.")
    finish(plan, written=write, as_json=as_json, lines=lines)
    if check and plan.changes:
        sys.exit(FOUND)


def _from_root(typed: str, root: Path) -> str:
    """Return a path as it is from the root. It may be typed from there, or the working folder."""
    full = working_folder() / typed
    full = full if full.exists() else root / typed
    # Its own name stays, since it may be a link that is known by that.
    path = path_inside(Path(os.path.normpath(full.parent.resolve() / full.name)), root)
    if path is None:
        raise UsageError(f"'{typed}' lies outside the repository.")
    return path
