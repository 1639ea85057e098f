"""The release's commands, options, JSON fields and URLs. Later releases may only add to them."""

import json

import pytest
from mkdocs.plugins import get_plugins

from tests.harness import Repo
from tests.release import observe, scenario
from tests.release.observe import released

COMMANDS = released("commands")
FIELDS = released("fields")


@pytest.fixture(scope="module")
def commands():
    return observe.commands()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return observe.released_repository(tmp_path_factory.mktemp("site")).build("--strict")


@pytest.fixture(scope="module")
def reports(tmp_path_factory, site):
    """Return today's answers to everything that the release was asked."""
    repo = scenario.start(Repo(tmp_path_factory.mktemp("recording") / "orchard"))
    reports = scenario.perform(repo, scenario.RECORDING)

    repo = observe.released_repository(tmp_path_factory.mktemp("reading"))
    reports |= scenario.perform(repo, scenario.READING)
    reports |= scenario.hook_answers(repo)
    reports["learnsite.load"] = observe.loaded(repo)
    reports["catalog.json"] = json.loads(site.text("catalog.json"))
    return reports | scenario.perform(repo.write(scenario.FAULTS), scenario.WITH_FAULTS)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_keeps_its_flags_and_arguments(commands, command):
    for name, before in COMMANDS[command].items():
        assert name in commands[command]
        now = commands[command][name]
        assert now["takes_value"] == before["takes_value"], name
        if before["repeats"]:
            assert now["repeats"], name
        if now["choices"] is not None:
            assert before["choices"] is not None, name
            assert set(before["choices"]) <= set(now["choices"]), name


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_requires_nothing_more(commands, command):
    def required(parameters):
        return {name for name, parameter in parameters.items() if parameter["required"]}

    assert required(commands[command]) <= required(COMMANDS[command])


def option_errors(setting, folder):
    plugin = get_plugins()["learnsite"].load()()
    errors, warnings = plugin.load_config(setting, str(folder / "mkdocs.yml"))
    return errors + warnings


@pytest.mark.parametrize("setting", released("options"), ids=" ".join)
def test_the_plugin_accepts_the_releases_options(setting, tmp_path):
    assert option_errors(setting, tmp_path) == []


def test_the_plugin_does_not_accept_just_anything(tmp_path):
    assert option_errors({"no_such_option": 1}, tmp_path) != []


@pytest.mark.parametrize("name", FIELDS)
def test_a_report_keeps_its_fields_and_their_types(reports, name):
    now = observe.field_types(reports[name])
    assert {path: now.get(path) for path in FIELDS[name]} == FIELDS[name]


def test_every_command_with_a_json_flag_has_a_pinned_report():
    for command, parameters in COMMANDS.items():
        if "--json" in parameters:
            assert any(f"learnsite {name}".startswith(command) for name in FIELDS), command


def test_entries_keep_their_ids_and_urls(site):
    before = {entry["id"]: entry["url"] for entry in released("entries")}
    assert {name: entry["url"] for name, entry in site.catalog.items()} == before
    assert site.dead_links() == []


def test_the_site_keeps_every_url(site):
    assert set(released("urls")) - set(observe.urls(site)) == set()
