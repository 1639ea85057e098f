"""`learnsite recall`: print what is known about one file."""

from __future__ import annotations

from pathlib import Path

import click

from learnsite.cli.shared import json_option, print_json, project_folder, say, working_folder
from learnsite.source.places import umbrella_of


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@json_option
def command(path: Path, as_json: bool) -> None:
    """Print the knowledge, decisions and rules scoped to a file, and the notes that cite it."""
    from learnsite.recall.hook import describe
    from learnsite.recall.index import Index

    hits = Index(umbrella_of(project_folder())).recall(working_folder() / path)
    if as_json:
        print_json({"results": hits})
    else:
        say("\n\n".join(map(describe, hits)) or "Nothing is known about that file.")
