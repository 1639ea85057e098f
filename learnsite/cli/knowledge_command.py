from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from itertools import groupby
from typing import TYPE_CHECKING, Any, TextIO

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

if TYPE_CHECKING:
    from learnsite.edits.plan import Plan
    from learnsite.systems.rota.commands import Knowledge

_VERDICTS = click.Choice(["demote", "keep", "defer"])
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


@click.group()
def command() -> None:
    """Record and curate rota's knowledge, glossary and decisions."""


def _open(repo: str | None, *, write: bool = False) -> Knowledge:
    from learnsite.systems.rota.commands import Knowledge

    return Knowledge(umbrella_project().options, working_folder(), repo, write=write)


def changing(function: Callable[..., tuple[Plan, Any]]) -> click.Command:
    """A subcommand that writes. Its function gets the knowledge, and its options with no credential in them."""

    @wraps(function)
    def run(
        repo: str | None,
        dry_run: bool,
        as_json: bool,
        body_file: TextIO | None = None,
        **given: Any,
    ) -> None:
        from learnsite.systems.inputs import redacted

        if "body" in given:
            if (given["body"] is None) == (body_file is None):
                raise click.UsageError("Give either --body or --body-file.")
            try:
                given["body"] = body_file.read() if body_file else given["body"]
            except UnicodeDecodeError:
                raise click.UsageError("--body-file is not UTF-8.") from None
        knowledge = _open(repo, write=not dry_run)
        plan, fields = function(knowledge, **redacted(given, knowledge.options))
        lines = [f"{name}: {value}" for name, value in (fields or {}).items()]
        finish(plan, written=not dry_run, as_json=as_json, lines=lines, fields=fields)

    return command.command()(repo_option(dry_run_option(json_option(run))))


@changing
@topic_option
@title_option
@body_option
@body_file_option
@path_option
@click.option("--external", is_flag=True, help="Write to the shared knowledge folder.")
def add(
    knowledge: Knowledge, topic: str, title: str, body: str, paths: tuple[str, ...], external: bool
) -> Any:
    """Add a provisional bullet."""
    if external and paths:
        raise click.UsageError("--path does not go with --external: shared knowledge has no scope.")
    if external:
        return knowledge.add_external(topic, title, body), None
    return knowledge.change("add", lambda curator: curator.add(topic, title, body, paths))


@changing
@topic_option
@title_option
def hit(knowledge: Knowledge, topic: str, title: str) -> Any:
    """Count one use of a bullet. At the threshold it is confirmed."""
    return knowledge.change("tier", lambda curator: curator.hit(topic, title))


@changing
@topic_option
@title_option
def promote(knowledge: Knowledge, topic: str, title: str) -> Any:
    """Confirm a bullet now."""
    return knowledge.change("tier", lambda curator: curator.set_tier(topic, title, "confirmed"))


@changing
@topic_option
@title_option
def deprecate(knowledge: Knowledge, topic: str, title: str) -> Any:
    """Mark a bullet as no longer true."""
    return knowledge.change("tier", lambda curator: curator.set_tier(topic, title, "deprecated"))


@changing
@topic_option
@title_option
@body_option
@body_file_option
@click.option("--replace", is_flag=True, help="Rewrite the body, in place of adding to it.")
def amend(knowledge: Knowledge, topic: str, title: str, body: str, replace: bool) -> Any:
    """Add to a bullet's body. Its tier and hits stay."""
    return knowledge.change(
        "text", lambda curator: curator.amend(topic, title, body, replace=replace)
    )


@changing
@topic_option
@title_option
@body_option
@body_file_option
def contradict(knowledge: Knowledge, topic: str, title: str, body: str) -> Any:
    """Queue what was seen against a bullet. Until it is resolved, hits do not promote."""
    return knowledge.change("queue", lambda curator: curator.contradict(topic, title, body))


@changing
@click.argument("verdict", type=_VERDICTS, required=False)
@click.option("--topic")
@click.option("--title")
def resolve(knowledge: Knowledge, verdict: str | None, topic: str | None, title: str | None) -> Any:
    """Settle a contradiction. On a terminal and with no arguments, ask about each."""
    verdicts = {(topic, title): verdict} if verdict and topic and title else {}
    if not verdicts and (verdict or topic or title or not sys.stdin.isatty()):
        raise click.UsageError(
            "Give --topic, --title and one of demote, keep, defer. `learnsite review` lists them."
        )
    for item in () if verdicts else knowledge.contradictions():
        say(f"{item.get('topic')}: {item.get('title')}\n  {item.get('correctionText')}")
        verdicts[str(item.get("topic")), str(item.get("title"))] = click.prompt(
            "Verdict", "defer", type=_VERDICTS
        )

    def act(curator: Any) -> None:
        for pair, chosen in verdicts.items():
            curator.resolve(*pair, chosen)

    return knowledge.change("resolve", act)


@changing
@click.option("--name", required=True)
@click.option("--definition", help="What it means. A term that is there may keep its own.")
@click.option("--alias", "aliases", multiple=True, help="Another word for it.")
@click.option("--not", "unlike", multiple=True, help="A word that it must not be confused with.")
def term(knowledge: Knowledge, **fields: Any) -> Any:
    """Define a glossary term, or add to one."""
    from learnsite.systems.rota.commands import Term

    return knowledge.term(Term(**fields)), None


@changing
@topic_option
@title_option
@click.option("--rule", required=True)
@click.option("--why", required=True)
@click.option("--forbids", required=True)
@click.option("--permits", required=True)
@path_option
@click.option("--supersedes", metavar="TITLE", help="The decision that this one replaces.")
def decide(knowledge: Knowledge, **fields: Any) -> Any:
    """Record a hard boundary."""
    from learnsite.systems.rota.commands import Decision

    plan = knowledge.decide(Decision(**fields))
    return plan, None if plan.changes else {
        "note": "That title is there already, and keeps its text."
    }


@command.command()
@click.argument("topics", nargs=-1)
@click.option("--topic", "more", multiple=True, help="The same as an argument.")
@repo_option
@json_option
def query(topics: tuple[str, ...], more: tuple[str, ...], repo: str | None, as_json: bool) -> None:
    """Print what is live on these topics, the shared folder included."""
    answers = _open(repo).query(topics + more)
    if as_json:
        print_json({"results": answers})
        return
    for (topic, scope), group in groupby(
        answers, key=lambda answer: (answer["topic"], answer["scope"])
    ):
        say(f"## {topic}" + ("" if scope == "umbrella" else f" ({scope})"))
        for answer in group:
            mark = (
                " (decision)"
                if answer["kind"] == "decision"
                else " (provisional)" * (answer["status"] == "provisional")
            )
            say(f"- **{answer['title']}**{mark} — " + answer["body"].replace("\n", "\n  "))
    if not answers:
        say("Nothing is known on that.")
