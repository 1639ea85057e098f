"""`learnsite index`: bring the search index up to date, with its vectors."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import json_option, print_json, project_folder, say
from learnsite.text.strings import count


@click.command(cls=Command)
@json_option
@example("Make search understand other words than a note's own:", "index")
def command(as_json: bool) -> None:
    """Prepare the notes for search by meaning.

    It needs the `meaning` extra. The first run downloads a model of 23 MB, and takes about a minute
    for 1,000 notes. No text leaves the machine, and no file of the repository changes. Afterwards,
    `search` keeps up with a few edits by itself. Without the extra, only the words are indexed.
    """
    from learnsite.recall import meaning
    from learnsite.recall.index import Index

    index = Index(project_folder())
    has_meaning = meaning.is_installed()
    embedded = index.fill_vectors() if has_meaning else 0
    indexed = f"Indexed {count(index.size, 'note')} by words"
    if as_json:
        model = index.model_name if has_meaning else None
        print_json({"notes": index.size, "embedded": embedded, "model": model})
    elif has_meaning:
        say(f"{indexed} and meaning, with new vectors for {count(embedded, 'note')}.")
    else:
        say(f"{indexed}. {meaning.HOW_TO_INSTALL}")
