"""`learnsite serve`: serve the site, and rebuild it when a source changes."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import at_option, hub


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
    """Serve the notes as a site that reloads on each edit.

    It needs no setup: by default it shows every layout and changes no file. Ctrl+C stops it.

    A `mkdocs.yml` is used only if it lists learnsite. It may be in a subfolder, with `root` set to
    the repository. With one, the default is to also update the indexes, like `learnsite sync`.
    """
    from learnsite.engine import runner

    runner.serve(hub(at).project, address, open_browser=open_browser)
