from __future__ import annotations

import sys
from pathlib import Path

import click

from learnsite.cli import FOUND
from learnsite.cli.shared import project
from learnsite.model import LearnsiteError


@click.command()
@click.option(
    "-d",
    "--site-dir",
    required=True,
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="A new or empty folder, or one that holds an earlier build.",
)
@click.option("--strict", is_flag=True, help="Exit 1 on a warning or an error.")
def command(site_dir: Path, strict: bool) -> None:
    """Build the site into a folder."""
    from learnsite.engine import runner
    from learnsite.site.assemble import SCRIPT

    # MkDocs empties the folder, dot-names aside.
    if any(site_dir.glob("[!.]*")) and not (site_dir / SCRIPT).is_file():
        raise LearnsiteError(f"'{site_dir}' holds files that learnsite did not build. Choose an empty folder.")
    if not runner.build(project(), site_dir, strict=strict):
        sys.exit(FOUND)
