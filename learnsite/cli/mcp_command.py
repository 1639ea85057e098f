"""`learnsite mcp`: serve the repository's knowledge to an agent."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import project_folder
from learnsite.errors import LearnsiteError
from learnsite.recall import mcp_sdk


@click.command(cls=Command)
@click.option(
    "--write", is_flag=True, help="Also offer `add_note`, `confirm_note` and `retire_note`."
)
@example("Start it as an agent does:", "mcp")
def command(write: bool) -> None:
    """Run an MCP server, for agents to search the notes.

    It offers the tools `search`, `read`, `recall` and `changes` over standard input and output.
    Without `--write`, it changes no file. Register it with `learnsite init --agent`, and the agent
    starts it. It needs learnsite's `mcp` extra.
    """
    if not mcp_sdk.is_installed():
        raise LearnsiteError(mcp_sdk.HOW_TO_INSTALL)
    from learnsite.recall.mcp_server import serve

    serve(project_folder(), write=write)
