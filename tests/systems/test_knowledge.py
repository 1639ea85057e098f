"""The `knowledge` commands."""

import difflib
import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from learnsite.systems.rota import knowledge_parser
from tests.harness import Repo

TODAY = date.today().isoformat()
FILE = ".rota/KNOWLEDGE.md"
TIERS = ".rota/knowledge-tier.json"
OLD = '- **Purge** — Slow. <!-- paths: ["web/**"] --> <!-- 2026-01-01 -->\n'
PURGE = ("--topic", "caching", "--title", " purge ")


@pytest.fixture
def rota(repo):
    return repo.write(
        {FILE: f"# Knowledge\n\n## Caching\n\n{OLD}## Testing\n", "AGENTS.md": "# A\n"}
    )


def tier(repo):
    return repo.entries()["knowledge:caching#purge"].status


def as_rota_writes(data):
    return json.dumps(data, indent=2) + "\n"


def test_add_goes_first_in_its_topic_or_makes_one_in_order(rota):
    add_keys = ("add", "--topic", "caching", "--title", "Keys", "--body", "Locale.")
    add_rows = ("add", "--topic", "Data", "--title", "Rows", "--body-file", "-")
    for _ in range(2):
        rota.run("knowledge", *add_keys, "--path", "a/**", "--path", "*.md")
        rota.run("knowledge", *add_rows, input="Few.\n")
    keys = f'- **Keys** — Locale. <!-- paths: ["a/**","*.md"] --> <!-- {TODAY} -->\n'
    rows = f"- **Rows** — Few. <!-- {TODAY} -->\n"
    expected = f"# Knowledge\n\n## Caching\n\n{keys}{OLD}\n## Data\n\n{rows}\n## Testing\n"
    assert rota.read(FILE) == expected
    record = {"tier": "provisional", "hits": 0, "lastSeen": TODAY}
    sidecar = {"version": 1, "entries": {"Caching::Keys": record, "Data::Rows": record}}
    assert rota.read(TIERS) == as_rota_writes(sidecar)
    assert "- Caching\n- Data\n- Testing\n" in rota.read("AGENTS.md")


@pytest.mark.parametrize(
    ("verdict", "after", "still_waiting"),
    [("keep", "confirmed", 0), ("demote", "deprecated", 0), ("defer", "provisional", 1)],
)
def test_a_contradiction_blocks_promotion_until_it_is_resolved(rota, verdict, after, still_waiting):
    rota.write({".rota/config.json": {"learn": {"promoteThreshold": 1}}})
    for _ in range(2):
        rota.run("knowledge", "contradict", *PURGE, "--text", "It was fast.")
    assert rota.json("knowledge", "hit", *PURGE)["tier"] == "provisional"
    assert len(rota.json("review")["waiting"]) == 1
    rota.run("knowledge", "resolve", verdict, *PURGE)
    rota.run("knowledge", "hit", *PURGE)
    assert tier(rota) == after
    assert len(rota.json("review")["waiting"]) == still_waiting


def test_the_tier_file_keeps_its_version_unknown_fields_and_buffered_hits(rota):
    record = {"tier": "provisional", "hits": 1, "lastSeen": "2026-01-01", "mine": True}
    data = {"version": 2, "extra": "é", "entries": {"Q2FjaGluZw.UHVyZ2U": record}}
    buffered = '{"topic": "Caching", "title": "Purge", "date": "2026-01-02"}\n'
    rota.write({TIERS: data, ".rota/knowledge-hits.jsonl": buffered})
    assert rota.json("knowledge", "hit", *PURGE)["hits"] == 3
    assert tier(rota) == "confirmed"
    for command, name in (("deprecate", "deprecated"), ("promote", "confirmed")):
        rota.run("knowledge", command, *PURGE)
        record.update(tier=name, hits=2, lastSeen=TODAY)
        assert rota.read(TIERS) == as_rota_writes(data)


def test_eight_processes_recording_fifty_hits_each_count_four_hundred(rota):
    script = """if True:
        from learnsite.cli import main
        arguments = ["knowledge", "hit", "--topic", "Caching", "--title", "Purge"]
        for _ in range(50):
            main(arguments, standalone_mode=False)
    """
    processes = [
        subprocess.Popen([sys.executable, "-c", script], cwd=rota.root, stdout=subprocess.DEVNULL)
        for _ in range(8)
    ]
    assert [process.wait() for process in processes] == [0] * 8
    assert json.loads(rota.read(TIERS))["entries"]["Caching::Purge"]["hits"] == 400


def test_amend_adds_to_the_body_or_rewrites_it(rota):
    for _ in range(2):
        rota.run("knowledge", "amend", *PURGE, "--body", "Wait.")
    assert OLD.replace("Slow.", "Slow. Wait.") in rota.read(FILE)
    rota.run("knowledge", "amend", *PURGE, "--body", "Fast.", "--replace")
    assert OLD.replace("Slow.", "Fast.") in rota.read(FILE)


