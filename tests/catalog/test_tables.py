"""The tables of problem codes and of agent hosts."""

import re

import pytest

from learnsite.model.hosts import HOSTS
from learnsite.model.problem import Problem
from learnsite.model.problem_codes import CODES
from tests.harness import PROJECT


def test_a_problem_needs_a_code_from_the_table():
    with pytest.raises(AssertionError, match="problem_codes"):
        Problem("info", "ded-link", "a.md", 1, "It is dead.", "Mend it.")


def test_the_manual_names_every_code():
    page = (PROJECT / "docs_src/problems.md").read_text("utf-8")
    assert set(CODES) - set(re.findall(r"`([a-z0-9-]+)`", page)) == set()


@pytest.mark.parametrize("host", [host for host in HOSTS if host.rules], ids=lambda host: host.name)
def test_a_hosts_rules_are_entries(repo, host):
    paths = {f"{folder}/style{host.rules.suffix}" for folder in host.rules.folders}
    entries = repo.write(dict.fromkeys(paths, "Use tabs.")).entries().values()
    assert {entry.source for entry in entries if entry.type == "rule"} == paths


@pytest.mark.parametrize("host", [host for host in HOSTS if host.mcp], ids=lambda host: host.name)
def test_init_gives_a_host_the_skill_and_the_server(repo, host):
    repo.run("init", "--agent", host.name)
    assert "learnsite" in repo.read(host.mcp.settings)
    assert "learnsite search" in repo.read(f"{host.skills[0]}/learnsite/SKILL.md")
