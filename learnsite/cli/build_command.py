"""`learnsite build`: write the site into a folder."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from learnsite.cli import FOUND
from learnsite.cli.help import Command, example
from learnsite.cli.shared import at_option, check_output_folder, hub, output_option
from learnsite.errors import LearnsiteError


@click.command(cls=Command)
@output_option
@click.option("--strict", is_flag=True, help="Exit 1 on a warning or an error.")
@at_option
@click.option(
    "--repository",
    metavar="NAME",
    help="Of several repositories, build only this one's site, for `--sites` to join.",
)
@click.option(
    "--sites",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="Of several repositories, build none, and take each one's site from DIR/NAME.",
)
@example("Build into a new folder:", "build -d site")
@example("Fail in CI on a dead link, or any other warning:", "build -d site --strict")
def command(
    folder: Path, strict: bool, at: str | None, repository: str | None, sites: Path | None
) -> None:
    """Build the site into a folder, for any web server.

    Like `learnsite serve`, it needs no `mkdocs.yml`. It omits private notes, drafts and, by
    default, git-ignored notes.
    """
    from learnsite.engine import runner
    from learnsite.site.page import SCRIPT

    if repository and sites:
        raise click.UsageError("Give either --repository or --sites.")
    opened = hub(at)
    opened.refuse_as_output(folder)
    joined = opened.with_sites_in(sites) if sites else None
    if joined:
        joined.refuse_as_output(folder)
        if not joined.members:  # or an expired token would publish an empty site over a good one
            raise LearnsiteError(f"'{sites}' has no site of any of the hub's repositories.")
    # An export's docs folder also contains the script, but its pages are still Markdown.
    is_earlier_build = (folder / SCRIPT).is_file() and not (folder / "index.md").exists()
    was_interrupted = (folder / runner.UNFINISHED).is_file()
    check_output_folder(folder, opened.project, own=is_earlier_build or was_interrupted)
    if repository:
        is_sound = runner.build_member(opened, opened.source(repository), folder, strict=strict)
    else:
        listed = joined.listed if joined else None
        is_sound = runner.build(opened.project, folder, strict=strict, repositories=listed)
    if not is_sound:
        sys.exit(FOUND)
