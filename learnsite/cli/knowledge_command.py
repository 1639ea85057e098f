"""`learnsite knowledge`: the subcommands that record and look up rota's knowledge."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import click

from learnsite.cli.shared import (
    dry_run_option,
    finish,
    json_option,
    print_json,
    say,
    umbrella_project,
    working_folder,
)
from learnsite.errors import FieldError

if TYPE_CHECKING:
    from learnsite.edits.plan import Plan
    from learnsite.systems.rota.commands import Knowledge
    from learnsite.systems.rota.query import Answer

_VERDICTS = click.Choice(["demote", "keep", "defer"])
_TITLE_IS_TAKEN = "That title is there already, and keeps its text."

repo_option = click.option(
    "--repo", help="A repository of the umbrella, or `umbrella`. By default, the one you are in."
)
topic_option = click.option("--topic", required=True)
title_option = click.option("--title", required=True)
path_option = click.option(
    "--path", "paths", multiple=True, metavar="GLOB", help="Code that it applies to."
)
body_option = click.option("--body", "--text", "body", help="One line.")
body_file_option = click.option(
    "--body-file", type=click.File(encoding="utf-8-sig"), help="A file that holds it, or -."
)


class Outcome(NamedTuple):
    """What a subcommand that writes has to report."""

    plan: Plan
    fields: dict[str, Any] | None = None  # each is a line of the report, or a field of its JSON


@click.group()
def command() -> None:
    """Record and curate rota's knowledge, glossary and decisions."""


def _open(repo: str | None, *, write: bool = False) -> Knowledge:
    from learnsite.systems.rota.commands import Knowledge

    return Knowledge(umbrella_project().options, working_folder(), repo, write=write)


def writing_command(function: Callable[..., Outcome]) -> click.Command:
    """Make a subcommand that writes.

    Its function gets the knowledge, and its own options with no credential in them.
    """

    @wraps(function)
    def run(
        repo: str | None,
        dry_run: bool,
        as_json: bool,
        body_file: TextIO | None = None,
        **given: Any,
    ) -> None:
        from learnsite.systems.inputs import redacted
        from learnsite.systems.rota.curation import AmbiguousTitle

        if "body" in given:
            given["body"] = _body(given["body"], body_file)
        knowledge = _open(repo, write=not dry_run)
        try:
            plan, fields = function(knowledge, **redacted(given, knowledge.options))
        except AmbiguousTitle as error:
            raise FieldError(error.field, f"{error.reason}; give --repo.") from None
        lines = [f"{name}: {value}" for name, value in (fields or {}).items()]
        finish(plan, written=not dry_run, as_json=as_json, lines=lines, fields=fields)

    return command.command()(repo_option(dry_run_option(json_option(run))))


def _body(typed: str | None, file: TextIO | None) -> str:
    if typed is not None and file is None:
        return typed
    if typed is not None or file is None:
        raise click.UsageError("Give either --body or --body-file.")
    try:
        return file.read()
    except UnicodeDecodeError:
        raise click.UsageError("--body-file is not UTF-8.") from None


@writing_command
@topic_option
@title_option
@body_option
@body_file_option
@path_option
@click.option("--external", is_flag=True, help="Write to the shared knowledge folder.")
def add(
    knowledge: Knowledge, topic: str, title: str, body: str, paths: tuple[str, ...], external: bool
) -> Outcome:
    """Add a provisional bullet."""
    if external and paths:
        raise click.UsageError("--path does not go with --external: shared knowledge has no scope.")
    if external:
        return Outcome(knowledge.add_external(topic, title, body))
    plan, is_new = knowledge.add(topic, title, body, paths)
    if is_new:
        return Outcome(plan)
    return Outcome(plan, {"note": f"{_TITLE_IS_TAKEN} `amend` changes it."})


@writing_command
@topic_option
@title_option
def hit(knowledge: Knowledge, topic: str, title: str) -> Outcome:
    """Count one use of a bullet. At the threshold it is confirmed."""
    plan, standing = knowledge.hit(topic, title)
    return Outcome(plan, {"tier": standing.tier, "hits": standing.hits})


@writing_command
@topic_option
@title_option
def promote(knowledge: Knowledge, topic: str, title: str) -> Outcome:
    """Confirm a bullet now."""
    return Outcome(knowledge.promote(topic, title))


