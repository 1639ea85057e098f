"""The part of `learnsite review` that walks a person through failed claims and moved code."""

from __future__ import annotations

from functools import partial

import click

from learnsite.authoring import verdicts
from learnsite.authoring.outcome import Outcome
from learnsite.catalog import review
from learnsite.catalog.claims import fix
from learnsite.cli.shared import load_catalog, print_plan, say, working_folder
from learnsite.edits.apply import plan_and_write
from learnsite.errors import LearnsiteError, describe
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.source.config.project import Project
from learnsite.text.strings import count

_ANSWERS = ("fix", "confirm", "retire", "skip", "quit")
_TEXT_LENGTH = 600
_MAX_LISTED = 8  # claims, or changed files


def walk(project: Project, catalog: Catalog, *, write: bool) -> None:
    """Ask about each note that is in doubt. Each answer is written at once."""
    names = [entry.id for entry in review.in_doubt(catalog)]
    edited: set[str] = set()  # the files in which the catalog's lines may have moved
    sources = {entry.id: entry.source for entry in catalog.entries}
    for number, name in enumerate(names, start=1):
        if sources[name] in edited:
            catalog, edited = load_catalog(project), set()
        entry = next((one for one in review.in_doubt(catalog) if one.id == name), None)
        if entry is None:
            continue
        _show(catalog, entry, f"{number} of {len(names)}")
        answer = _settle(project, catalog, entry, write=write)
        if answer == "quit":
            return
        if answer != "skip":
            edited.add(entry.source)


def _show(catalog: Catalog, entry: Entry, position: str) -> None:
    say(f"\n[{position}] {entry.source}:{entry.line}: {entry.title}")
    text = entry.body.strip()
    for line in (text if len(text) <= _TEXT_LENGTH else entry.summary).splitlines():
        say(f"  | {line}".rstrip())
    claims = catalog.stale(entry)
    for claim in claims[:_MAX_LISTED]:
        say(f"  Line {claim.line}: “{claim.quote.sentence}” {claim.evidence}")
    if more := len(claims[_MAX_LISTED:]):
        say(f"  And {count(more, 'more claim')}, which `learnsite check` lists.")
    for drift in catalog.drift.get(entry, ())[:_MAX_LISTED]:
        last = drift.commits[0]
        commits = f"{count(drift.total, 'commit')}, last {last.hash[:7]} ({last.day})"
        say(f"  {drift.path} has changed since, in {commits}.")


def _settle(project: Project, catalog: Catalog, entry: Entry, *, write: bool) -> str:
    """Ask until an answer has been carried out, and return it."""
    while True:
        answer = click.prompt(", ".join(_ANSWERS).capitalize(), "skip", value_proc=_completed)
        try:
            if answer == "fix":
                _fix(project, catalog, entry, write=write)
            elif answer == "confirm":
                _print(
                    verdicts.confirm(project.options, working_folder(), entry.id, write=write),
                    write,
                )
                if catalog.stale(entry):
                    say("Its failed claims stay until they are corrected, or silenced by `ignore`.")
            elif answer == "retire":
                reason = click.prompt("Why does it no longer hold")
                by = click.prompt("Which note replaces it, if any", "", show_default=False) or None
                retire = partial(verdicts.retire, project.options, working_folder(), write=write)
                _print(retire(entry.id, reason, by), write)
        except (LearnsiteError, OSError) as error:
            say(f"Error: {describe(error)}", err=True)
        else:
            return str(answer)


def _completed(typed: str) -> str:
    """Return the answer that starts with what was typed."""
    start = typed.strip().lower()
    for answer in _ANSWERS:
        if start and answer.startswith(start):
            return answer
    raise click.BadParameter(f"Type one of {', '.join(_ANSWERS)}, or its first letter.")


def _fix(project: Project, catalog: Catalog, entry: Entry, *, write: bool) -> None:
    """Mend the claims that have one right answer. For anything else, open the person's editor."""
    claims = catalog.stale(entry)
    if mendable := [(entry.source, claim) for claim in claims if claim.correction]:
        plan = plan_and_write(project.options, partial(fix.edits, mendable), write=write)
        print_plan(plan, (), written=write)
    if len(mendable) < len(claims) or not claims:
        say(f"{'Opening' if write else 'Would open'} {entry.source} in your editor.")
        if write:
            click.edit(filename=str(project.options.root / entry.source))


def _print(outcome: Outcome, written: bool) -> None:
    print_plan(outcome.plan, outcome.lines[1:], written=written)
