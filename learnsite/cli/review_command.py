from __future__ import annotations

import click

from learnsite.cli.shared import dry_run_option, finish, json_option, project


@click.group()
def command() -> None:
    """Settle what waits for a person."""


@command.command()
@click.argument("ticket", metavar="ID")
@click.option("--to", "targets", required=True, multiple=True, metavar="PATH", help="Where the lesson now lives.")
@dry_run_option
@json_option
def promote(ticket: str, targets: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Mark a learning as promoted. For PROMOTED.md, also add the lesson there."""
    from learnsite.workflows.learnings import settle

    finish(settle(project().options, ticket, targets, write=not dry_run), written=not dry_run, as_json=as_json)


@command.command()
@click.argument("ticket", metavar="ID")
@dry_run_option
@json_option
def dismiss(ticket: str, dry_run: bool, as_json: bool) -> None:
    """Mark a learning as not worth keeping."""
    from learnsite.workflows.learnings import settle

    finish(settle(project().options, ticket, (), write=not dry_run), written=not dry_run, as_json=as_json)