def test_terms_are_sorted_and_an_alias_has_one_owner(rota):
    term = ("knowledge", "term", "--definition", "A thing.")
    for _ in range(2):
        rota.run(*term, "--name", "shard", "--alias", "slice", "--not", "replica")
        for name in ("zone", "Index", "shard"):
            rota.run(*term, "--name", name)
    assert [entry.title for entry in rota.entries("term").values()] == ["Index", "shard", "zone"]
    shard = (
        "- **shard** — A thing.\n"
        "  - **Aliases:** slice\n"
        "  - **Not:** replica\n"
        f"  <!-- {TODAY} -->\n"
    )
    assert f"-->\n\n{shard}\n- **zone**" in rota.read(FILE)
    refused = rota.run(*term, "--name", "x", "--alias", "Slice", status=2)
    assert "--alias" in refused.stderr


def test_decide_writes_rotas_form_and_supersedes(rota):
    decide = ("knowledge", "decide", "--topic", "Storage")
    parts = ("--rule", "Rule.", "--why", "Why.", "--forbids", "- Blobs.", "--permits", "Icons.")
    for _ in range(2):
        rota.run(*decide, *parts, "--title", "Old")
        rota.run(*decide, *parts, "--title", "New", "--path", "db/**", "--supersedes", "old")
    body = "Rule.\n\n*Why.* Why.\n\n**Forbids.**\n- Blobs.\n\n**Permits.** Icons.\n\n"
    new = f'### New\n\n{body}<!-- paths: ["db/**"] -->\n\n<!-- {TODAY} -->\n'
    old = f'### Old\n\n{body}*Status.* Superseded {TODAY} by "New".\n\n<!-- {TODAY} -->\n'
    assert rota.read(".rota/DECISIONS.md") == f"# Decisions\n\n## Storage\n\n{new}\n{old}"


def test_scope_follows_the_working_directory_and_query_reads_the_shared_folder(rota, tmp_path):
    shared = Repo(tmp_path / "shared").write({"README.md": "# Shared\n"})
    rota.write(
        {
            ".rota/repos.json": {"repos": [{"name": "web", "path": "./web"}]},
            ".rota/config.json": {"knowledge": {"external": str(shared.root)}},
        }
    )
    web = Repo(rota.root / "web").commit()
    add = ("knowledge", "add", "--topic", "Caching: Edge", "--body", "Text.")
    web.call(sys.executable, "-m", "learnsite", *add, "--title", "Local")
    for title in ("First", "General", "General"):
        rota.run(*add, "--title", title, "--external")
    assert "**Local**" in rota.read(".rota/knowledge/web/KNOWLEDGE.md")
    assert shared.read("README.md").count("(topics/caching-edge.md)") == 1

    by_part = web.json("knowledge", "query", "edge")["results"]
    assert [(result["title"], result["scope"]) for result in by_part] == [
        ("Local", "web"),
        ("General", "external"),
        ("First", "external"),
    ]
    by_whole_name = rota.json("knowledge", "query", "CACHING")["results"]
    assert [result["title"] for result in by_whole_name] == ["Purge"]


def test_a_title_in_two_scopes_asks_which_is_meant(rota):
    rota.write({".rota/repos.json": {"repos": [{"name": "web", "path": "./web"}]}})
    rota.write({".rota/knowledge/web/KNOWLEDGE.md": f"## Caching\n{OLD}"})
    web = Repo(rota.root / "web").commit()
    hit = ("knowledge", "hit", "--topic", "Caching", "--title", "Purge")
    assert web.run(*hit, status=2).stderr == "Error: --title: 'Purge' is ambiguous; give --repo.\n"
    assert web.json(*hit, "--repo", "web")["hits"] == 1


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        (("add", "--topic", "T", "--title", "a*b", "--body", "x"), "--title"),
        (("add", "--topic", "T", "--title", "a", "--body", "x\ny"), "--body"),
        (("add", "--topic", "T", "--title", "a", "--body", "x --> y"), "--body"),
        (("add", "--topic", "T", "--title", "a", "--body", "x", "--path", "../a"), "--path"),
        (("add", "--topic", "T", "--title", "a", "--body", "x", "--repo", "none"), "--repo"),
        (("add", "--topic", "Caching:", "--title", "a", "--body", "x"), "--topic"),
        (("add", "--topic", "T", "--title", ":focus styles", "--body", "x"), "--title"),
        (("term", "--name", "new", "--alias", "a"), "--definition"),
        (("hit", "--topic", "Caching", "--title", "Unknown"), "--title"),
    ],
)
def test_bad_input_names_the_field_and_writes_nothing(rota, arguments, field):
    before = rota.snapshot()
    assert field in rota.run("knowledge", *arguments, status=2).stderr
    assert rota.changed_since(before) == []


def line_changes(repo, before):
    """Return how many lines were added since a snapshot, and how many were removed."""
    marks = []
    for path in repo.changed_since(before):
        if not path.endswith(".lock"):
            diff = difflib.ndiff(before[path].decode().split("\n"), repo.read(path).split("\n"))
            marks.extend(line[0] for line in diff)
    return marks.count("+"), marks.count("-")


