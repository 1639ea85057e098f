"""`learnsite list`: print the entries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from learnsite.model.catalog import Catalog
    from learnsite.source.config.options import Options

_MAX_TITLE = 70  # characters


@click.command(cls=Command)
@kind_option
@click.option(
    "--skipped",
    "lists_skipped",
    is_flag=True,
    help="List the Markdown files that are no entry instead, each with the reason.",
)
@at_option
@json_option
@example("List the decisions:", "list --kind decision")
@example("Find out why a file is missing:", "list --skipped")
@example("Print JSON for the previous commit:", "list --at HEAD~1 --json")
def command(kinds: tuple[str, ...], lists_skipped: bool, at: str | None, as_json: bool) -> None:
    """List every note, whether or not it is published.

    Prints each entry's kind, status, date, title, file and line. An entry is a whole note, or one
    item in a note, such as a lesson or a term.
    """
    from learnsite.catalog.public_records import entries_json
    from learnsite.text.strings import count, shorten

    if lists_skipped and kinds:
        raise click.UsageError("A skipped file has no kind, so --skipped takes no --kind.")
    opened = project().at(at)
    commit_fields = announce_commit(opened.options.at, as_json=as_json)
    catalog = load_catalog(opened)
    if lists_skipped:
        _print_skipped(catalog, opened.options, commit_fields if as_json else None)
        return
    entries = [entry for entry in catalog.entries if not kinds or entry.kind in kinds]
    errors = [problem for problem in catalog.problems if problem.severity == "error"]
    print_problems(errors, err=True)
    if as_json:
        print_json(entries_json(catalog, entries) | commit_fields)
        return
    for entry in entries:
        columns = f"{entry.kind:14} {entry.status or '-':12} {entry.date or '-':10}"
        title = shorten(entry.title, _MAX_TITLE)
        failed = len(catalog.stale(entry))
        stale = f"  stale: {count(failed, 'failed claim')}" if failed else ""
        say(f"{columns}  {title}  ({entry.source}:{entry.line}){stale}")
    if not entries:
        say("No entries.", err=True)


def _print_skipped(catalog: Catalog, options: Options, json_fields: dict[str, Any] | None) -> None:
    """Print the skipped files as text, or as JSON with these further fields."""
    from learnsite.catalog import skipped
    from learnsite.catalog.public_records import VERSION

    files = skipped.find(catalog, options)
    if json_fields is not None:
        print_json(
            {"version": VERSION, "skipped": [file._asdict() for file in files]} | json_fields
        )
        return
    for file in files:
        say(f"{file.path}: {file.reason}")
    if not files:
        say("No Markdown file is skipped.", err=True)
