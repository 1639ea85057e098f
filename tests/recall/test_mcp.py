"""The server, as a process of its own, driven by the SDK's client."""

import os
import re
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.catalog.claims.cases import outdated
from tests.harness import Repo
from tests.platforms import symlink
from tests.samples import SEARCHED


class Agent:
    def __init__(self, portal, client):
        self.tools = portal.call(client.list_tools).tools
        self._call = lambda name, arguments: portal.call(client.call_tool, name, arguments)

    def ask(self, name, *, fails=False, **arguments):
        result = self._call(name, arguments)
        (content,) = result.content
        assert result.is_error == fails, content.text
        return content.text


@contextmanager
def connected(repo, *flags, **options):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "learnsite", "mcp", *flags],
        cwd=repo.root,
        env=dict(os.environ),
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Agent(portal, client)


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("mcp") / "repo").write(SEARCHED)
    lessons = [f'- **L{n}** — {"Mind it. " * 200}<!-- paths: ["src/**"] -->\n' for n in range(50)]
    repo.write(
        {
            "src/ring/weights.py": "canary",
            ".env": "canary",
            "../outside.md": "canary",
            ".rota/KNOWLEDGE.md": "## Ring\n" + "".join(lessons),
        }
    )
    symlink(repo.root / ".atl/wiki/link.md", repo.root.with_name("outside.md"))
    return repo


@pytest.fixture(scope="module")
def agent(notes):
    with connected(notes) as connection:
        yield connection


def test_every_tool_is_described_and_read_only(agent):
    assert [tool.name for tool in agent.tools] == ["search", "read", "recall", "changes"]
    for tool in agent.tools:
        assert tool.description
        assert tool.annotations.read_only_hint


def test_with_write_an_agent_adds_confirms_and_retires_a_note(repo):
    repo.write({"src/pay.py": ""}).commit()
    with connected(repo, "--write") as writer:
        writing = [tool.name for tool in writer.tools if not tool.annotations.read_only_hint]
        assert writing == ["add_note", "confirm_note", "retire_note"]
        before = repo.snapshot()
        assert "path: " in writer.ask("add_note", title="T", body="B", paths=["../x"], fails=True)
        assert repo.changed_since(before) == []

        added = writer.ask("add_note", title="Round once", body="At the end.", paths=["src"])
        (name,) = re.findall(r"\[id: (.*)\]", added)
        assert "At the end." in writer.ask("recall", path="pay.py")
        assert "Checked today" in writer.ask("confirm_note", id=name)
        assert "Retired" in writer.ask("retire_note", id=name, reason="We use decimals")
        assert "Nothing is known" in writer.ask("recall", path="pay.py")


def test_a_result_leads_to_its_section(agent):
    found = agent.ask("search", query="why does an upload time out?", limit=1)
    assert "Operations › Slow transfers" in found
    (name,) = re.findall(r"\[id: (.*)\]", found)
    text = agent.ask("read", id=name, section="slow transfers")
    assert text.startswith(".atl/wiki/operations.md:127: Operations (wiki)\n\n## Slow transfers")
    assert text.endswith("passes it on.")


@pytest.mark.parametrize(
    "name", ["T-0042", ".tickets/t-0042/ticket.md:5", "{root}/.tickets/t-0042/ticket.md"]
)
def test_an_entry_can_be_read_by_what_an_agent_has_at_hand(agent, notes, name):
    assert "# Rotate the signing key" in agent.ask("read", id=name.format(root=notes.root))


def test_a_long_entry_comes_whole_in_short_parts(agent):
    parts = [agent.ask("read", id="wiki:operations")]
    while more := re.search(r"with offset (\d+)", parts[-1]):
        parts.append(agent.ask("read", id="wiki:operations", offset=int(more[1])))
    assert len(parts) == 2
    assert max(map(len, parts)) < 8_500
    assert "".join(parts).count("Routine work") == 140


