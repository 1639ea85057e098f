from __future__ import annotations

import json
import sys
from contextlib import suppress

import click

from learnsite.cli.shared import dry_run_option, finish, json_option, project


@click.group()
def command() -> None:
    """Recall knowledge before Claude Code edits a file."""


@command.command()
@click.pass_context
def run(context: click.Context) -> None:
    """Answer one hook event from standard input."""
    with suppress(
        Exception
    ):  # whatever goes wrong, the edit must go on: exit status 2 would block it
        from learnsite.recall.hook import answer

        if output := answer(
            json.loads(sys.stdin.buffer.read()), context.find_root().params["folder"]
        ):
            click.echo(json.dumps(output))


@command.command()
@dry_run_option
@json_option
def install(dry_run: bool, as_json: bool) -> None:
    """Add the hooks to .claude/settings.json."""
    _change(True, dry_run, as_json)


@command.command()
@dry_run_option
@json_option
def uninstall(dry_run: bool, as_json: bool) -> None:
    """Remove them again."""
    _change(False, dry_run, as_json)


def _change(install: bool, dry_run: bool, as_json: bool) -> None:
    from learnsite.setup.hook_settings import change

    finish(
        change(project(), install=install, write=not dry_run), written=not dry_run, as_json=as_json
    )
