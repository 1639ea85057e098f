"""The help of each command, its examples, and the reference that is made from them."""

import json
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import learnsite.cli
from learnsite.cli import FOUND, GROUPS, main
from learnsite.cli.help import examples_of, summary_of
from scripts import command_reference
from tests.harness import PROJECT, Repo

COLUMNS = 80
EVENT = {
    "session_id": "s-41",
    "role": "assistant",
    "event_type": "test",
    "context_track": "execution",
    "text": "All passed.",
    "reason_summary": "Before a release",
}
EDIT = {
    "session_id": "s-41",
    "tool_name": "Edit",
    "tool_input": {"file_path": "src/tidewater/payments.py"},
}
SIGNAL = {
    "type": "concept",
    "title": "Slack water",
    "body": "The tide stands still for minutes.",
    "evidence": ["src/tidewater/weather.py"],
}
# The files that examples name, and a reader would bring.
INPUTS = {
    "event.json": EDIT,
    "events.ndjson": EVENT,
    "lessons.json": [{"topic": "refunds", "kind": "discovery", "body": "A refund takes days."}],
    "session.json": {"session_id": "s-41", "signals": [SIGNAL]},
}
# These do not end, or take seconds. Their examples are only parsed.
NOT_RUN = ("serve", "mcp", "build", "export")
STATUSES = {"learnsite ledger audit": FOUND}  # the example's ledger has a failure to show


TOP = click.Context(main, info_name="learnsite", **main.context_settings)
COMMANDS = {context.command_path: context for context in command_reference.commands_below(TOP)}
EXAMPLES = [
    (name, example.typed.replace("\\\n", ""))
    for name, context in COMMANDS.items()
    for example in examples_of(context.command)
]
RUN = [(name, typed) for name, typed in EXAMPLES if name.split()[1] not in NOT_RUN]


def help_of(*words):
    """Return what `--help` prints on a terminal of the usual width."""
    # click leaves two columns of a terminal free.
    done = CliRunner().invoke(
        main, [*words, "--help"], prog_name="learnsite", terminal_width=COLUMNS - 2
    )
    assert done.exit_code == 0
    return done.output


def split(typed):
    """Return an example's arguments, and the file that it gives as standard input, if any."""
    line, _, redirected = typed.partition(" < ")
    return shlex.split(line)[1:], redirected


@pytest.fixture(scope="module")
def example_project(tmp_path_factory):
    """Return a copy of `example/` with two commits, and the files that the examples read."""
    root = shutil.copytree(PROJECT / "example", tmp_path_factory.mktemp("help") / "example")
    return Repo(root).commit().write(INPUTS).commit()


@pytest.fixture
def in_example(example_project, monkeypatch):
    monkeypatch.chdir(example_project.root)


def test_every_command_is_in_exactly_one_group():
    modules = Path(learnsite.cli.__file__).parent.glob("*_command.py")
    written = [module.stem.removesuffix("_command") for module in modules]
    grouped = [name for names in GROUPS.values() for name in names]
    assert sorted(grouped) == sorted(written)


def test_the_help_shows_each_command_in_its_group_with_a_summary_line_and_an_example():
    text = help_of()
    for heading, names in GROUPS.items():
        section = text.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
        rows = re.findall(r"^  (\w+) +(.+)\n +\$ learnsite \1\b", section, re.MULTILINE)
        summaries = [summary_of(COMMANDS[f"learnsite {name}"].command) for name in names]
        assert rows == list(zip(names, summaries, strict=True))


@pytest.mark.parametrize("name", ["learnsite", *COMMANDS])
def test_a_help_has_an_example_and_fits_the_terminal(name):
    text = help_of(*name.split()[1:])
    assert f"$ {name}" in text
    assert [line for line in text.splitlines() if len(line) >= COLUMNS] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_and_argument_is_explained(name):
    command = COMMANDS[name].command
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            assert parameter.help, parameter.name
        else:
            assert parameter.human_readable_name.strip("[]") in command.help


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_names_every_choice(name):
    text = help_of(*name.split()[1:])
    joined = re.sub(r"-\n +", "-", text)  # a line may end at a hyphen
    for parameter in COMMANDS[name].command.params:
        for choice in getattr(parameter.type, "choices", ()):
            assert choice in joined


def test_ledger_log_names_every_value_that_its_schema_allows():
    schema = json.loads((PROJECT / "learnsite/schemas/ledger-event.schema.json").read_bytes())
    options = {one.name: one for one in COMMANDS["learnsite ledger log"].command.params}
    for field, rule in schema["properties"].items():
        words = re.findall(r"\w+", options[field].help)
        assert set(rule.get("enum", ())) - {None} <= set(words), field
        assert ("Required" in words) == (field in schema["required"]), field


@pytest.mark.parametrize(("name", "typed"), EXAMPLES)
@pytest.mark.usefixtures("in_example")
def test_an_example_is_accepted_by_its_own_command(name, typed):
    words = name.split()[1:]
    arguments, _ = split(typed)
    assert arguments[: len(words)] == words
    context = COMMANDS[name]
    context.command.make_context(name, arguments[len(words) :], context.parent).close()


@pytest.mark.parametrize(("name", "typed"), RUN)
@pytest.mark.usefixtures("in_example")
def test_an_example_works_in_the_example_project(name, typed):
    arguments, redirected = split(typed)
    # All share one copy of the project, so none may change it.
    if any("--dry-run" in parameter.opts for parameter in COMMANDS[name].command.params):
        arguments.append("--dry-run")
    given = Path(redirected).read_bytes() if redirected else None
    done = CliRunner().invoke(main, arguments, input=given, catch_exceptions=False)
    assert done.exit_code == STATUSES.get(name, 0), done.output
    assert done.stdout


def test_the_reference_is_what_the_commands_give():
    for path, text in command_reference.pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run `make commands`."


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_shows_a_command_once_with_all_its_options(name):
    pages = "\n".join(command_reference.pages().values())
    (section,) = re.findall(rf"^#+ {name}\n(.*?)(?=^##|\Z)", pages, re.DOTALL | re.MULTILINE)
    for parameter in COMMANDS[name].command.params:
        if isinstance(parameter, click.Option) and not parameter.hidden:
            assert any(flag in section for flag in parameter.opts), parameter.name
