"""`learnsite build`: write the site into a folder."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from learnsite.cli import FOUND
from learnsite.cli.help import Command, example
from learnsite.cli.shared import at_option, check_output_folder, output_option, project


@click.command(cls=Command)
@output_option
@click.option("--strict", is_flag=True, help="Exit 1 on a warning or an error.")
@at_option
@example("Build into a new folder:", "build -d site")
@example("Fail in CI on a dead link, or any other warning:", "build -d site --strict")
def command(folder: Path, strict: bool, at: str | None) -> None:
    """Build the site into a folder, for any web server.

    Like `learnsite serve`, it needs no `mkdocs.yml`. It omits private notes, drafts and, by
    default, git-ignored notes.
    """
    from learnsite.engine import runner
    from learnsite.site.page import SCRIPT

    opened = project().at(at)
    # An export's docs folder also contains the script, but its pages are still Markdown.
    is_earlier_build = (folder / SCRIPT).is_file() and not (folder / "index.md").exists()
    was_interrupted = (folder / runner.UNFINISHED).is_file()
    check_output_folder(folder, opened, own=is_earlier_build or was_interrupted)
    if not runner.build(opened, folder, strict=strict):
        sys.exit(FOUND)
