from __future__ import annotations

import click

from learnsite.cli.shared import json_option, print_json, project_folder, say
from learnsite.model.kinds import KINDS


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(list(KINDS)),
    help="Only this kind.",
)
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1, 10**6))
@json_option
def command(words: tuple[str, ...], kinds: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Search all systems, current truth first."""
    from learnsite.recall.index import Index

    hits = Index(project_folder()).search(" ".join(words), kinds, limit)
    if as_json:
        print_json({"results": hits})
        return
    for hit in hits:
        about = ", ".join(
            filter(None, (hit["kind"], hit["status"], "history" * (hit["layer"] == "history")))
        )
        say(f"{hit['path']}:{hit['line']}: {hit['title']} ({about})\n    {hit['excerpt']}")
    if not hits:
        say("No results.")