@writing_command
@topic_option
@title_option
def deprecate(knowledge: Knowledge, topic: str, title: str) -> Outcome:
    """Mark a bullet as no longer true."""
    return Outcome(knowledge.deprecate(topic, title))


@writing_command
@topic_option
@title_option
@body_option
@body_file_option
@click.option("--replace", is_flag=True, help="Rewrite the body, in place of adding to it.")
def amend(knowledge: Knowledge, topic: str, title: str, body: str, replace: bool) -> Outcome:
    """Add to a bullet's body. Its tier and hits stay."""
    return Outcome(knowledge.amend(topic, title, body, replace=replace))


@writing_command
@topic_option
@title_option
@body_option
@body_file_option
def contradict(knowledge: Knowledge, topic: str, title: str, body: str) -> Outcome:
    """Queue what was seen against a bullet. Until it is resolved, hits do not promote."""
    return Outcome(knowledge.contradict(topic, title, body))


@writing_command
@click.argument("verdict", type=_VERDICTS, required=False)
@click.option("--topic")
@click.option("--title")
def resolve(
    knowledge: Knowledge, verdict: str | None, topic: str | None, title: str | None
) -> Outcome:
    """Settle a contradiction. On a terminal and with no arguments, ask about each."""
    if verdict and topic and title:
        return Outcome(knowledge.resolve({(topic, title): verdict}))
    if verdict or topic or title or not sys.stdin.isatty():
        raise click.UsageError(
            "Give --topic, --title and one of demote, keep, defer. `learnsite review` lists them."
        )
    return Outcome(knowledge.resolve(_ask_for_verdicts(knowledge)))


def _ask_for_verdicts(knowledge: Knowledge) -> dict[tuple[str, str], str]:
    verdicts = {}
    for pending in knowledge.pending_contradictions():
        say(f"{pending.topic}: {pending.title}\n  {pending.text}")
        verdicts[pending.topic, pending.title] = click.prompt("Verdict", "defer", type=_VERDICTS)
    return verdicts


@writing_command
@click.option("--name", required=True)
@click.option("--definition", help="What it means. A term that is there may keep its own.")
@click.option("--alias", "aliases", multiple=True, help="Another word for it.")
@click.option("--not", "unlike", multiple=True, help="A word that it must not be confused with.")
def term(knowledge: Knowledge, **fields: Any) -> Outcome:
    """Define a glossary term, or add to one."""
    from learnsite.systems.rota.term_edits import Term

    return Outcome(knowledge.define(Term(**fields)))


@writing_command
@topic_option
@title_option
@click.option("--rule", required=True)
@click.option("--why", required=True)
@click.option("--forbids", required=True)
@click.option("--permits", required=True)
@path_option
@click.option("--supersedes", metavar="TITLE", help="The decision that this one replaces.")
def decide(knowledge: Knowledge, **fields: Any) -> Outcome:
    """Record a hard boundary."""
    from learnsite.systems.rota.decision_edits import Decision

    plan = knowledge.decide(Decision(**fields))
    if plan.changes:
        return Outcome(plan)
    return Outcome(plan, {"note": _TITLE_IS_TAKEN})


@command.command()
@click.argument("topics", nargs=-1)
@click.option("--topic", "more", multiple=True, help="The same as an argument.")
@repo_option
@json_option
def query(topics: tuple[str, ...], more: tuple[str, ...], repo: str | None, as_json: bool) -> None:
    """Print what is live on these topics, the shared folder included."""
    answers = _open(repo).query(topics + more)
    if as_json:
        print_json({"results": [answer._asdict() for answer in answers]})
    elif answers:
        _print_answers(answers)
    else:
        say("Nothing is known on that.")


def _print_answers(answers: list[Answer]) -> None:
    from learnsite.systems.rota.layout import UMBRELLA

    for (topic, scope), group in groupby(answers, key=lambda answer: (answer.topic, answer.scope)):
        say(f"## {topic}" if scope == UMBRELLA else f"## {topic} ({scope})")
        for answer in group:
            body = answer.body.replace("\n", "\n  ")
            say(f"- **{answer.title}**{_remark(answer)} — {body}")


def _remark(answer: Answer) -> str:
    if answer.kind == "decision":
        return " (decision)"
    if answer.status == "provisional":
        return " (provisional)"
    return ""
