"""The commands and the MCP server in a hub."""

import json
import os
import re
import shutil
import tomllib

import pytest

import learnsite
from tests.harness import Repo
from tests.hub.team import configure, member, team
from tests.platforms import symlink
from tests.recall.test_mcp import connected


@pytest.fixture(scope="module")
def clones(tmp_path_factory):
    return team(tmp_path_factory.mktemp("hub") / "work")


@pytest.fixture
def hub(clones, tmp_path):
    return Repo(shutil.copytree(clones.root, tmp_path / "work"))


def found(repo, *arguments):
    results = repo.json("search", *arguments)["results"]
    return [(result["repository"], result["title"]) for result in results]


def test_search_covers_all_and_can_be_narrowed(clones):
    assert found(clones, "refund paid twice") == [("api", "Refunds"), ("web", "Checkout")]
    assert found(clones, "refund paid twice", "--repository", "WEB") == [("web", "Checkout")]
    assert {name for name, _ in found(clones, "changelog")} == {"api", "web", "infra"}
    assert clones.run("search", "kubernetes").stdout.startswith("infra/docs/README.md:3: Runbook")
    refused = clones.run("search", "x", "--repository", "ap", status=2).stderr
    assert "It has: api, infra, web." in refused


def test_a_word_is_corrected_or_unknown_only_if_no_member_has_it(clones):
    report = clones.json("search", "kubernetse refund zzyzx")
    assert (report["corrected"], report["unknown"]) == ("kubernetes refund zzyzx", ["zzyzx"])


def test_search_ranks_as_if_one_repository_had_all_the_notes(tmp_path):
    # On its own, `small` takes "cache" for rare, and "lease" for common.
    notes = {f"big/.atl/wiki/c{n}.md": f"# Page {n}\n\nThe cache {'is ' * n}" for n in range(9)}
    notes |= {f"small/.atl/wiki/l{n}.md": f"# Leaf {n}\n\nThe lease {'is ' * n}" for n in range(3)}
    notes["small/.atl/wiki/c.md"] = "# Odd\n\nA cache, a cache."
    hub = Repo(tmp_path / "hub").write(notes)
    for name in ("big", "small"):
        member(hub, name).commit()
    one = Repo(tmp_path / "one").write({name.partition("/")[2]: notes[name] for name in notes})
    titles = [title for _, title in found(hub, "cache lease")]
    assert titles == [title for _, title in found(one, "cache lease")]
    assert titles[0] == "Leaf 0"
    assert found(hub, "cache lease", "--repository", "small")[0] == ("small", "Odd")


@pytest.mark.parametrize("path", ["api/src/pay.py", "src/pay.py", "pay.py", "API/pay.py"])
def test_recall_answers_from_the_files_own_repository(clones, path):
    (result,) = clones.json("recall", path)["results"]
    assert (result["repository"], result["title"]) == ("api", "Refunds")


def test_recall_does_not_guess_between_members(clones):
    assert (
        "api/src/main.py, web/src/main.py" in clones.run("recall", "src/main.py", status=2).stderr
    )
    assert clones.json("recall", "web/src/pay.py")["results"] == []


def test_list_check_and_load_name_the_repository(clones):
    entries = clones.json("list")["entries"]
    own = member(clones, "api").json("list")["entries"]
    assert [one for one in entries if one["repository"] == "api"] == [
        one | {"repository": "api", "url": f"api/{one['url']}"} for one in own
    ]
    assert [vars(entry) for entry in learnsite.load(clones.root).entries] == entries
    (problem,) = clones.json("check", status=1)["problems"]
    assert (problem["repository"], problem["path"]) == ("api", "CLAUDE.md")
    assert "warning: api/CLAUDE.md:3: " in clones.run("check", status=1).stdout
    clones.run("check", "--repository", "web")
    assert clones.json("list", "--skipped")["skipped"] == []


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["-C", ".", "list"], "`repositories`"),
        (["check", "--fix"], "writes into no repository"),
        (["mcp", "--write"], "--write and --hub"),
        (["list", "--at", "HEAD"], "--at needs one"),
    ],
)
def test_wrong_usage_points_the_way(clones, arguments, hint):
    assert hint in " ".join(clones.run(*arguments, status=2).stderr.split())


def test_a_member_that_is_missing_broken_or_named_twice_costs_a_problem(hub):
    member(hub, "web").write({"mkdocs.yml": "plugins: [learnsite: {"})
    configure(member(hub, "infra"), root="../api")
    listed = ["api", "gone", "web", "infra", {"path": "api/", "name": "again"}]
    listed += [{"path": "web", "name": "../up"}, {"path": "api/src", "name": "API"}]
    configure(hub, repositories=listed)
    problems = hub.json("check", status=1)["problems"]
    assert {(one["target"], one["code"]) for one in problems if not one["repository"]} == {
        ("gone", "missing-repository"),
        ("web", "broken-repository"),
        ("infra", "broken-repository"),
        ("../up", "broken-repository"),
        ("again", "duplicate-repository"),
        ("API", "duplicate-repository"),
    }
    searched = hub.run("search", "changelog")
    assert re.findall(r"^\w+/", searched.stdout, re.MULTILINE) == ["api/"]
    assert searched.stderr.count("error: mkdocs.yml:1: The repository") == 6


