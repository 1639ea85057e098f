"""`learnsite recall`: print what is known about one file."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import hub, json_option, print_json, say, working_folder


@click.command(cls=Command)
@click.argument("path", type=click.Path())
@json_option
@example("Read up before changing a file:", "recall src/tidewater/payments.py")
def command(path: str, as_json: bool) -> None:
    """Print what the notes say about one file of code.

    PATH may be any tail of the file's path that no other file has, down to its bare name. The most
    specific notes come first: a short one whole, and of a long one the passages that matter. Past
    about 4,000 characters, the rest come by title.
    """
    from learnsite.recall import format_results, indexes

    hits = indexes.recall(hub(), path, working_folder()) or []
    if as_json:
        print_json({"results": hits})
    else:
        say(format_results.recalled(hits).text or format_results.NOTHING_KNOWN)
