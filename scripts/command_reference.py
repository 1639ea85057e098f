"""Write the manual's command reference from the commands themselves. `make commands` runs this."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from learnsite.cli import FAILED, FOUND, GROUPS, WRONG_USAGE, main
from learnsite.cli.help import examples_of, summary_of

PAGE = Path(__file__).parents[1] / "docs_src" / "commands.md"

# Nearly every command has these, so the page explains them once.
_COMMON_FLAGS = ("--dry-run", "--json")
_PREAMBLE = f"""\
<!-- `make commands` writes this page. To change it, edit the help in learnsite/cli/. -->

# Commands

```
learnsite [-C DIR] COMMAND
```

`learnsite COMMAND --help` prints what this page says of a command, and `learnsite --version` the
release. The examples take their paths and ids from `example/`, the project that comes with
learnsite's source.

`-C` names the repository. Without it, that is the nearest folder at or above the working directory
that holds `mkdocs.yml`, `.git`, `.tickets`, `.atl`, `.rota`, `.hv` or `.learning-ledger`.

A command that reports takes `--json`, and prints [one object with a `version`](api.md). Apart
from `serve` and `build`, a command that writes takes `--dry-run`, to say what would change and
write nothing.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| {FOUND} | A check found something |
| {WRONG_USAGE} | Wrong usage or options |
| {FAILED} | Refused, or failed; that includes any error of the operating system |"""


def page() -> str:
    """Return the text of the reference."""
    top = click.Context(main, info_name="learnsite")
    parts = [_PREAMBLE]
    for heading, names in GROUPS.items():
        commands = [_enter(top, name) for name in names]
        parts += [f"## {heading}", _contents(commands)]
        for command in commands:
            parts += _section(command, heading="###")
            for subcommand in subcommands(command):
                parts += _section(subcommand, heading="####")
    return "\n\n".join(parts) + "\n"


def subcommands(context: click.Context) -> list[click.Context]:
    """Return the context of each command that lies directly below this one."""
    if not isinstance(context.command, click.Group):
        return []
    return [_enter(context, name) for name in context.command.list_commands(context)]


def _enter(parent: click.Context, name: str) -> click.Context:
    assert isinstance(parent.command, click.Group)
    command = parent.command.get_command(parent, name)
    assert command is not None
    return click.Context(command, parent, info_name=name)


def _contents(commands: list[click.Context]) -> str:
    rows = ["| Command | Job |", "|---|---|"]
    for context in commands:
        anchor = context.command_path.replace(" ", "-")
        rows.append(f"| [`{context.info_name}`](#{anchor}) | {summary_of(context.command)} |")
    return "\n".join(rows)


def _section(context: click.Context, *, heading: str) -> Iterator[str]:
    """Yield the paragraphs about one command."""
    command = context.command
    usage = " ".join(command.collect_usage_pieces(context))
    yield f"{heading} {context.command_path}"
    yield f"`{context.command_path} {usage}`"
    # The summary opens the first paragraph, which saves a line for each command.
    yield inspect.cleandoc(command.help or "").replace("\n\n", "\n", 1)
    yield from _options(context)
    if examples := examples_of(command):
        lines = [f"# {example.purpose}\n{example.typed}" for example in examples]
        yield "\n".join(["```sh", *lines, "```"])


def _options(context: click.Context) -> Iterator[str]:
    """Yield the table of a command's own options, and a sentence that names the common ones."""
    options = [one for one in context.command.params if isinstance(one, click.Option)]
    rows = []
    common = []
    for option in options:
        record = option.get_help_record(context)
        if record is None:  # it is hidden
            continue
        flags, meaning = record
        if flags in _COMMON_FLAGS:
            common.append(f"`{flags}`")
        else:
            rows.append(f"| `{flags}` | {meaning} |")
    if rows:
        yield "\n".join(["| Option | Meaning |", "|---|---|", *rows])
    if common:
        verb = "also takes" if rows else "takes"
        yield f"It {verb} {' and '.join(common)}."


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
