"""`learnsite export`: write a docs tree that builds without the plugin."""

from __future__ import annotations

import shutil
from pathlib import Path

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import dry_run_option, output_option, project, refuse_foreign, say

_MARKER = ".learnsite-export"  # by which the next export knows the folder for its own


@click.command(cls=Command)
@output_option
@dry_run_option
@example("Export into a new folder:", "export -d export")
def command(folder: Path, dry_run: bool) -> None:
    """Write the site as a project that builds without learnsite.

    The folder gets a `mkdocs.yml` and a `docs/`, for Zensical or plain MkDocs to build. Exporting
    again replaces all of that `docs/`, edits included.
    """
    from learnsite.edits.writes import write_tree
    from learnsite.engine import leftovers, runner

    opened = project()
    refuse_foreign(folder, opened, own=(folder / _MARKER).is_file())
    exported, lost = runner.export(opened)
    files = {_MARKER: b'{"version": 1}\n'} | exported
    earlier = leftovers.candidates(folder / "docs")
    if not dry_run:
        shutil.rmtree(folder / "docs", ignore_errors=True)
        write_tree(folder, files.items())
    for line in leftovers.notice(earlier, folder):
        say(line)
    for thing in lost:
        say(f"Not carried over: {thing}")
    verb = "Would write" if dry_run else "Wrote"
    say(f"{verb} {len(files):,} files, for Zensical or MkDocs to build.")