@pytest.mark.parametrize("name", ["rota", "rota-early", "rota-synthetic"])
def test_on_the_corpora_each_command_changes_only_the_lines_it_must(corpus, name):
    repo = corpus(name)
    repo.run("sync")
    topic = next(
        topic
        for topic in knowledge_parser.topics(repo.read(FILE))
        if topic.bullets and not topic.is_glossary
    )
    which = ("--topic", topic.name, "--title", topic.bullets[0].title)
    commands = {
        ("hit", *which): 4,
        ("promote", *which): 1,
        ("amend", *which, "--body", "More."): 1,
        ("add", "--topic", topic.name, "--title", "New", "--body", "B."): 0,
    }
    for command, most_removed in commands.items():
        before = repo.snapshot()
        repo.run("knowledge", *command)
        added, removed = line_changes(repo, before)
        assert 0 < added <= 6
        assert removed <= most_removed


def test_amend_takes_a_wrapped_bullet_whole(repo):
    rest = "  - A sub-bullet.\n- **Next** — Kept.\n"
    head = "## Caching\n- **Purge** — "
    repo.write({FILE: f"{head}It takes a\n  whole minute. <!-- 2026-01-01 -->\n{rest}"})
    repo.run("knowledge", "amend", *PURGE, "--body", "Wait.")
    assert repo.read(FILE) == f"{head}It takes a\n  whole minute. Wait. <!-- 2026-01-01 -->\n{rest}"
    repo.run("knowledge", "amend", *PURGE, "--body", "Fast.", "--replace")
    assert repo.read(FILE) == f"{head}Fast. <!-- 2026-01-01 -->\n{rest}"


@pytest.mark.parametrize("definition", [(), ("--definition", "A part of a table.")])
def test_a_term_keeps_its_other_lines_and_its_lists_are_merged(repo, definition):
    def glossary(aliases, unlike):
        return (
            "## Glossary\n\n"
            "- **shard** — A part of a table.\n"
            "  Each has one owner.\n"
            f"  - **Aliases:** {aliases}\n"
            "  - **Example:** orders 1 to 999\n"
            f"  - **Not:** {unlike}\n"
            "  <!-- 2026-01-01 -->\n"
        )

    repo.write({FILE: glossary("slice", "replica")})
    lists = ("--alias", "part", "--alias", "Slice", "--not", "copy")
    repo.run("knowledge", "term", "--name", "Shard", *definition, *lists)
    assert repo.read(FILE) == glossary("slice, part", "replica, copy")


def test_a_count_written_as_a_float_is_a_count(rota):
    record = {"tier": "confirmed", "hits": 4.0}
    rota.write({TIERS: {"version": 1, "entries": {"Caching::Purge": record}}})
    rota.run("knowledge", "hit", *PURGE)
    assert '"hits": 5,' in rota.read(TIERS)


def test_a_status_line_holds_no_quote_inside_its_quotes_and_still_leads_on(rota):
    parts = ("--topic", "T", "--rule", "R.", "--why", "W.", "--forbids", "F.", "--permits", "P.")
    rota.run("knowledge", "decide", *parts, "--title", "Old")
    title = 'Use the "media" service'
    rota.run("knowledge", "decide", *parts, "--title", title, "--supersedes", "Old")
    status = f"""*Status.* Superseded {TODAY} by "Use the 'media' service".\n"""
    assert status in rota.read(".rota/DECISIONS.md")
    assert rota.entries()["decision:t#old"].links == ["decision:t#use-the-media-service"]


def test_it_works_where_no_relative_path_leads_to_the_home_or_temporary_folder(rota):
    """On Windows, `relpath` raises for a path on another drive."""
    script = """if True:
        import os, runpy
        def relpath(path, start=".", relpath=os.path.relpath):
            if len({f"{os.sep}repo" in os.path.abspath(one) for one in (path, start)}) > 1:
                raise ValueError("path is on mount 'C:', start on mount 'D:'")
            return relpath(path, start)
        os.path.relpath = relpath
        runpy.run_module("learnsite", run_name="__main__")
    """
    rota.write({".rota/repos.json": {"repos": [{"name": "far", "path": str(Path.home())}]}})
    for command in (
        ("knowledge", "hit", *PURGE),
        ("recall", Path.home() / "a.py"),
        ("build", "-d", "../site"),
    ):
        rota.call(sys.executable, "-c", script, *command)
    assert json.loads(rota.read(TIERS))["entries"]["Caching::Purge"]["hits"] == 1
    assert (rota.root.parent / "site/knowledge/caching/index.html").is_file()


def test_nothing_is_added_inside_a_comment_or_above_a_topics_introduction(repo):
    comment = "<!--\n## Old\n- **B** — Gone.\n-->\n"
    repo.write({FILE: f"## Caching\n\nRead this first.\n\n{OLD}\n{comment}"})
    for topic in ("Caching", "Deploy"):
        repo.run("knowledge", "add", "--topic", topic, "--title", "New", "--body", "Text.")
    new = f"- **New** — Text. <!-- {TODAY} -->\n"
    expected = f"## Caching\n\nRead this first.\n\n{new}{OLD}\n{comment}\n## Deploy\n\n{new}"
    assert repo.read(FILE) == expected
