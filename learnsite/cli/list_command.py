"""`learnsite list`: print the entries."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import (
    announce_commit,
    at_option,
    json_option,
    kind_option,
    load_catalog,
    print_json,
    print_problems,
    project,
    say,
)

_MAX_TITLE = 70  # characters


@click.command(cls=Command)
@kind_option
@at_option
@json_option
@example("List the decisions:", "list --kind decision")
@example("Print JSON for the previous commit:", "list --at HEAD~1 --json")
def command(kinds: tuple[str, ...], at: str | None, as_json: bool) -> None:
    """List every note, whether or not it is published.

    Prints each entry's kind, status, date, title, file and line. An entry is a whole note, or one
    item in a note, such as a lesson or a term.
    """
    from learnsite.catalog.public_records import entries_json
    from learnsite.text.strings import shorten

    opened = project().at(at)
    commit_fields = announce_commit(opened.options.at, as_json=as_json)
    catalog = load_catalog(opened)
    entries = [entry for entry in catalog.entries if not kinds or entry.kind in kinds]
    errors = [problem for problem in catalog.problems if problem.severity == "error"]
    print_problems(errors, err=True)
    if as_json:
        print_json(entries_json(catalog, entries) | commit_fields)
        return
    for entry in entries:
        columns = f"{entry.kind:14} {entry.status or '-':12} {entry.date or '-':10}"
        title = shorten(entry.title, _MAX_TITLE)
        say(f"{columns}  {title}  ({entry.source}:{entry.line})")
    if not entries:
        say("No entries.", err=True)
