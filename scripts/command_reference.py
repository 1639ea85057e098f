"""Write the manual's two command references from the commands' help. `make commands` runs this."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import click

from learnsite.cli import FAILED, FOUND, GROUPS, WRONG_USAGE, main
from learnsite.cli.help import examples_of

MANUAL = Path(__file__).parents[1] / "docs_src"

_NOTICE = (
    "<!-- `make commands` writes this page. To change it, edit the help in learnsite/cli/. -->"
)
_GENERAL_INTRODUCTION = f"""\
# Commands

```
learnsite [-C DIR] COMMAND
```

`-C` names the repository. The default is the nearest folder, at or above the working directory,
that contains `.git`, `.tickets`, `.atl`, `.rota`, `.hv`, `.learning-ledger`,
or a `mkdocs.yml` that lists learnsite.

`learnsite COMMAND --help` prints the text below, and `learnsite --version` prints the release.
The examples run in `example/`, in learnsite's source. The five systems have
[their own commands](systems/commands.md).

| Exit status | Meaning |
|---|---|
| 0 | Done |
| {FOUND} | A check found something |
| {WRONG_USAGE} | Wrong usage or options |
| {FAILED} | Refused or failed, including any operating system error |"""
_SYSTEMS_INTRODUCTION = """\
# Commands for the five systems

`-C` and the exit statuses are the same as for [the other commands](../commands.md)."""
_SHARED_INTRODUCTION = """\
## Shared options

Several commands have these options. Each command's section says which ones it takes."""


class _Option(NamedTuple):
    flags: str  # as the help shows them, such as "-d, --site-dir DIR"
    meaning: str


def pages() -> dict[Path, str]:
    """Return the text of each page by its path. The last group of commands has its own page."""
    *general, (_, system_commands) = GROUPS.items()
    return {
        MANUAL / "commands.md": _page(_GENERAL_INTRODUCTION, dict(general)),
        MANUAL / "systems/commands.md": _page(_SYSTEMS_INTRODUCTION, {"Commands": system_commands}),
    }


def commands_below(parent: click.Context) -> Iterator[click.Context]:
    """Yield the context of every subcommand, at any depth."""
    if isinstance(parent.command, click.Group):
        yield from _commands(parent, parent.command.list_commands(parent))


def _commands(parent: click.Context, names: list[str]) -> Iterator[click.Context]:
    """Yield the context of each named subcommand, followed by its own subcommands."""
    assert isinstance(parent.command, click.Group)
    for name in names:
        command = parent.command.get_command(parent, name)
        assert command is not None
        context = click.Context(command, parent, info_name=name)
        yield context
        yield from commands_below(context)


def _page(introduction: str, groups: dict[str, list[str]]) -> str:
    """Return one page. An option that several of its commands have is explained once."""
    top = click.Context(main, info_name="learnsite")
    sections = {heading: list(_commands(top, names)) for heading, names in groups.items()}
    uses = Counter(
        option
        for contexts in sections.values()
        for context in contexts
        for option in _options(context)
    )
    shared = [option for option, count in uses.items() if count > 1]

    parts = [_NOTICE, introduction, _SHARED_INTRODUCTION, _option_list(shared)]
    for heading, contexts in sections.items():
        parts.append(f"## {heading}")
        for context in contexts:
            parts += _paragraphs(context, shared)
    return "\n\n".join(parts) + "\n"


def _paragraphs(context: click.Context, shared: list[_Option]) -> Iterator[str]:
    """Yield the heading, description, examples and options of one command."""
    command = context.command
    is_subcommand = context.parent is not context.find_root()
    yield f"{'####' if is_subcommand else '###'} {context.command_path}"

    usage = command.collect_usage_pieces(context)
    if any(isinstance(parameter, click.Argument) for parameter in command.params):
        yield f"`{context.command_path} {' '.join(usage)}`"

    # The summary opens the first paragraph, which saves a line for each command.
    yield inspect.cleandoc(command.help or "").replace("\n\n", "\n", 1)

    if examples := examples_of(command):
        # A single example needs no caption, since the description explains it.
        lines = [
            f"# {example.purpose}\n{example.typed}" if len(examples) > 1 else example.typed
            for example in examples
        ]
        yield "\n".join(["```sh", *lines, "```"])

    options = _options(context)
    if own := [option for option in options if option not in shared]:
        yield _option_list(own)
    if names := [f"`{_long_name(option)}`" for option in options if option in shared]:
        yield f"[Shared options](#shared-options): {', '.join(names)}."


def _options(context: click.Context) -> list[_Option]:
    """Return a command's options, without the hidden ones and `--help`."""
    options = [one for one in context.command.params if isinstance(one, click.Option)]
    records = [option.get_help_record(context) for option in options]
    return [_Option(*record) for record in records if record]


def _option_list(options: Iterable[_Option]) -> str:
    return "\n".join(f"- `{option.flags}`: {option.meaning}" for option in options)


def _long_name(option: _Option) -> str:
    """Return an option's first long flag: "--site-dir" for "-d, --site-dir DIR"."""
    return next(word for word in option.flags.split() if word.startswith("--")).rstrip(",")


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
