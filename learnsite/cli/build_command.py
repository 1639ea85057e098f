from __future__ import annotations

import sys
from pathlib import Path

import click

from learnsite.cli import FOUND
from learnsite.cli.shared import output_option, project, refuse_foreign


@click.command()
@output_option
@click.option("--strict", is_flag=True, help="Exit 1 on a warning or an error.")
def command(folder: Path, strict: bool) -> None:
    """Build the site into a folder."""
    from learnsite.engine import runner
    from learnsite.site.page import SCRIPT

    opened = project()
    refuse_foreign(
        folder, opened, own=(folder / SCRIPT).is_file() and not (folder / "index.md").exists()
    )
    if not runner.build(opened, folder, strict=strict):
        sys.exit(FOUND)
