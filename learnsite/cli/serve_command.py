"""`learnsite serve`: show the site while its sources change."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import at_option, project


@click.command(cls=Command)
@click.option(
    "-a",
    "--dev-addr",
    "address",
    metavar="HOST:PORT",
    help="Where to listen. By default, 127.0.0.1 and the first free port from 8000.",
)
@click.option("-o", "--open", "open_browser", is_flag=True, help="Open the site in your browser.")
@at_option
@example("See your repository in the browser:", "serve --open")
@example(
    "See the notes as they were one commit ago, on a port of your choice:",
    "serve --at HEAD~1 -a 127.0.0.1:9000",
)
def command(address: str | None, open_browser: bool, at: str | None) -> None:
    """Show the notes as a site, which follows each edit.

    It needs no setup: unless a `mkdocs.yml` lists learnsite, it shows all that it finds and changes
    no file. Ctrl+C stops it.

    A `mkdocs.yml` that lists learnsite is used, and so is one in a subfolder whose `root` is the
    repository. By default the indexes are then kept up to date too, as by `learnsite sync`.
    """
    from learnsite.engine import runner

    runner.serve(project().at(at), address, open_browser=open_browser)
