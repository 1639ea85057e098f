"""`learnsite hook`: answer Claude Code's hooks, and install or remove them."""

from __future__ import annotations

import json
import sys
from contextlib import suppress

import click

from learnsite.cli.help import Group, example
from learnsite.cli.shared import (
    dry_run_option,
    json_option,
    named_folder,
    project,
    report_plan,
    say,
)
from learnsite.errors import describe


@click.group(cls=Group)
def command() -> None:
    """Tell Claude Code what is known about each file that it edits.

    On each edit, a hook gives the agent the output of `learnsite recall` for that file. At session
    start, another reports how many items need recording or review.
    """


@command.command()
@dry_run_option
@json_option
@example("Switch the hooks on:", "hook install")
def install(dry_run: bool, as_json: bool) -> None:
    """Add the hooks to this repository's Claude Code settings.

    They go into `.claude/settings.json`. No other setting changes.
    """
    _update_settings(install=True, dry_run=dry_run, as_json=as_json)


@command.command()
@dry_run_option
@json_option
@example("Switch the hooks off:", "hook uninstall")
def uninstall(dry_run: bool, as_json: bool) -> None:
    """Remove the hooks from Claude Code's settings.

    No other setting in `.claude/settings.json` changes.
    """
    _update_settings(install=False, dry_run=dry_run, as_json=as_json)


@command.command()
@example("See the answer to a saved event:", "hook run < event.json")
def run() -> None:
    """Handle one hook event. Claude Code calls this for you.

    It reads the event as JSON from standard input. It always exits 0, so it cannot block an edit.
    """
    try:
        _answer_event()
    except Exception as error:
        # Whatever went wrong, the edit must go on, and exit status 2 would block it.
        with suppress(OSError):  # standard error may be closed too
            say(f"learnsite hook run failed: {type(error).__name__}: {describe(error)}", err=True)


def _answer_event() -> None:
    from learnsite.recall.hook import answer

    event = json.loads(sys.stdin.buffer.read())
    if output := answer(event, named_folder()):
        click.echo(json.dumps(output))


def _update_settings(*, install: bool, dry_run: bool, as_json: bool) -> None:
    from learnsite.setup.hook_settings import change

    plan = change(project(), install=install, write=not dry_run)
    report_plan(plan, written=not dry_run, as_json=as_json)
