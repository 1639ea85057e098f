"""The options, project look-up and output helpers that the commands share."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from learnsite.cli import FAILED
from learnsite.errors import LearnsiteError
from learnsite.source.config.repository_root import nearest_root, repositories_in, umbrella_of

if TYPE_CHECKING:
    from learnsite.cli.help import Function
    from learnsite.edits.plan import Change, Plan
    from learnsite.model.catalog import Catalog
    from learnsite.model.problem import Problem
    from learnsite.source.config.hub import Hub
    from learnsite.source.config.project import Project
    from learnsite.source.git.commits import ResolvedCommit

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Say what would change, and write nothing."
)
at_option = click.option(
    "--at",
    metavar="REVISION_OR_DATE",
    help="Use the notes as they were at this commit, or on this day (YYYY-MM-DD). "
    "Nothing is checked out.",
)
output_option = click.option(
    "-d",
    "--site-dir",
    "folder",
    required=True,
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="The output folder: new, empty, or written by this command before.",
)
repository_option = click.option(
    "--repository",
    "repositories",
    multiple=True,
    metavar="NAME",
    help="Of several repositories, only this one; can be repeated.",
)
path_option = click.option(
    "--path",
    "paths",
    multiple=True,
    metavar="GLOB",
    help="Code that it applies to; can be repeated.",
)
body_file_option = click.option(
    "--body-file",
    type=click.File(encoding="utf-8-sig"),
    metavar="FILE",
    help="Read the text from a file; `-` for standard input.",
)
_COLOURS = {"error": "red", "warning": "yellow", "info": "blue"}
# An output folder that contains only these counts as empty.
_HARMLESS_NAMES = (".git", ".gitignore", ".gitkeep", ".nojekyll", ".DS_Store", "Thumbs.db")
# Control characters other than tab and line feed, and lone surrogates.
_UNPRINTABLE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"


def kind_option(function: Function) -> Function:
    """Add the `--kind` option to a command.

    This is a function so that `KINDS` is imported lazily: the edit hook imports this module too.
    """
    from learnsite.model.kinds import KINDS

    return click.option(
        "--kind",
        "kinds",
        multiple=True,
        type=click.Choice(list(KINDS)),
        metavar="KIND",
        help=f"Only this kind; can be repeated. One of: {', '.join(KINDS)}. "
        "A child is a note in an agent's `children/` folder.",
    )(function)


def body_from(typed: str | None, file: TextIO | None) -> str:
    """Return the text of `--body` or of `--body-file`."""
    if typed is not None and file is None:
        return typed
    if typed is not None or file is None:
        raise click.UsageError("Give either --body or --body-file.")
    try:
        return file.read()
    except UnicodeDecodeError:
        raise click.UsageError("--body-file is not UTF-8.") from None


def named_folder() -> Path | None:
    """Return the folder that `-C` names, if it was given."""
    folder: Path | None = click.get_current_context().find_root().params["folder"]
    return folder


def project_folder() -> Path:
    """Return the folder that `-C` names, or else the repository around the working directory."""
    return named_folder() or nearest_root(working_folder())


def working_folder() -> Path:
    """Return the folder that relative paths in arguments are resolved against."""
    # On Windows, the working directory may be an 8.3 short name, or go through a link.
    return named_folder() or Path.cwd().resolve()


def project(folder: Path | None = None) -> Project:
    """Open the project for a command that works on one repository, by default the current one."""
    from learnsite.source.config.project import open_project

    opened = open_project(folder or project_folder())
    if opened.options.repositories:
        hint = "For one of its repositories, give that one's folder with -C."
        say(f"In a hub, this command works on the hub's own notes only. {hint}", err=True)
    return opened


def hub(at: str | None = None) -> Hub:
    """Open the hub or the one repository that a command works in, as of a commit or a day."""
    from learnsite.source.config.hub import Hub

    opened = Hub.at(project_folder())
    if at is None:
        return opened
    if opened.listed:
        raise click.UsageError("Each repository has its own history, so --at needs one, with -C.")
    return Hub.of(opened.project.at(at))


def hint_at_hub(opened: Hub) -> None:
    """After finding nothing, say so if there are repositories in subfolders that were not read."""
    if not opened.listed and (inside := repositories_in(opened.own.folder)):
        cause = f"The repositories in subfolders, such as '{inside[0]}', are not read."
        say(f"{cause} To read them, list them in the option `repositories`.", err=True)


def umbrella_project() -> Project:
    """Open the rota umbrella that the project belongs to, or else the project itself."""
    return project(umbrella_of(project_folder()))


def check_output_folder(folder: Path, opened: Project, *, own: bool) -> None:
    """Raise an error if the output folder has files that the output would destroy.

    `own` is true if the same command wrote the folder before, so that its files may be replaced. A
    folder that contains the repository is always refused.
    """
    is_foreign = not own and any(path.name not in _HARMLESS_NAMES for path in folder.glob("*"))
    if is_foreign or opened.options.root.is_relative_to(folder):
        raise LearnsiteError(
            f"'{folder}' holds files that this command did not build. Choose an empty folder."
        )


def printable(text: str) -> str:
    """Return the text with control characters replaced, so a note cannot control the terminal."""
    return re.sub(_UNPRINTABLE, "\ufffd", text)


def say(text: str, *, err: bool = False) -> None:
    """Print a line with control characters replaced. Use it for any text from a source."""
    click.echo(printable(text), err=err)


def print_json(report: dict[str, Any]) -> None:
    """Print a report as one JSON object, with the version of its format."""
    click.echo(json.dumps({"version": 1} | report, indent=2))


def print_problems(problems: Iterable[Problem], *, err: bool = False, repository: str = "") -> None:
    """Print each problem after its severity, which a terminal shows in colour.

    The problems of a hub's member get its name before their paths.
    """
    start = f"{repository}/" if repository else ""
    for problem in problems:
        severity = click.style(problem.severity, fg=_COLOURS[problem.severity])
        click.echo(f"{severity}: {start}{printable(str(problem))}", err=err)


def report_plan(
    plan: Plan,
    *,
    written: bool,
    as_json: bool,
    lines: Iterable[str] = (),
    fields: dict[str, Any] | None = None,
) -> None:
    """Print the report of a writing command, and exit with `FAILED` if a file was refused.

    A command adds its own `lines` to the text report, and its own `fields` to the JSON report.
    """
    if as_json:
        print_json(plan_json(plan, written=written) | (fields or {}))
    else:
        print_plan(plan, lines, written=written)
    if plan.refused:
        sys.exit(FAILED)


def plan_json(plan: Plan, *, written: bool) -> dict[str, Any]:
    """Return the fields that the JSON report of every writing command has."""
    changes = [
        {"path": change.path, "blocks": list(change.blocks), "diff": change.diff()}
        for change in plan.changes
    ]
    problems = [asdict(problem) for problem in plan.problems]
    return {"written": written, "changes": changes, "problems": problems}


def print_plan(plan: Plan, lines: Iterable[str], *, written: bool) -> None:
    """Print a plan's changed files, then the command's own lines, then the plan's problems."""
    for change in plan.changes:
        say(f"{_verb(change, written=written)} {change.path} ({', '.join(change.blocks)})")
    for line in lines:
        say(line)
    print_problems(plan.problems, err=True)
    if not plan.changes and not plan.refused:
        say("Nothing to change.")


def _verb(change: Change, *, written: bool) -> str:
    if change.before is None:
        return "Created" if written else "Would create"
    return "Updated" if written else "Would update"


def load_catalog(opened: Project) -> Catalog:
    """Load every note, published or not, from the work tree or the `--at` commit."""
    from learnsite.catalog.load import load
    from learnsite.source.revision import source_for
    from learnsite.source.worktree import WorkTree

    return load(source_for(opened.options, WorkTree(opened.options.root)), opened.options)


def announce_commit(commit: ResolvedCommit | None, *, as_json: bool) -> dict[str, Any]:
    """Print which commit a report describes, unless `as_json`, and return it as JSON fields.

    For the work tree, `commit` is None: nothing is printed, and there are no fields.
    """
    if commit is None:
        return {}
    if not as_json:
        click.secho(f"As of commit {commit}.", fg="yellow")
    return commit.json_fields
