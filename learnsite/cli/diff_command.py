"""`learnsite diff`: print how a branch changes the notes."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import json_option, print_json, project, say


@click.command(cls=Command)
@click.argument("base", required=False)
@click.option(
    "--markdown", is_flag=True, help="Print Markdown, for a comment or a CI job's summary."
)
@json_option
@example("See what this branch does to the notes:", "diff main")
@example("Write the same for a pull request:", "diff main --markdown")
def command(base: str | None, markdown: bool, as_json: bool) -> None:
    """Show which notes a branch changes, or makes false.

    Compares your files, including uncommitted changes, with the commit where your branch left BASE:
    a branch, tag or commit, by default the main branch. First come the sentences that the branch
    makes false, and last the notes whose code it changed most. Exits 0 whatever it finds.
    """
    from learnsite.catalog.diff import difference, difference_report

    if markdown and as_json:
        raise click.UsageError("Give --markdown or --json, not both.")
    found = difference.since(project().options, base)
    if as_json:
        print_json(difference_report.as_json(found))
    else:
        say(difference_report.as_markdown(found) if markdown else difference_report.as_text(found))
