import json
import re
import shlex
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnsite.model.hosts import CLAUDE
from learnsite.setup import mcp_settings
from tests.harness import PROJECT

SKILL = (PROJECT / "learnsite/setup/SKILL.md").read_text("utf-8")
CLAUDES_SKILL = ".claude/skills/learnsite/SKILL.md"
SHARED_SKILL = ".agents/skills/learnsite/SKILL.md"


def test_the_skill_can_be_installed_alone(repo):
    repo.run("init", "--skill")
    assert list(repo.snapshot()) == [CLAUDES_SKILL]
    assert list(repo.entries()) == ["skill:learnsite"]


@pytest.mark.parametrize(
    ("agent", "skill", "settings"),
    [
        ("claude", CLAUDES_SKILL, ".mcp.json"),
        ("Codex", SHARED_SKILL, ".codex/config.toml"),
        ("cursor", SHARED_SKILL, ".cursor/mcp.json"),
    ],
)
def test_each_agent_gets_the_skill_and_a_command_that_serves(repo, agent, skill, settings):
    repo.run("init", "--agent", agent, "--dry-run")
    assert repo.snapshot() == {}
    assert "git-ignored" not in repo.run("init", "--agent", agent).stdout
    assert set(repo.snapshot()) == {skill, settings}
    assert repo.json("init", "--agent", agent)["changes"] == []

    text = repo.read(settings)
    is_toml = settings.endswith(".toml")
    servers = tomllib.loads(text)["mcp_servers"] if is_toml else json.loads(text)["mcpServers"]
    assert servers["learnsite"]["command"] == "learnsite"
    arguments = [one.replace("${workspaceFolder}", ".") for one in servers["learnsite"]["args"]]
    assert "MCP server" in repo.call(sys.executable, "-m", "learnsite", *arguments, "--help").stdout


def test_cursor_gets_no_second_copy_of_a_skill_that_it_reads(repo):
    repo.run("init", "--agent", "cursor", "--agent", "claude")
    assert set(repo.snapshot()) == {CLAUDES_SKILL, ".mcp.json", ".cursor/mcp.json"}


def test_every_other_byte_of_the_settings_stays(repo):
    head = '\ufeff{\r\n\t"n": 1.50,\r\n\t"mcpServers": {\r\n\t\t"é": {"args": ["}", "\\u00e9"]}'
    tail = "\r\n\t}\r\n}"
    toml = '# Mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "x"  # why'
    repo.write({".mcp.json": (head + tail).encode(), ".codex/config.toml": toml.encode()})
    repo.run("init", "--agent", "claude", "--agent", "codex")
    assert repo.read(".mcp.json").startswith(f'{head},\r\n\t\t"learnsite": {{\r\n')
    assert repo.read(".mcp.json").endswith(tail)
    assert repo.read(".codex/config.toml").startswith(f"{toml}\r\n\r\n[mcp_servers.learnsite]\r\n")


VALUES = st.recursive(
    st.none() | st.integers() | st.text('{}",:\\ é', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("a{", max_size=2), inner),
    max_leaves=6,
)
OBJECTS = st.dictionaries(st.text('a,"}', max_size=2), VALUES, max_size=3)


@given(OBJECTS, st.none() | OBJECTS, OBJECTS, st.sampled_from([None, 0, 2, "\t"]))
def test_any_json_gains_our_server_and_nothing_else(first, servers, last, indent):
    settings = first | ({} if servers is None else {"mcpServers": servers}) | last
    written = json.loads(
        mcp_settings.with_server(CLAUDE.mcp, None, json.dumps(settings, indent=indent))
    )
    assert written["mcpServers"].pop("learnsite")["args"] == ["mcp"]
    assert written == {"mcpServers": {}} | settings


@pytest.mark.parametrize(
    ("agent", "path", "text", "said"),
    [
        ("claude", ".mcp.json", '{\n// mine\n"mcpServers": {}}', ".mcp.json:2: This is not JSON"),
        ("claude", ".mcp.json", '{"mcpServers": []}', "`mcpServers` is an object"),
        ("cursor", ".cursor/mcp.json", "[]", "not an object"),
        ("codex", ".codex/config.toml", "model = ", "not TOML"),
        (
            "codex",
            ".codex/config.toml",
            'mcp_servers = {a = {command = "x"}}',
            "a table of its own",
        ),
    ],
)
def test_settings_that_cannot_take_it_are_refused_and_kept(repo, agent, path, text, said):
    assert said in repo.write({path: text}).run("init", "--agent", agent, status=3).stderr
    assert repo.read(path) == text


def test_a_server_and_a_skill_that_someone_changed_are_kept(repo):
    files = {".mcp.json": {"mcpServers": {"learnsite": {"command": "uvx"}}}, CLAUDES_SKILL: "Mine."}
    before = repo.write(files).snapshot()
    assert "SKILL.md is left as it is" in repo.run("init", "--agent", "claude").stdout
    assert repo.changed_since(before) == []


def test_the_skill_of_an_earlier_release_is_renewed(repo):
    repo.write({CLAUDES_SKILL: (PROJECT / "tests/cli/released-skill.txt").read_bytes()})
    repo.run("init", "--skill")
    assert repo.read(CLAUDES_SKILL) == SKILL


def test_it_warns_of_each_place_that_git_ignores(repo):
    repo.write({".gitignore": ".claude/\n.cursor\n"}).commit()
    advice = repo.json("init", "--agent", "claude", "--agent", "cursor")["advice"]
    ignored = re.findall(r"(\S+) is git-ignored", " ".join(advice))
    assert ignored == [CLAUDES_SKILL, ".cursor/mcp.json"]


def test_every_command_and_flag_in_the_skill_exists(repo):
    lines = set(re.findall(r"`learnsite ([^`]*)`", SKILL))
    assert {"recall PATH", "note confirm ID"} <= lines
    for line in lines:
        words = shlex.split(line)
        command = [word for word in words[:2] if word.isalpha() and word.islower()]
        usage = repo.run(*command, "--help").stdout
        for flag in (word for word in words if word.startswith("--")):
            assert flag in usage, line


def test_the_skills_note_is_found_in_a_repository_with_no_system(repo):
    command = re.search(r"```sh\nlearnsite (.*?)```", SKILL, re.DOTALL)[1].replace("\\\n", "")
    repo.write({"web/upload.py": ""}).run("init", "--agent", "codex")
    repo.commit().run(*shlex.split(command))
    assert [hit["kind"] for hit in repo.json("search", "504 gateway")["results"]] == ["solution"]
    assert "Always send the body in chunks." in repo.run("recall", "web/upload.py").stdout
