"""`learnsite init`: set a repository up."""

from __future__ import annotations

import os
from pathlib import Path

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import dry_run_option, hub, json_option, report_plan
from learnsite.model.hosts import HOSTS

_AGENTS = [host.name for host in HOSTS if host.mcp]


@click.command(cls=Command)
@click.option(
    "--pages", is_flag=True, help="Also add a workflow that publishes the site to GitHub Pages."
)
@click.option(
    "--pull-request",
    is_flag=True,
    help="Add a GitHub workflow that reports on each pull request, and write no `mkdocs.yml`.",
)
@click.option(
    "--source",
    metavar="SPEC",
    help="Where workflows install learnsite from, such as a `git+https` URL. "
    "By default, where your copy came from.",
)
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(_AGENTS, case_sensitive=False),
    metavar="AGENT",
    help=f"Give {', '.join(_AGENTS[:-1])} or {_AGENTS[-1]} the skill and the MCP server, "
    "and write no `mkdocs.yml`; can be repeated.",
)
@click.option(
    "--hub",
    "hub_folder",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="With --agent, let the server search all the repositories of this hub.",
)
@click.option(
    "--skill", is_flag=True, help="Give Claude Code only the skill, and write no `mkdocs.yml`."
)
@dry_run_option
@json_option
@example("Write a mkdocs.yml, to choose what the site shows:", "init")
@example("Publish on GitHub Pages. The site is public, so review a build first:", "init --pages")
@example("Let Claude Code search the notes:", "init --agent claude")
@example("Preview adding the pull request workflow:", "init --pull-request --dry-run")
def command(
    pages: bool,
    pull_request: bool,
    source: str | None,
    agents: tuple[str, ...],
    hub_folder: Path | None,
    skill: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Set up a site, GitHub Pages, pull request reports or an agent.

    With no option it writes a `mkdocs.yml`, a folder for pages of your own, and lines for
    `.gitignore`. Nothing of yours is overwritten.

    An agent gets an MCP server for reading the notes, and a skill that teaches it to search and
    add to them.
    """
    from learnsite.setup.init import Setup, run

    if source is not None and not (pages or pull_request):
        raise click.UsageError("--source needs --pages or --pull-request.")
    if hub_folder and not agents:
        raise click.UsageError("--hub needs --agent.")
    opened = hub().project
    setup = Setup(
        opened,
        pages=pages,
        pull_request=pull_request,
        source=source,
        skill=skill,
        agents=agents,
        hub=_way_to(hub_folder, opened.folder) if hub_folder else None,
    )
    plan = run(setup, write=not dry_run)
    report_plan(
        plan,
        written=not dry_run,
        as_json=as_json,
        lines=setup.advice,
        fields={"advice": setup.advice},
    )


def _way_to(hub_folder: Path, repository: Path) -> str:
    """Return a hub's path as `mcp --hub` takes it, so that it holds on a teammate's machine."""
    from learnsite.source.config.hub import Hub
    from learnsite.source.git.command import Git

    if not Hub.at(hub_folder).listed:
        raise click.UsageError(
            f"'{hub_folder}' is no hub: it has no subfolders that are repositories, "
            "and no mkdocs.yml that lists `repositories`."
        )
    start = Git(repository).main_checkout or repository
    if hub_folder.anchor != start.anchor:  # on Windows, no way leads to another drive
        return hub_folder.as_posix()
    return Path(os.path.relpath(hub_folder, start)).as_posix()
