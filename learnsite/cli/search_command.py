"""`learnsite search`: search the entries."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from learnsite.cli.shared import json_option, print_json, project_folder, say
from learnsite.model.kinds import KINDS

if TYPE_CHECKING:
    from learnsite.recall.index import Hit

_MAX_LIMIT = 1_000_000


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(list(KINDS)),
    help="Only this kind.",
)
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1, _MAX_LIMIT))
@json_option
def command(words: tuple[str, ...], kinds: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Search all systems, current truth first."""
    from learnsite.recall.index import Index

    hits = Index(project_folder()).search(" ".join(words), kinds, limit)
    if as_json:
        print_json({"results": hits})
        return
    for hit in hits:
        say(_describe(hit))
    if not hits:
        say("No results.")


def _describe(hit: Hit) -> str:
    about = [hit["kind"]]
    if hit["status"]:
        about.append(hit["status"])
    if hit["layer"] == "history":
        about.append("history")
    place = f"{hit['path']}:{hit['line']}"
    return f"{place}: {hit['title']} ({', '.join(about)})\n    {hit['excerpt']}"
