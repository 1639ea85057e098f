"""`learnsite serve`: show the site while its sources change."""

from __future__ import annotations

import click

from learnsite.cli.shared import at_option, project


@click.command()
@click.option(
    "-a",
    "--dev-addr",
    "address",
    metavar="HOST:PORT",
    help="Where to listen. [default: 127.0.0.1:8000, or the next free port]",
)
@click.option("-o", "--open", "open_browser", is_flag=True, help="Open the site in your browser.")
@at_option
def command(address: str | None, open_browser: bool, at: str | None) -> None:
    """Serve the site, and rebuild it when a source changes."""
    from learnsite.engine import runner

    runner.serve(project().at(at), address, open_browser=open_browser)
