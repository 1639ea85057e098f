"""`learnsite sync`: bring the managed blocks up to date."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import click

from learnsite.cli import FOUND
from learnsite.cli.help import Command, example
from learnsite.cli.shared import dry_run_option, json_option, project, report_plan, working_folder
from learnsite.errors import UsageError
from learnsite.source.config.repository_root import path_inside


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
    help="Rebuild the indexes, discarding any custom order, headings and remarks.",
)
@click.option(
    "--tracked",
    is_flag=True,
    help="List only tracked or staged notes. Use it in a pre-commit hook.",
)
@click.option(
    "--add-index",
    "folder",
    metavar="FOLDER",
    help="Add an index of this folder's notes.",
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

    An index lists notes with their summaries, so that an agent knows what to read. It is a managed
    block: learnsite rewrites only that part of the file. Agent files, skill files and
    `LEARNINGS.md` can have one too.
    """
    from learnsite.systems.sync import sync

    if file is not None and folder is None:
        raise click.UsageError("--to needs --add-index.")
    options = project().options.with_tracked_only() if tracked else project().options
    write = not (check or diff or dry_run)
    new_index = None
    if folder is not None:
        index_file = None if file is None else _relative_to_root(file, options.root)
        new_index = (_relative_to_root(folder, options.root), index_file)
    plan = sync(options, write=write, reset=reset, new_index=new_index)
    lines = [change.diff() for change in plan.changes] if diff else []
    if check and plan.changes:
        lines.append("These blocks are stale. Run `learnsite sync`, and commit the result.")
    report_plan(plan, written=write, as_json=as_json, lines=lines)
    if check and plan.changes:
        sys.exit(FOUND)


def _relative_to_root(typed: str, root: Path) -> str:
    """Return a typed path relative to the root.

    The path is looked up in the working folder first, and then in the root.
    """
    full = working_folder() / typed
    full = full if full.exists() else root / typed
    # Only the parent is resolved, so that a symlink keeps its own name.
    path = path_inside(Path(os.path.normpath(full.parent.resolve() / full.name)), root)
    if path is None:
        raise UsageError(f"'{typed}' lies outside the repository.")
    return path