def test_the_list_may_lie_in_a_mkdocs_yml_at_any_depth(hub):
    config = "site_name: T\nplugins: [learnsite: {root: ../.., repositories: [../api]}]"
    handbook = member(hub, "handbook").write({"tools/site/mkdocs.yml": config}).commit()
    assert found(handbook, "refund paid twice") == [("api", "Refunds")]
    assert "would write into" in handbook.run("build", "-d", "../api/out", status=3).stderr
    assert not (hub.root / "api/out").exists()


def test_with_no_list_links_and_worktrees_are_left_out_and_own_notes_stay(hub, tmp_path):
    symlink(hub.root / "a-link", Repo(tmp_path / "other").write({"A.md": "# A"}).commit().root)
    member(hub, "web").git("worktree", "add", "-q", "../a-branch")
    member(hub, "assets").write({"README.md": "# Logos"}).commit()
    member(hub, "infra").write({"mkdocs.yml": "plugins: [learnsite: {"})
    listed = hub.write({"CLAUDE.md": "# For all"}).run("list", "--json")
    names = {entry["repository"] for entry in json.loads(listed.stdout)["entries"]}
    assert names == {None, "api", "assets-repository", "web"}
    codes = re.findall(r"\[(\S+)]$", listed.stderr, re.MULTILINE)
    assert codes == ["duplicate-repository", "outside-root", "broken-repository"]


def test_a_repository_is_no_hub_of_the_clones_in_it_until_it_lists_them(hub):
    hub.git("init", "-q")
    assert "the option `repositories`" in hub.run("list").stderr
    hub.write({"pkg/.atl/wiki/a.md": "# A", "pkg/README.md": "# Pkg", "TEAM.md": "# Team"})
    configure(hub, repositories=["pkg", {"path": ".", "name": "top"}])
    sources = [(one["repository"], one["source"]) for one in hub.json("list")["entries"]]
    assert sorted(sources) == [("pkg", ".atl/wiki/a.md"), ("pkg", "README.md"), ("top", "TEAM.md")]


def test_only_a_folder_of_clones_is_spared_the_advice_on_history(hub):
    assert hub.write({"TEAM.md": "# Team"}).problems("no-history") == []
    assert len(configure(hub, repositories=["api"]).problems("no-history")) == 1


def test_an_agent_in_one_repository_finds_what_the_others_learned(hub, clones):
    web = member(hub, "web")
    web.run("init", "--agent", "claude", "--agent", "codex")
    for folder in (clones.root, hub.root, hub.root):
        web.run("init", "--agent", "claude", "--agent", "codex", "--hub", folder)
    arguments = json.loads(web.read(".mcp.json"))["mcpServers"]["learnsite"]["args"]
    assert arguments == ["mcp", "--hub", ".."]
    in_codex = tomllib.loads(web.read(".codex/config.toml"))["mcp_servers"]["learnsite"]
    assert in_codex["args"] == arguments

    before = hub.snapshot()
    with connected(web, *arguments[1:], "--write") as agent:
        name = re.search(r"\[id: (.+)]", agent.ask("search", query="refund paid twice"))[1]
        assert agent.ask("read", id=name).startswith("api/docs/solutions/refunds.md:1: Refunds")
        assert agent.ask("read", id="solution:release").startswith("web/")
        assert "[id: api/" not in agent.ask("search", query="refund", repository="web")
        assert "Checkout" in agent.ask("recall", path="src/cart.js")
        assert "Refunds" in agent.ask("recall", path=str(hub.root / "api/src/pay.py"))
        assert "learnsite" in agent.ask("changes")  # the new skill
        agent.ask("retire_note", id=name, reason="Old", fails=True)
        agent.ask("add_note", title="Debounce the cart", body="Or it flickers.")
    assert {path.partition("/")[0] for path in hub.changed_since(before)} == {"web"}


def test_the_hubs_own_server_asks_which_repository_and_leaves_its_git_folder_alone(hub):
    os.utime(hub.root / "api/src/pay.py", (1, 1))  # git would now refresh its index
    before = hub.snapshot()
    with connected(hub) as agent:
        assert "infra/solution:release" in agent.ask("read", id="solution:release", fails=True)
        assert "api, infra, web" in agent.ask("changes", fails=True)
        assert "Refunds" not in agent.ask("changes", repository="api")
    assert hub.changed_since(before) == []


def test_an_agent_whose_hub_is_not_on_this_machine_has_its_own_repository(clones):
    with connected(member(clones, "web"), "--hub", "../nowhere") as agent:
        assert agent.ask("search", query="refund").startswith("docs/solutions/checkout.md")
