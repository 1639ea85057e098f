"""`learnsite recall`: print what is known about one file."""

from __future__ import annotations

from pathlib import Path

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import json_option, print_json, project_folder, say, working_folder
from learnsite.source.config.repository_root import umbrella_of


@click.command(cls=Command)
@click.argument("path", type=click.Path(path_type=Path))
@json_option
@example("Read up before changing a file:", "recall src/tidewater/payments.py")
def command(path: Path, as_json: bool) -> None:
    """Print what the notes say about one file of code.

    Lists the rules, lessons and decisions that apply to PATH, then the sentences that cite it.
    """
    from learnsite.recall import format_results
    from learnsite.recall.index import Index

    hits = Index(umbrella_of(project_folder())).recall(working_folder() / path)
    if as_json:
        print_json({"results": hits})
    else:
        say("\n\n".join(map(format_results.recalled, hits)) or format_results.NOTHING_KNOWN)
