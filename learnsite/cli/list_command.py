"""`learnsite list`: print the entries."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import (
    announce_commit,
    at_option,
    hint_at_hub,
    hub,
    json_option,
    kind_option,
    load_catalog,
    print_json,
    print_problems,
    repository_option,
    say,
)
from learnsite.text.paths import join
from learnsite.text.strings import count, shorten

if TYPE_CHECKING:
    from learnsite.source.config.hub import Hub
    from learnsite.source.config.members import Member

_MAX_TITLE = 70  # characters

_Row = dict[str, Any]  # an entry or a skipped file, as JSON has it


@click.command(cls=Command)
@kind_option
@repository_option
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
def command(
    kinds: tuple[str, ...],
    repositories: tuple[str, ...],
    lists_skipped: bool,
    at: str | None,
    as_json: bool,
) -> None:
    """List every note, whether or not it is published.

    Prints each entry's kind, status, date, title, file and line. An entry is a whole note, or one
    item in a note, such as a lesson or a term.
    """
    from learnsite.catalog.public_records import VERSION

    if lists_skipped and kinds:
        raise click.UsageError("A skipped file has no kind, so --skipped takes no --kind.")
    opened = hub(at)
    commit_fields = announce_commit(opened.options.at, as_json=as_json)
    work = partial(_skipped, opened) if lists_skipped else partial(_entries, opened, kinds)
    rows = [row for _, some in opened.each(work, repositories) for row in some]
    print_problems(opened.problems, err=True)
    if as_json:
        name = "skipped" if lists_skipped else "entries"
        print_json({"version": VERSION, name: rows} | commit_fields)
    elif rows:
        say("\n".join(map(_skipped_line if lists_skipped else _entry_line, rows)))
    else:
        say("No Markdown file is skipped." if lists_skipped else "No entries.", err=True)
        hint_at_hub(opened)


def _entries(opened: Hub, kinds: tuple[str, ...], member: Member) -> list[_Row]:
    """Return one repository's entries, and print why any of its files could not be read."""
    from learnsite.catalog.public_records import record

    catalog = load_catalog(opened.open(member))
    errors = [problem for problem in catalog.problems if problem.severity == "error"]
    print_problems(errors, err=True, repository=member.name)
    entries = (entry for entry in catalog.entries if not kinds or entry.kind in kinds)
    return [vars(record(catalog, entry, member.name)) for entry in entries]


def _skipped(opened: Hub, member: Member) -> list[_Row]:
    from learnsite.catalog import skipped

    project = opened.open(member)
    files = skipped.find(load_catalog(project), project.options)
    named = {"repository": member.name} if member.name else {}
    return [file._asdict() | named for file in files]


def _entry_line(entry: _Row) -> str:
    columns = f"{entry['kind']:14} {entry['status'] or '-':12} {entry['date'] or '-':10}"
    title = shorten(entry["title"], _MAX_TITLE)
    source = join(entry["repository"] or "", entry["source"])
    stale = f"  stale: {count(len(entry['stale']), 'failed claim')}" if entry["stale"] else ""
    return f"{columns}  {title}  ({source}:{entry['line']}){stale}"


def _skipped_line(file: _Row) -> str:
    return f"{join(file.get('repository', ''), file['path'])}: {file['reason']}"
