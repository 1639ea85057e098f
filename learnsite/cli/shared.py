"""What the commands have in common."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from learnsite.cli import FAILED
from learnsite.errors import LearnsiteError
from learnsite.source.places import nearest_root, umbrella_of

if TYPE_CHECKING:
    from learnsite.edits.plan import Plan
    from learnsite.model.catalog import Catalog
    from learnsite.model.problem import Problem
    from learnsite.source.project import Project

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Say what would change, and write nothing."
)
output_option = click.option(
    "-d",
    "--site-dir",
    "folder",
    required=True,
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="A new or empty folder, or one that this command filled before.",
)
_COLOURS = {"error": "red", "warning": "yellow", "info": "blue"}


def _named_folder() -> Path | None:
    folder: Path | None = click.get_current_context().find_root().params["folder"]
    return folder


def project_folder() -> Path:
    return _named_folder() or nearest_root(Path.cwd())


def working_folder() -> Path:
    return _named_folder() or Path.cwd()


def project(folder: Path | None = None) -> Project:
    from learnsite.source.project import open_project

    return open_project(folder or project_folder())


def umbrella_project() -> Project:
    return project(umbrella_of(project_folder()))


def refuse_foreign(folder: Path, opened: Project, *, own: bool) -> None:
    """Output replaces what is in its folder."""
    harmless = (".git", ".gitignore", ".gitkeep", ".nojekyll", ".DS_Store")
    foreign = not own and any(path.name not in harmless for path in folder.glob("*"))
    if foreign or opened.options.root.is_relative_to(folder):
        raise LearnsiteError(
            f"'{folder}' holds files that this command did not build. Choose an empty folder."
        )


def printable(text: str) -> str:
    """Text from a source, without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def say(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def print_json(report: dict[str, Any]) -> None:
    click.echo(json.dumps({"version": 1} | report, indent=2))


def print_problems(problems: Iterable[Problem], *, err: bool = False) -> None:
    for problem in problems:
        click.echo(
            f"{click.style(problem.severity, fg=_COLOURS[problem.severity])}: {printable(str(problem))}",
            err=err,
        )


def finish(
    plan: Plan,
    *,
    written: bool,
    as_json: bool,
    lines: Iterable[str] = (),
    fields: dict[str, Any] | None = None,
) -> None:
    """How every command that changes sources reports, and fails if a file was refused."""
    if as_json:
        changes = [
            {"path": change.path, "blocks": [*change.blocks], "diff": change.diff()}
            for change in plan.changes
        ]
        print_json(
            {"written": written, "changes": changes, "problems": list(map(asdict, plan.problems))}
            | (fields or {})
        )
    else:
        for change in plan.changes:
            verb = "create" if change.before is None else "update"
            say(
                f"{verb.capitalize() + 'd' if written else 'Would ' + verb} {change.path} ({', '.join(change.blocks)})"
            )
        for line in lines:
            say(line)
        print_problems(plan.problems, err=True)
        if not plan.changes and not plan.refused:
            say("Nothing to change.")
    if plan.refused:
        sys.exit(FAILED)


def catalog_of(opened: Project) -> Catalog:
    """Load the work tree, with everything in it, published or not."""
    from learnsite.catalog.load import load
    from learnsite.source.worktree import WorkTree

    return load(WorkTree(opened.options.root), opened.options)
