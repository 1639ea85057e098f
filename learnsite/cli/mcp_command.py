"""`learnsite mcp`: serve the repository's knowledge to an agent."""

from __future__ import annotations

from pathlib import Path

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import project_folder
from learnsite.errors import LearnsiteError
from learnsite.recall import mcp_sdk
from learnsite.source.config.repository_root import hub_folders
from learnsite.source.git.command import Git


@click.command(cls=Command)
@click.option(
    "--write", is_flag=True, help="Also offer `add_note`, `confirm_note` and `retire_note`."
)
@click.option(
    "--hub",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Also search the repositories of this hub. The path starts at this repository's top.",
)
@example("Start it as an agent does:", "mcp")
def command(write: bool, hub: Path | None) -> None:
    """Run an MCP server, for agents to search the notes.

    It offers the tools `search`, `read`, `recall` and `changes` over standard input and output.
    Without `--write`, it changes no file. Register it with `learnsite init --agent`, and the agent
    starts it. It needs learnsite's `mcp` extra.
    """
    if not mcp_sdk.is_installed():
        raise LearnsiteError(mcp_sdk.HOW_TO_INSTALL)
    from learnsite.recall.mcp_server import serve

    folder = project_folder()
    if write and hub_folders(folder):
        raise click.UsageError(
            "A hub writes into none of its repositories. "
            "Start the server in the one to write to, with --write and --hub."
        )
    # A linked worktree may lie anywhere, so the path starts at the main checkout.
    start = Git(folder).main_checkout or folder
    serve(folder, (start / hub.expanduser()).resolve() if hub else folder, write=write)
