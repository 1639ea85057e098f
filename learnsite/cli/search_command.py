"""`learnsite search`: search the entries."""

from __future__ import annotations

import click

from learnsite.cli.help import Command, example
from learnsite.cli.shared import (
    announce_commit,
    at_option,
    hint_at_hub,
    hub,
    json_option,
    kind_option,
    print_json,
    print_problems,
    repository_option,
    say,
)

_MAX_LIMIT = 1_000_000


class _SearchCommand(Command):
    """A command that suggests `--` after an unknown option.

    People search for pasted error messages, which often contain words that start with a dash.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            hint = "To search for words that start with a dash, put `--` before them."
            raise click.UsageError(f"{error.format_message()} {hint}", ctx) from None


@click.command(cls=_SearchCommand)
@click.argument("words", nargs=-1, required=True)
@kind_option
@repository_option
@click.option(
    "--limit",
    default=10,
    show_default=True,
    type=click.IntRange(1, _MAX_LIMIT),
    metavar="N",
    help="Print at most this many notes.",
)
@at_option
@json_option
@example("Ask a question:", 'search "why was a refund paid twice?"')
@example(
    "Find the top three decisions on a subject:",
    "search --kind decision --limit 3 weather",
)
def command(
    words: tuple[str, ...],
    kinds: tuple[str, ...],
    repositories: tuple[str, ...],
    limit: int,
    at: str | None,
    as_json: bool,
) -> None:
    """Find notes by a question, a symptom or a few words.

    Prints the best matches for WORDS, each with its file, line and sentence. It searches
    unpublished notes too. It matches words, and also meaning once `learnsite index` has run. To
    search for words that start with a dash, put `--` before them.
    """
    from learnsite.recall import format_results, indexes

    opened = hub(at)
    commit = None if at is None else opened.options.at
    commit_fields = announce_commit(commit, as_json=as_json)
    searched = indexes.open_each(opened, repositories, commit)
    print_problems(opened.problems, err=True)
    found = indexes.search(searched, " ".join(words), kinds, limit)
    if as_json:
        query_fields = {"corrected": found.corrected, "unknown": found.unknown}
        query_fields |= {"matched_by": found.matched_by, "notice": found.notice}
        print_json({"results": found.hits} | query_fields | commit_fields)
    else:
        say(format_results.results(found))
    if not any(index.size for index in searched.values()):
        hint_at_hub(opened)
