"""`learnsite hook`: answer an agent's hooks, and install or remove them."""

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
from learnsite.model.hosts import CLAUDE, HOSTS

_HOSTS = {host.name: host for host in HOSTS if host.hooks}

agent_option = click.option(
    "--agent",
    type=click.Choice(list(_HOSTS), case_sensitive=False),
    default=CLAUDE.name,
    metavar="AGENT",
    help=f"One of {', '.join(_HOSTS)}. By default, {CLAUDE.name}.",
)


@click.group(cls=Group)
def command() -> None:
    """Tell an agent what is known about each file that it reads.

    When the agent reads or edits a file, a hook gives it what `learnsite recall` has for that file.
    When a command fails, it gives the note that quotes the error. At the start of a session, it
    reports how many items need recording or review.
    """


@command.command()
@agent_option
@dry_run_option
@json_option
@example("Switch the hooks on for Claude Code:", "hook install")
@example("And for Codex:", "hook install --agent codex")
def install(agent: str, dry_run: bool, as_json: bool) -> None:
    """Add the hooks to an agent's settings in this repository.

    They go into `.claude/settings.json`, `.codex/hooks.json` or `.cursor/hooks.json`. No other
    setting changes.
    """
    _update_settings(agent, install=True, dry_run=dry_run, as_json=as_json)


@command.command()
@agent_option
@dry_run_option
@json_option
@example("Switch the hooks off:", "hook uninstall")
def uninstall(agent: str, dry_run: bool, as_json: bool) -> None:
    """Remove the hooks from an agent's settings.

    No other setting changes.
    """
    _update_settings(agent, install=False, dry_run=dry_run, as_json=as_json)


@command.command()
@agent_option
@example("See the answer to a saved event:", "hook run < event.json")
def run(agent: str) -> None:
    """Handle one hook event. The agent calls this for you.

    It reads the event as JSON from standard input. It always exits 0, so it cannot block an edit.
    """
    try:
        _answer_event(agent)
    except Exception as error:
        # Whatever went wrong, the edit must go on, and exit status 2 would block it.
        with suppress(OSError):  # standard error may be closed too
            say(f"learnsite hook run failed: {type(error).__name__}: {describe(error)}", err=True)


def _answer_event(agent: str) -> None:
    from learnsite.recall.hooks.answer import answer

    output = answer(json.loads(sys.stdin.buffer.read()), named_folder(), agent)
    if output is not None:
        click.echo(json.dumps(output))


def _update_settings(agent: str, *, install: bool, dry_run: bool, as_json: bool) -> None:
    from learnsite.setup.hook_settings import change

    host = _HOSTS[agent]
    plan = change(project(), host, install=install, write=not dry_run)
    advice = [host.hooks.advice] if install and host.hooks and host.hooks.advice else []
    report_plan(plan, written=not dry_run, as_json=as_json, lines=advice)