def test_recall_is_short_and_names_what_it_leaves_out(agent, notes):
    text = agent.ask("recall", path="src/ring/weights.py")
    assert len(text) < 10_000
    assert "These bear on it too:" in text
    assert agent.ask("recall", path="weights.py") == text
    assert agent.ask("recall", path=str(notes.root / "src/ring/weights.py")) == text
    assert "Mind it." in agent.ask("read", id=re.findall(r"\[id: (.*)\]", text)[-1])


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("search", {}, "query"),
        ("search", {"query": " "}, "empty"),
        ("search", {"query": ["a"]}, "string"),
        ("search", {"query": "a", "limit": 0}, "limit"),
        ("search", {"query": "a", "limit": 5000}, "limit"),
        ("search", {"query": "a", "kind": "recipe"}, "wiki, note"),
        ("read", {"id": "wiki:absent"}, "No entry"),
        ("read", {"id": ".env"}, "No entry"),
        ("read", {"id": "src/ring/weights.py"}, "No entry"),
        ("read", {"id": "../outside.md"}, "No entry"),
        ("read", {"id": ".atl/wiki/link.md"}, "No entry"),
        ("read", {"id": ".rota/KNOWLEDGE.md"}, "knowledge:ring#l0"),
        ("read", {"id": "wiki:operations", "section": "Absent"}, "Backups | Slow transfers"),
        ("read", {"id": "wiki:operations", "offset": 10**30}, "past the end"),
        ("read", {"id": "wiki:operations", "offset": -1}, "offset"),
        ("recall", {"path": "../outside.md"}, "outside"),
        ("recall", {"path": ".atl/wiki/link.md"}, "outside"),
        ("recall", {"path": "a\0b"}, "path of a file"),
        ("changes", {}, "not a git repository"),
        ("write", {}, "Unknown tool"),
    ],
)
def test_a_bad_call_is_an_error_that_says_why(agent, tool, arguments, said):
    text = agent.ask(tool, fails=True, **arguments)
    assert said in text
    assert "canary" not in text


def test_it_follows_the_repository_writes_nothing_and_serves_an_older_client(repo):
    repo.write({"CLAUDE.md": "# Project\n", ".atl/wiki/a.md": "# A\n\nQuince."})
    with connected(repo, mode="legacy") as agent:
        assert "wiki:a" in agent.ask("search", query="quince")
        (repo.root / ".atl/wiki/a.md").unlink()
        before = repo.write({".atl/wiki/b.md": "# B\n\nQuince."}).snapshot()
        assert re.findall(r"id: (.*)\]", agent.ask("search", query="quince")) == ["wiki:b"]
        agent.ask("read", id="wiki:a", fails=True)
        assert repo.changed_since(before) == []

        repo.write({"mkdocs.yml": "plugins: [{learnsite: {wrong: 1}}]"})
        assert "wrong" in agent.ask("search", query="quince", fails=True)
        (repo.root / "mkdocs.yml").unlink()
        assert "Quince." in agent.ask("read", id=".atl/wiki/b.md")


def test_changes_gives_what_diff_does(repo):
    repo.write({"a.py": "", ".atl/wiki/a.md": "# A\n\nMind `a.py`."}).commit()
    repo.write({"a.py": "changed", ".atl/wiki/b.md": "# B"})
    with connected(repo) as agent:
        text = agent.ask("changes")
        assert re.findall(r"id: (.*)\]", text) == ["wiki:b", "wiki:a"]
        assert re.sub(r" \[id: .*\]", "", text) == repo.run("diff").stdout.strip()
        assert "Git knows no '--output=x'" in agent.ask("changes", base="--output=x", fails=True)


def test_without_the_sdk_it_says_what_to_install(repo):
    script = "import runpy, sys; sys.modules['mcp'] = None; runpy.run_module('learnsite', run_name='__main__')"
    done = repo.call(sys.executable, "-c", script, "mcp", status=3)
    assert "pip install 'mcp>=" in done.stderr
    assert done.stdout == ""


def test_every_tool_warns_of_a_failed_claim(repo):
    outdated(repo, {".atl/wiki/glaze.md": "# Glaze\n\nCall `mix_glaze` of `src/glaze.py`."})
    with connected(repo) as agent:
        answers = [
            agent.ask("search", query="glaze"),
            agent.ask("read", id="wiki:glaze"),
            agent.ask("recall", path="src/glaze.py"),
            agent.ask("changes", base="HEAD~1"),
        ]
    assert all("was renamed to `blend_glaze`" in answer for answer in answers)
