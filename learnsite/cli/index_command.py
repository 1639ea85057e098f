"""`learnsite index`: bring the search index up to date, with its vectors."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import hub, json_option, print_json, print_problems, say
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
    from learnsite.recall import indexes, meaning

    opened = hub()
    each = indexes.open_each(opened).values()
    print_problems(opened.problems, err=True)
    notes = sum(index.size for index in each)
    has_meaning = meaning.is_installed()
    embedded = sum(index.fill_vectors() for index in each) if has_meaning else 0
    indexed = f"Indexed {count(notes, 'note')} by words"
    if as_json:
        model = next((index.model_name for index in each if has_meaning), None)
        print_json({"notes": notes, "embedded": embedded, "model": model})
    elif has_meaning:
        say(f"{indexed} and meaning, with new vectors for {count(embedded, 'note')}.")
    else:
        say(f"{indexed}. {meaning.HOW_TO_INSTALL}")
