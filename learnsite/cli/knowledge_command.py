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
    "--repo",
    metavar="NAME",
    help="Under an umbrella (one `.rota/` above several repositories): which of them, "
    "or `umbrella` for what they share. By default, the one you are in.",
)
topic_option = click.option("--topic", required=True, help="The heading that it stands under.")
title_option = click.option(
    "--title", required=True, help="Its title, which is unique in the topic."
)
path_option = click.option(
    "--path",
    "paths",
    multiple=True,
    metavar="GLOB",
    help="Code that it applies to; can be repeated.",
)
body_option = click.option("--body", "--text", "body", help="The text, as one line.")
body_file_option = click.option(
    "--body-file",
    type=click.File(encoding="utf-8-sig"),
    metavar="FILE",
    help="A file that holds the text; `-` for standard input.",
)


class Outcome(NamedTuple):
    """What a subcommand that writes has to report."""

    plan: Plan
    fields: dict[str, Any] | None = None  # each is a line of the report, or a field of its JSON


@click.group(cls=Group)
def command() -> None:
    """Look up and record lessons, terms and decisions (rota).

    rota is a workflow for agents that keeps short lessons in `.rota/KNOWLEDGE.md`, each a bullet
    with a title under a topic's heading. A lesson's tier says how far it is trusted: provisional
    when new, confirmed once it has helped often enough, deprecated when it no longer holds.
    """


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
        from learnsite.systems.rota.editing.curation import AmbiguousTitle

        if "body" in given:
            given["body"] = _body(given["body"], body_file)
        knowledge = _open(repo, write=not dry_run)
        try:
            plan, fields = function(knowledge, **redacted(given, knowledge.options))
        except AmbiguousTitle as error:
            raise FieldError(error.field, f"{error.reason}; give --repo.") from None
        lines = [f"{name}: {value}" for name, value in (fields or {}).items()]
        finish(plan, written=not dry_run, as_json=as_json, lines=lines, fields=fields)

    # Added to the finished command, these come after its own options in the help.
    return json_option(dry_run_option(repo_option(command.command()(run))))


def _body(typed: str | None, file: TextIO | None) -> str:
    if typed is not None and file is None:
        return typed
    if typed is not None or file is None:
        raise click.UsageError("Give either --body or --body-file.")
    try:
        return file.read()
    except UnicodeDecodeError:
        raise click.UsageError("--body-file is not UTF-8.") from None


@command.command()
@click.argument("topics", nargs=-1)
@click.option("--topic", "more", multiple=True, help="A topic, the same as in TOPICS.")
@repo_option
@json_option
@example("Read up on a topic:", "knowledge query payments")
def query(topics: tuple[str, ...], more: tuple[str, ...], repo: str | None, as_json: bool) -> None:
    """Print the lessons, terms and decisions that still hold.

    TOPICS are headings, or parts of them, in any letter case. With none, it prints everything. The
    folder that projects share is included.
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
    help="Write to the folder that projects share, which is rota's `knowledge.external`.",
)
@example(
    "Record a lesson about one file:",
    "knowledge add --topic Payments",
    '--title "Refunds are slow" --body "Allow five days."',
    "--path src/tidewater/payments.py",
)
def add(
    knowledge: Knowledge, topic: str, title: str, body: str, paths: tuple[str, ...], external: bool
) -> Outcome:
    """Add a lesson.

    It is provisional until it has helped often enough. A topic that is not there yet is made.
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
def hit(knowledge: Knowledge, topic: str, title: str) -> Outcome:
    """Count one time that a lesson helped.

    The third hit confirms a provisional lesson, unless a contradiction is open. rota's
    `learn.promoteThreshold` sets another number.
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
def promote(knowledge: Knowledge, topic: str, title: str) -> Outcome:
    """Confirm a lesson now.

    It need not wait for hits, and keeps those that it has.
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
def deprecate(knowledge: Knowledge, topic: str, title: str) -> Outcome:
    """Mark a lesson as no longer true.

    It stays in its file, but `query` and `recall` leave it out.
    """
    return Outcome(knowledge.deprecate(topic, title))


@writing_command
@topic_option
@title_option
@body_option
@body_file_option
@click.option("--replace", is_flag=True, help="Rewrite the text, in place of adding to it.")
@example(
    "Add a sentence:",
    "knowledge amend --topic Payments",
    '--title "Fifty refunds at once is safe"',
    '--body "Measured in December."',
)
def amend(knowledge: Knowledge, topic: str, title: str, body: str, replace: bool) -> Outcome:
    """Add to a lesson's text, or rewrite it.

    Only its first paragraph changes. It keeps its hits, and is trusted as far as before.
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
def contradict(knowledge: Knowledge, topic: str, title: str, body: str) -> Outcome:
    """Record something that speaks against a lesson.

    The contradiction waits in `learnsite review`. Until it is resolved, hits do not confirm the
    lesson.
    """
    return Outcome(knowledge.contradict(topic, title, body))


@writing_command
@click.argument("verdict", type=_VERDICTS, metavar="[VERDICT]", required=False)
@click.option("--topic", help="The heading that the lesson stands under.")
@click.option("--title", help="The lesson's title.")
@example(
    "Side with the contradiction:",
    "knowledge resolve demote --topic Payments",
    '--title "Fifty refunds at once is safe"',
)
def resolve(
    knowledge: Knowledge, verdict: str | None, topic: str | None, title: str | None
) -> Outcome:
    """Settle the contradictions of a lesson.

    VERDICT is `demote` to mark the lesson as no longer true, `keep` to let it stand, or `defer` to
    decide later. On a terminal and with no arguments, it asks about each contradiction.
    """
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
@click.option("--name", required=True, help="The term.")
@click.option("--definition", help="What it means. A term that is there may keep its own.")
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
def term(knowledge: Knowledge, **fields: Any) -> Outcome:
    """Define a term in the glossary, or add to one.

    The other words for a term that is there are kept, and the new ones join them.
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
    "Draw a line:",
    "knowledge decide --topic Payments",
    '--title "No card numbers" --rule "We store none."',
    '--why "They could leak." --forbids "Logging them."',
    '--permits "The last four digits."',
)
def decide(knowledge: Knowledge, **fields: Any) -> Outcome:
    """Record a decision that agents must not go against.

    It goes into `.rota/DECISIONS.md`, with its reason and its limits.
    """
    from learnsite.systems.rota.editing.decision_edits import Decision

    plan = knowledge.decide(Decision(**fields))
    if plan.changes:
        return Outcome(plan)
    return Outcome(plan, {"note": _TITLE_IS_TAKEN})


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
