"""`learnsite knowledge`: the subcommands that record and look up rota's knowledge."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import click

from learnsite.cli.help import Group, example
from learnsite.cli.shared import (
    body_file_option,
    body_from,
    dry_run_option,
    json_option,
    path_option,
    print_json,
    report_plan,
    say,
    umbrella_project,
    working_folder,
)
from learnsite.errors import FieldError

if TYPE_CHECKING:
    from learnsite.edits.plan import Plan
    from learnsite.systems.rota.commands import KnowledgeCommands
    from learnsite.systems.rota.query import QueryResult

_VERDICTS = click.Choice(["demote", "keep", "defer"])
_TITLE_IS_TAKEN = "That title is there already, and keeps its text."

repo_option = click.option(
    "--repo",
    metavar="NAME",
    help="The repository, if several share one `.rota/`, "
    "or `umbrella` for their shared knowledge. By default, the current one.",
)
topic_option = click.option("--topic", required=True, help="The topic's heading.")
title_option = click.option("--title", required=True, help="The title, unique within the topic.")
body_option = click.option("--body", "--text", "body", help="The text, as one line.")


class Outcome(NamedTuple):
    """The result of a writing subcommand, for its report."""

    plan: Plan
    fields: dict[str, Any] | None = None  # each is a line of the report, or a field of its JSON


@click.group(cls=Group)
def command() -> None:
    """Look up and record lessons, terms and decisions (rota).

    rota is a workflow for agents that keeps short lessons in `.rota/KNOWLEDGE.md`, as titled
    bullets under topic headings. A lesson's tier is provisional when new, confirmed once it has
    helped often enough, and deprecated when no longer true.
    """


def _open(repo: str | None, *, write: bool = False) -> KnowledgeCommands:
    from learnsite.systems.rota.commands import KnowledgeCommands

    return KnowledgeCommands(umbrella_project().options, working_folder(), repo, write=write)


def writing_command(function: Callable[..., Outcome]) -> click.Command:
    """Register a function as a subcommand with `--repo`, `--dry-run` and `--json`.

    The function receives the opened `Knowledge` and its own options, with credentials masked. The
    `Outcome` that it returns is printed as the report.
    """

    @wraps(function)
    def run(
        repo: str | None,
        dry_run: bool,
        as_json: bool,
        body_file: TextIO | None = None,
        **given: Any,
    ) -> None:
        from learnsite.systems.json_input import redacted
        from learnsite.systems.rota.editing.editor import AmbiguousTitle

        if "body" in given:
            given["body"] = body_from(given["body"], body_file)
        knowledge = _open(repo, write=not dry_run)
        try:
            plan, fields = function(knowledge, **redacted(given, knowledge.options))
        except AmbiguousTitle as error:
            raise FieldError(error.field, f"{error.reason}; give --repo.") from None
        lines = [f"{name}: {value}" for name, value in (fields or {}).items()]
        report_plan(plan, written=not dry_run, as_json=as_json, lines=lines, fields=fields)

    # These options are added last, so that the help lists the command's own first.
    return json_option(dry_run_option(repo_option(command.command()(run))))


@command.command()
@click.argument("topics", nargs=-1)
@click.option("--topic", "more", multiple=True, help="Another way to give TOPICS.")
@repo_option
@json_option
@example("Read up on a topic:", "knowledge query payments")
def query(topics: tuple[str, ...], more: tuple[str, ...], repo: str | None, as_json: bool) -> None:
    """Print the current lessons, terms and decisions.

    TOPICS are headings, or parts of them, in any letter case. With none, it prints everything.
    rota's `knowledge.external` folder is included.
    """
    answers = _open(repo).query(topics + more)
    if as_json:
        print_json({"results": [answer._asdict() for answer in answers]})
    elif answers:
        _print_answers(answers)
    else:
        say("Nothing is known on that.")


@writing_command
@topic_option
@title_option
@body_option
@body_file_option
@path_option
@click.option(
    "--external",
    is_flag=True,
    help="Write to rota's `knowledge.external` folder, which projects share.",
)
@example(
    "Record a lesson about one file:",
    "knowledge add --topic Payments",
    '--title "Refunds are slow" --body "Allow five days."',
    "--path src/tidewater/payments.py",
)
def add(
    knowledge: KnowledgeCommands,
    topic: str,
    title: str,
    body: str,
    paths: tuple[str, ...],
    external: bool,
) -> Outcome:
    """Add a lesson.

    It is provisional until it has helped often enough. A missing topic is created.
    """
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
@example("Count a use:", "knowledge hit --topic Booking", '--title "Offers hold their seats first"')
def hit(knowledge: KnowledgeCommands, topic: str, title: str) -> Outcome:
    """Record a hit: one time that a lesson helped.

    The third hit confirms a provisional lesson, unless a contradiction is open. rota's
    `learn.promoteThreshold` changes that number.
    """
    plan, standing = knowledge.hit(topic, title)
    return Outcome(plan, {"tier": standing.tier, "hits": standing.hits})


@writing_command
@topic_option
@title_option
@example(
    "Confirm a lesson that you know to be true:",
    "knowledge promote --topic Booking",
    '--title "Offers hold their seats first"',
)
def promote(knowledge: KnowledgeCommands, topic: str, title: str) -> Outcome:
    """Confirm a lesson now.

    No hits are needed, and its hit count is kept.
    """
    return Outcome(knowledge.promote(topic, title))


@writing_command
@topic_option
@title_option
@example(
    "Retire a lesson:",
    "knowledge deprecate --topic Payments",
    '--title "Fifty refunds at once is safe"',
)
def deprecate(knowledge: KnowledgeCommands, topic: str, title: str) -> Outcome:
    """Mark a lesson as no longer true.

    It stays in its file, but `query` and `recall` leave it out.
    """
    return Outcome(knowledge.deprecate(topic, title))


@writing_command
@topic_option
@title_option
@body_option
@body_file_option
@click.option("--replace", is_flag=True, help="Replace the text instead of appending.")
@example(
    "Add a sentence:",
    "knowledge amend --topic Payments",
    '--title "Fifty refunds at once is safe"',
    '--body "Measured in December."',
)
def amend(
    knowledge: KnowledgeCommands, topic: str, title: str, body: str, replace: bool
) -> Outcome:
    """Add to a lesson's text, or rewrite it.

    Only its first paragraph changes. Its hits and tier stay the same.
    """
    return Outcome(knowledge.amend(topic, title, body, replace=replace))


@writing_command
@topic_option
@title_option
@body_option
@body_file_option
@example(
    "Say what you saw:",
    "knowledge contradict --topic Booking",
    '--title "Offers hold their seats first"',
    '--body "An offered seat was sold twice."',
)
def contradict(knowledge: KnowledgeCommands, topic: str, title: str, body: str) -> Outcome:
    """Record evidence against a lesson.

    `learnsite review` lists the contradiction. Until it is resolved, hits do not confirm the
    lesson.
    """
    return Outcome(knowledge.contradict(topic, title, body))


@writing_command
@click.argument("verdict", type=_VERDICTS, metavar="[VERDICT]", required=False)
@click.option("--topic", help="The lesson's topic.")
@click.option("--title", help="The lesson's title.")
@example(
    "Accept the contradiction:",
    "knowledge resolve demote --topic Payments",
    '--title "Fifty refunds at once is safe"',
)
def resolve(
    knowledge: KnowledgeCommands, verdict: str | None, topic: str | None, title: str | None
) -> Outcome:
    """Resolve a lesson's contradictions.

    VERDICT is `demote` to deprecate the lesson, `keep` to keep it, or `defer` to decide later. On a
    terminal and with no arguments, it asks about each contradiction.
    """
    if verdict and topic and title:
        return Outcome(knowledge.resolve({(topic, title): verdict}))
    if verdict or topic or title or not sys.stdin.isatty():
        raise click.UsageError(
            "Give --topic, --title and one of demote, keep, defer. `learnsite review` lists them."
        )
    return Outcome(knowledge.resolve(_ask_for_verdicts(knowledge)))


def _ask_for_verdicts(knowledge: KnowledgeCommands) -> dict[tuple[str, str], str]:
    verdicts = {}
    for pending in knowledge.pending_contradictions():
        say(f"{pending.topic}: {pending.title}\n  {pending.text}")
        verdicts[pending.topic, pending.title] = click.prompt("Verdict", "defer", type=_VERDICTS)
    return verdicts


@writing_command
@click.option("--name", required=True, help="The term.")
@click.option("--definition", help="What it means. Optional for an existing term.")
@click.option("--alias", "aliases", multiple=True, help="Another word for it; can be repeated.")
@click.option(
    "--not",
    "unlike",
    multiple=True,
    help="A word that it must not be confused with; can be repeated.",
)
@example(
    "Define a term:",
    "knowledge term --name berth --alias mooring",
    '--definition "Where a ferry ties up."',
)
def term(knowledge: KnowledgeCommands, **fields: Any) -> Outcome:
    """Add a term to the glossary, or update one.

    An existing term keeps its aliases, and gains the new ones.
    """
    from learnsite.systems.rota.editing.term_edits import Term

    return Outcome(knowledge.define(Term(**fields)))


@writing_command
@topic_option
@title_option
@click.option("--rule", required=True, help="The decision, in a sentence.")
@click.option("--why", required=True, help="The reason for it.")
@click.option("--forbids", required=True, help="What it rules out.")
@click.option("--permits", required=True, help="What it still allows.")
@path_option
@click.option("--supersedes", metavar="TITLE", help="The decision that this one replaces.")
@example(
    "Record a rule:",
    "knowledge decide --topic Payments",
    '--title "No card numbers" --rule "We store none."',
    '--why "They could leak." --forbids "Logging them."',
    '--permits "The last four digits."',
)
def decide(knowledge: KnowledgeCommands, **fields: Any) -> Outcome:
    """Record a decision that agents must follow.

    It goes into `.rota/DECISIONS.md`, with its reason and its limits.
    """
    from learnsite.systems.rota.editing.decision_edits import Decision

    plan = knowledge.decide(Decision(**fields))
    if plan.changes:
        return Outcome(plan)
    return Outcome(plan, {"note": _TITLE_IS_TAKEN})


def _print_answers(answers: list[QueryResult]) -> None:
    from learnsite.systems.rota.layout import UMBRELLA

    for (topic, scope), group in groupby(answers, key=lambda answer: (answer.topic, answer.scope)):
        say(f"## {topic}" if scope == UMBRELLA else f"## {topic} ({scope})")
        for answer in group:
            body = answer.body.replace("\n", "\n  ")
            say(f"- **{answer.title}**{_title_suffix(answer)} — {body}")


def _title_suffix(answer: QueryResult) -> str:
    if answer.kind == "decision":
        return " (decision)"
    if answer.status == "provisional":
        return " (provisional)"
    return ""
