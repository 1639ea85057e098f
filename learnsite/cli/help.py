"""The layout of `--help`, and the `@example` decorator that adds examples to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

import click

Function = TypeVar("Function", bound=Callable[..., object])


class Example(NamedTuple):
    """An example command line, and its caption."""

    purpose: str
    typed: str  # ready to paste: each line but the last ends in a backslash


def example(purpose: str, *lines: str) -> Callable[[Function], Function]:
    """Return a decorator that adds an example. `lines` are the arguments after `learnsite`.

    A command's first example is also shown under its summary in the list of commands.
    """
    added = Example(purpose, "learnsite " + " \\\n    ".join(lines))

    def decorate(function: Function) -> Function:
        # Decorators are applied from the bottom up.
        vars(function).setdefault("examples", []).insert(0, added)
        return function

    return decorate


def examples_of(command: click.Command) -> list[Example]:
    """Return a command's own examples, without those of its subcommands."""
    return getattr(command.callback, "examples", [])


def summary_of(command: click.Command) -> str:
    """Return the first line of a command's description."""
    return (command.help or "").partition("\n")[0]


class Command(click.Command):
    """A command whose help ends with its examples."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if examples := examples_of(self):
            with formatter.section("Examples"):
                for one in examples:
                    formatter.write_text(one.purpose)
                    _write_example(formatter, one, margin=formatter.current_indent + 2)
        super().format_epilog(ctx, formatter)


class Group(Command, click.Group):
    """A group whose help lists its subcommands in definition order, each with an example."""

    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def headings(self, ctx: click.Context) -> Mapping[str, list[str]]:
        """Return the names of the subcommands under each heading of the help."""
        return {"Commands": self.list_commands(ctx)}

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # click prints the options first, but a newcomer looks for a command first.
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, names in self.headings(ctx).items():
            with formatter.section(heading):
                for name in names:
                    if command := self.get_command(ctx, name):
                        _write_row(formatter, name.ljust(width), command)


def _write_row(formatter: click.HelpFormatter, name: str, command: click.Command) -> None:
    """Write a command's name and summary, and below the summary its first example."""
    formatter.write_dl([(name, summary_of(command))])
    margin = formatter.current_indent + len(name) + 2
    for first in _examples_at_or_below(command)[:1]:
        _write_example(formatter, first, margin=margin)


def _examples_at_or_below(command: click.Command) -> list[Example]:
    subcommands = command.commands.values() if isinstance(command, click.Group) else ()
    return [one for each in (command, *subcommands) for one in examples_of(each)]


def _write_example(formatter: click.HelpFormatter, shown: Example, *, margin: int) -> None:
    """Write an example without wrapping, which would break it for copying and pasting."""
    for line in f"$ {shown.typed}".splitlines():
        formatter.write(" " * margin + click.style(line, fg="cyan") + "\n")
