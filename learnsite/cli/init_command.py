"""`learnsite init`: set a repository up."""

from __future__ import annotations

import click

from learnsite.cli.shared import dry_run_option, finish, json_option, project


@click.command()
@click.option(
    "--pages", is_flag=True, help="Also add a workflow that publishes the site to GitHub Pages."
)
@click.option("--source", metavar="SPEC", help="Where the workflow's pip installs learnsite from.")
@click.option(
    "--skill",
    is_flag=True,
    help="Install the skill that teaches an agent to record what it learns.",
)
@dry_run_option
@json_option
def command(pages: bool, source: str | None, skill: bool, dry_run: bool, as_json: bool) -> None:
    """Write a mkdocs.yml for this repository. Nothing is overwritten."""
    from learnsite.setup.init import Setup, run

    if source is not None and not pages:
        raise click.UsageError("--source needs --pages.")
    setup = Setup(project(), pages=pages, source=source, skill=skill)
    plan = run(setup, write=not dry_run)
    finish(
        plan,
        written=not dry_run,
        as_json=as_json,
        lines=setup.advice,
        fields={"advice": setup.advice},
    )
