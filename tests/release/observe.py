"""Describe what learnsite offers, in the same way for the release and for today's code."""

import json
import os
import shlex
import shutil
from collections import defaultdict
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path

import click
from click.testing import CliRunner

import learnsite
from learnsite.cli import main
from tests.harness import Repo

DATA = Path(__file__).with_name("data")
ROOT_PLACEHOLDER = "ROOT"
TRANSCRIPT_TIME = 1_772_400_000  # 1 March 2026
JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


def released(name):
    """Return one of the JSON files that the release wrote."""
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))


def state_key(repo):
    """Return the key under which the state file of `capture` knows this repository."""
    return str(repo.root.resolve()).replace(os.sep, "-")


def date_transcript(repo):
    """Set the transcript's modification time, which the state file holds and git does not."""
    os.utime(repo.root / "transcript.jsonl", (TRANSCRIPT_TIME, TRANSCRIPT_TIME))
    return repo


def released_repository(folder):
    """Return a copy of the repository that the release recorded in."""
    repo = Repo(shutil.copytree(DATA / "repository", folder / "orchard"))
    state = repo.read("state.json").replace(ROOT_PLACEHOLDER, state_key(repo))
    return date_transcript(repo.write({"state.json": state.encode()}))


def run(repo, command, given="", status=0):
    """Run a command and return its JSON. It runs in this process, since there are many."""
    arguments = ["-C", str(repo.root), *shlex.split(command)]
    with chdir(repo.root):
        result = CliRunner().invoke(main, arguments, input=given, catch_exceptions=False)
    assert result.exit_code == status, f"{command}: {result.output}"
    return json.loads(result.stdout)


def commands():
    """Return each command's flags by name and its arguments by position."""
    top = click.Context(main, info_name="learnsite", **main.context_settings)
    return dict(_commands_below(top))


def _commands_below(context):
    command = context.command
    parameters = {}
    position = 0
    for parameter in command.get_params(context):
        if isinstance(parameter, click.Argument):
            position += 1
            names = [f"argument {position}"]
        else:
            names = parameter.opts + parameter.secondary_opts
        parameters |= dict.fromkeys(names, _describe(parameter))
    yield _command_name(context), parameters

    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            subcommand = command.get_command(context, name)
            yield from _commands_below(click.Context(subcommand, context, info_name=name))


def _command_name(context):
    if context.parent is None:
        return context.info_name
    return f"{_command_name(context.parent)} {context.info_name}"


def _describe(parameter):
    choices = getattr(parameter.type, "choices", None)
    return {
        "takes_value": not getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or parameter.nargs == -1,
        "required": parameter.required,
        "choices": list(choices) if choices else None,
    }


def field_types(report):
    """Return the types that each field has, by a path such as `.changes[].path`."""
    types = defaultdict(set)

    def visit(value, path):
        types[path].add(JSON_TYPES.get(type(value), type(value).__name__))
        if isinstance(value, dict):
            for name, member in value.items():
                visit(member, f"{path}.{name}")
        elif isinstance(value, list):
            for item in value:
                visit(item, f"{path}[]")

    visit(report, "")
    return {path: sorted(names) for path, names in types.items() if path}


def loaded(repo):
    """Return what `learnsite.load` gives, as dictionaries and lists."""
    return asdict(learnsite.load(root=str(repo.root)))


def urls(site):
    """Return the paths of a site's files, less those whose names hold a hash or a version."""
    files = filter(Path.is_file, site.folder.rglob("*"))
    paths = (file.relative_to(site.folder).as_posix() for file in files)
    return sorted(path for path in paths if not path.startswith(("assets/", "pagefind/")))
