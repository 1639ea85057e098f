"""The `learnsite` command. Each subcommand is a module, imported only when it is called."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

import click

from learnsite import cache, progress
from learnsite.cli.help import Group
from learnsite.errors import FieldError, LearnsiteError, UsageError, describe

# The exit statuses.
FOUND = 1  # a check found something
WRONG_USAGE = 2
FAILED = 3  # the command failed, or refused to write

# The commands under their headings, in the order that `--help` and the manual show them.
GROUPS = {
    "Start here": ["serve", "search", "check", "sync", "init"],
    "Publish the site": ["build", "export"],
    "Look after the notes": ["note", "review", "list", "diff"],
    "Bring the notes to an agent": ["recall", "hook", "mcp", "index"],
    "Record lessons (only if you use the tool named)": [
        "sweep",
        "capture",
        "knowledge",
        "session",
        "ledger",
    ],
}
_COMMANDS = [name for names in GROUPS.values() for name in names]

# The top of a long help scrolls off the screen, so the end repeats where to start.
_EPILOG = """New here? Run `learnsite serve` in your repository.

`learnsite COMMAND --help` explains a command, its options and its terms."""


class _LazyGroup(Group):
    """A group that imports a command's module only when that command is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def headings(self, ctx: click.Context) -> dict[str, list[str]]:
        return GROUPS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}_command").command
        return command


def _only_one(context: click.Context, _: click.Parameter, folders: tuple[Path, ...]) -> Path | None:
    if len(folders) > 1:
        raise click.UsageError(
            "-C takes one folder. For several repositories, give the folder that holds them, "
            "or list them in the option `repositories` of a mkdocs.yml.",
            context,
        )
    return folders[0] if folders else None


@click.group(
    cls=_LazyGroup, epilog=_EPILOG, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option(
    "-C",
    "folder",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    multiple=True,
    callback=_only_one,
    help="The repository, or a folder of several, if not the current one. Put it before COMMAND.",
)
@click.version_option(package_name="learnsite")
def main(folder: Path | None) -> None:
    """Turn the notes that coding agents leave in a repository into one searchable site.

    It reads instruction files, decisions, specs, plans, tickets and wikis in place, and needs
    no configuration.
    """
    click.get_current_context().with_resource(cache.using(cache.Memory()))
    progress.enable()


def run() -> None:
    """Run the command line. This is the one place where errors become exit statuses."""
    gc.set_threshold(*cache.GC_THRESHOLDS)
    atexit.register(gc.freeze)  # skips the last collection, a tenth of a short command's time
    _set_encodings()
    try:
        # On Windows, click would replace a glob such as `--path "src/**"` with what it matches.
        main(prog_name="learnsite", windows_expand_args=False)
    except (LearnsiteError, OSError) as error:
        # A field's name is that of its flag, except for the argument ID.
        dashes = "--" if isinstance(error, FieldError) and error.field != "id" else ""
        click.echo(f"Error: {dashes}{describe(error)}", err=True)
        _drop_unwritable_output()
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILED)


def _set_encodings() -> None:
    """Use UTF-8 for pipes and files. Windows would default to a legacy code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            # A title must not crash a console that cannot show it.
            stream.reconfigure(encoding=encoding, errors="replace")


def _drop_unwritable_output() -> None:
    """Discard buffered standard output if it cannot be written.

    Otherwise Python would retry the flush at exit, fail, and replace our exit status.
    """
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
