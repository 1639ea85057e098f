"""`learnsite review`, with `promote`, `dismiss` and `settle`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from learnsite.cli.help import Group, example
from learnsite.cli.shared import (
    dry_run_option,
    json_option,
    load_catalog,
    print_json,
    project,
    report_plan,
    say,
)

if TYPE_CHECKING:
    from learnsite.model.catalog import Catalog

_DATE_WIDTH = len("YYYY-MM-DD")


@click.group(cls=Group, invoke_without_command=True)
@click.option(
    "--approve", multiple=True, metavar="ID", help="Apply this proposal; can be repeated."
)
@click.option(
    "--reject", multiple=True, metavar="ID", help="Reject this proposal; can be repeated."
)
@click.option(
    "--interactive/--list",
    "-i",
    default=None,
    help="Ask about each note and proposal, or only list. On a terminal, asking is the default.",
)
@dry_run_option
@json_option
@example("List the items, with their ids:", "review --list")
@example("Accept a proposal:", "review --approve p-0bda13")
def command(
    approve: tuple[str, ...],
    reject: tuple[str, ...],
    interactive: bool | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """List and settle the items that need a person's decision.

    On a terminal, it shows each note that has a failed claim, and each lesson whose code has
    changed. You fix it, confirm it, retire it or skip it.

    The other items are unreviewed lessons from tickets, contradicted lessons, agents' proposals
    for a new skill, rule or agent, open questions, and failed audits. They are listed oldest
    first, each with the command that settles it.
    """
    context = click.get_current_context()
    if subcommand := context.invoked_subcommand:
        if approve or reject:
            raise click.UsageError(f"--approve and --reject do not go with `{subcommand}`.")
        # `review --dry-run dismiss ID` must mean the same as `review dismiss ID --dry-run`.
        context.default_map = {subcommand: {"dry_run": dry_run, "as_json": as_json}}
        return
    if both := set(approve) & set(reject):
        raise click.UsageError(f"{both.pop()} is both approved and rejected.")
    verdicts = dict.fromkeys(approve, True) | dict.fromkeys(reject, False)
    if not verdicts:
        opened = project()
        catalog = load_catalog(opened)
        asks = not as_json and (sys.stdin.isatty() if interactive is None else interactive)
        _print_waiting(catalog, as_json=as_json, with_doubts=not asks)
        if asks:
            from learnsite.cli.review_walk import walk

            walk(opened, catalog, write=not dry_run)
            verdicts = _ask_for_verdicts()
    if verdicts:
        _settle_proposals(verdicts, dry_run=dry_run, as_json=as_json)


def _settle_proposals(verdicts: dict[str, bool], *, dry_run: bool, as_json: bool) -> None:
    from learnsite.systems.atl.commands import settle

    plan, tasks = settle(project().options, verdicts, write=not dry_run)
    lines = [f"Task for the agent: {task}" for task in tasks]
    report_plan(plan, written=not dry_run, as_json=as_json, lines=lines, fields={"tasks": tasks})


def _ask_for_verdicts() -> dict[str, bool]:
    """Prompt for each proposal, and return whether it is approved, by id.

    Deferred proposals are omitted. Nothing is written until every prompt has been answered.
    """
    from learnsite.systems.atl.commands import deferred

    verdicts = {}
    for proposal in deferred(project().options):
        lines = ["", f"{proposal.id} {proposal.text}"]
        lines += [f"{key}: {text}" for key, text in proposal.change.items()]
        say("\n".join(lines))
        answer = click.prompt("Verdict", "defer", type=click.Choice(["approve", "reject", "defer"]))
        if answer != "defer":
            verdicts[proposal.id] = answer == "approve"
    return verdicts


def _print_waiting(catalog: Catalog, *, as_json: bool, with_doubts: bool) -> None:
    """Print the items that need a person's decision. The walk shows claims and drift itself."""
    from learnsite.catalog.review import commands, waiting

    found = waiting(catalog)
    items: list[dict[str, Any]] = [
        {
            "entry": entry.id,
            "reason": item.reason,
            "text": item.text,
            "date": item.date or entry.date,
            "path": item.source or entry.source,
            "line": item.line,
            "commands": commands(item),
        }
        for entry, item in found
        if with_doubts or item in entry.waiting
    ]
    if as_json:
        print_json({"waiting": items})
        return
    for item in items:
        date = item["date"] or "undated"
        say(f"{date:{_DATE_WIDTH}}  {item['reason']}: {item['text']}")
        for remedy in (f"{item['path']}:{item['line']}", *item["commands"]):
            say(f"{'':{_DATE_WIDTH}}  {remedy}")
    if not found:
        say("Nothing is waiting.")


@command.command()
@click.argument("ticket", metavar="ID")
@click.option(
    "--to",
    "targets",
    required=True,
    multiple=True,
    metavar="PATH",
    help="The file that now has the lesson, relative to the root; can be repeated.",
)
@dry_run_option
@json_option
@example("Add a lesson to PROMOTED.md:", "review promote t-e7a3 --to PROMOTED.md")
def promote(ticket: str, targets: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Keep a ticket's lesson, and record where it went.

    ID is the ticket. Its row in `LEARNINGS.md` is marked as promoted. `--to PROMOTED.md` also adds
    the lesson to that file. Edit any other file yourself.
    """
    _settle_learning(ticket, targets, dry_run=dry_run, as_json=as_json)


@command.command()
@click.argument("ticket", metavar="ID")
@dry_run_option
@json_option
@example("Dismiss a lesson:", "review dismiss t-e7a3")
def dismiss(ticket: str, dry_run: bool, as_json: bool) -> None:
    """Mark a ticket's lesson as not worth keeping.

    ID is the ticket. Its row in `LEARNINGS.md` stays, marked as dismissed.
    """
    _settle_learning(ticket, (), dry_run=dry_run, as_json=as_json)


@command.command()
@click.argument("item", metavar="ID")
@dry_run_option
@json_option
@example("Close a question that has been answered:", "review settle gap-71aa1432")
def settle(item: str, dry_run: bool, as_json: bool) -> None:
    """Mark an open question or a failed audit as handled.

    `learnsite review` prints the ID. It starts with `gap-` for a question in a vault's review
    queue, and `audit-` for a ledger event.
    """
    from learnsite.catalog import settle_review_item

    plan = settle_review_item.settle(project().options, item, write=not dry_run)
    report_plan(plan, written=not dry_run, as_json=as_json)


def _settle_learning(
    ticket: str, targets: tuple[str, ...], *, dry_run: bool, as_json: bool
) -> None:
    from learnsite.systems.canon.commands import settle

    plan = settle(project().options, ticket, targets, write=not dry_run)
    report_plan(plan, written=not dry_run, as_json=as_json)
