"""`learnsite export`: write a docs tree that builds without the plugin."""

from __future__ import annotations

from pathlib import Path

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import check_output_folder, dry_run_option, output_option, project, say


@click.command(cls=Command)
@output_option
@dry_run_option
@example("Export into a new folder:", "export -d export")
def command(folder: Path, dry_run: bool) -> None:
    """Write the site as a project that builds without learnsite.

    The folder gets a `mkdocs.yml` and a `docs/`, for Zensical or plain MkDocs to build. Exporting
    again replaces both. If you have edited or added files, it stops and lists them.
    """
    from learnsite.engine import runner
    from learnsite.engine.export import export_folder

    opened = project()
    check_output_folder(folder, opened, own=(folder / export_folder.MARKER).is_file())
    files, lost = runner.export(opened)
    for line in export_folder.write(folder, files, dry_run=dry_run):
        say(line)
    for thing in lost:
        say(f"Not carried over: {thing}")
    verb = "Would write" if dry_run else "Wrote"
    say(f"{verb} {len(files):,} files, for Zensical or MkDocs to build.")
