"""`learnsite note`: add a lesson, confirm it, or retire it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TextIO

import click

from learnsite.cli.help import Group, example
from learnsite.cli.shared import (
    body_file_option,
    body_from,
    dry_run_option,
    json_option,
    path_option,
    project_folder,
    report_plan,
    umbrella_project,
    working_folder,
)

if TYPE_CHECKING:
    from learnsite.authoring.outcome import Outcome

id_argument = click.argument("name", metavar="ID")


@click.group(cls=Group)
def command() -> None:
    """Write a lesson down, confirm that it still holds, or retire it.

    These work in any repository, in the files that it already keeps.
    """


@command.command()
@click.option("--title", required=True, help="The lesson in one line.")
@click.option("--body", help="What to do, and why, in Markdown. Quote any error as it was printed.")
@body_file_option
@path_option
@click.option("--topic", help="Its heading or subfolder. By default, that of the nearest lesson.")
@click.option("--to", metavar="PATH", help="The file of lessons or the folder to put it in.")
@click.option("--force", is_flag=True, help="Add it even if a note says nearly the same.")
@dry_run_option
@json_option
@example(
    "Record a lesson about one folder:",
    'note add --title "Stream uploads" --path "src/**"',
    '--body "The proxy buffers a whole body, and times out."',
)
def add(
    body: str | None, body_file: TextIO | None, dry_run: bool, as_json: bool, **fields: Any
) -> None:
    """File a lesson where this repository keeps them.

    That is a file of lessons, a folder of solutions, a wiki, or one of the five systems. With none
    of those, it starts `docs/solutions/`. Credentials are masked, and the indexes are synced. If a
    current note says nearly the same, that note is shown, and nothing is added.
    """
    from learnsite.authoring.add import Request, add
    from learnsite.recall.meaning import twins

    body = body_from(body, body_file)
    nearness = twins.nearness(project_folder(), fields["title"], body)
    request = Request(body=body, nearness=nearness, **fields)
    outcome = add(umbrella_project().options, working_folder(), request, write=not dry_run)
    report(outcome, dry_run=dry_run, as_json=as_json)


@command.command()
@id_argument
@dry_run_option
@json_option
@example("Say that a lesson still holds:", "note confirm wiki:refunds")
def confirm(name: str, dry_run: bool, as_json: bool) -> None:
    """Say that a note or a lesson was checked today, and still holds.

    ID is its id, its `path` or `path:line`, or its title. This clears its drift until its code
    changes again. A claim that fails has to be corrected.
    """
    from learnsite.authoring.verdicts import confirm

    outcome = confirm(umbrella_project().options, working_folder(), name, write=not dry_run)
    report(outcome, dry_run=dry_run, as_json=as_json)


@command.command()
@id_argument
@click.option("--reason", required=True, help="Why it no longer holds.")
@click.option("--by", metavar="ID", help="The note that replaces it.")
@dry_run_option
@json_option
@example("Retire a lesson:", 'note retire wiki:refunds --reason "No refunds"')
def retire(name: str, reason: str, by: str | None, dry_run: bool, as_json: bool) -> None:
    """Make a note or a lesson history.

    ID is its id, its `path` or `path:line`, or its title. Nothing is deleted: a line in the file
    says that it is retired, and why.
    """
    from learnsite.authoring.verdicts import retire

    options = umbrella_project().options
    outcome = retire(options, working_folder(), name, reason, by, write=not dry_run)
    report(outcome, dry_run=dry_run, as_json=as_json)


def report(outcome: Outcome, *, dry_run: bool, as_json: bool) -> None:
    entry = outcome.entry
    fields = {"id": entry.id, "source": entry.source, "line": entry.line, "twin": outcome.is_twin}
    report_plan(
        outcome.plan,
        written=not dry_run,
        as_json=as_json,
        lines=outcome.lines,
        fields=fields | {"advice": outcome.lines[1:]},
    )
