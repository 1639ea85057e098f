"""`diff` and `check --since`, on real branches."""

import os

import comrak
import pytest
from bs4 import BeautifulSoup

from tests.harness import child
from tests.platforms import allowed

LONG = "The pump must be primed by hand before the first frost, or its seal cracks and it leaks."
KNOWLEDGE = """
    ## Pumps
    - **Prime first** — Fill the housing with water before each start.
    - **Check the seal** — Look for drips under the shaft every week.
    - **Old belt** — The flat belt slips whenever the shed is damp.
    - **Drain it** — Open the lowest plug when the season ends. <!-- paths: ["pump/**"] -->
    - **Wear gloves** — The casing gets hot after an hour of work.
"""
LISTS = ("added", "changed", "retired", "removed", "moved", "affected")


@pytest.fixture
def branch(repo):
    """Return a repository on a branch that has just left `main`."""
    repo.write(
        {
            "pump/seal.py": "1",
            "valve.py": "1",
            "CLAUDE.md": "# Project\n",
            ".gitignore": "*.local.md\n",
            ".atl/wiki/pump.md": f"# Pump\n\n{LONG}",
            ".atl/wiki/seal.md": "# Seal\n\nMind `pump/seal.py`.",
            ".atl/wiki/valve.md": "# Valve\n\nMind `valve.py`.",
            ".atl/wiki/well.md": "# Well\n\nIt is deep.",
            ".rota/KNOWLEDGE.md": KNOWLEDGE,
            "agents/a/agent.md": "# A\n",
        }
    ).run("sync")
    repo.commit().git("checkout", "-qb", "work")
    return repo


def listed(repo, *arguments):
    report = repo.json("diff", *arguments)
    return {name: [one["title"] for one in report[name]] for name in LISTS if report[name]}


def test_nothing_has_changed_on_a_new_branch(branch):
    assert listed(branch) == {}
    assert "No knowledge has changed since" in branch.run("diff").stdout


def test_notes_committed_or_not_since_the_merge_base(branch):
    branch.write({".atl/wiki/new.md": "# New"}).git("rm", "-q", ".atl/wiki/well.md")
    branch.commit().git("checkout", "-q", "main")
    branch.write({".atl/wiki/theirs.md": "# Theirs"}).commit().git("checkout", "-q", "work")
    branch.write(
        {
            ".atl/wiki/seal.md": "# Seal\n\nReplace it yearly.",
            ".atl/wiki/valve.md": "---\nstatus: deprecated\n---\n# Valve\n\nMind `valve.py`.",
            ".atl/wiki/pump.md": f"# Pump\r\n\r\n{LONG.replace(', or', ',  or')}\r\n".encode(),
            ".atl/wiki/mine.local.md": "# Mine",
        }
    )
    expected = {"added": ["New"], "changed": ["Seal"], "retired": ["Valve"], "removed": ["Well"]}
    assert listed(branch, "main") == expected
    branch.commit().git("merge", "-q", "--no-edit", "main")
    assert listed(branch) == expected


def test_a_rename_is_no_removal_even_with_an_edit(branch):
    wiki = branch.root / ".atl/wiki"
    (wiki / "well.md").rename(wiki / "shaft.md")
    (wiki / "pump.md").unlink()
    branch.write({".atl/wiki/water/lift.md": f"# Lift\n\n{LONG} Badly."})
    assert listed(branch) == {"changed": ["Lift"], "moved": ["Well"]}
    assert branch.json("diff")["changed"][0]["was"]["source"] == ".atl/wiki/pump.md"


def test_single_bullets(branch):
    text = (
        KNOWLEDGE.replace("## Pumps", "## Pumps\n    - **Oil it** — Two drops a month.")
        .replace("**Prime first**", "**Prime it**")
        .replace("every week", "daily")
        .replace("    - **Wear gloves** — The casing gets hot after an hour of work.\n", "")
    )
    tiers = {"entries": {"Pumps::Old belt": {"tier": "deprecated"}, "Pumps::Drain it": {"hits": 1}}}
    branch.write({".rota/KNOWLEDGE.md": text, ".rota/knowledge-tier.json": tiers})
    assert listed(branch) == {
        "added": ["Oil it"],
        "changed": ["Prime it", "Check the seal"],
        "retired": ["Old belt"],
        "removed": ["Wear gloves"],
    }


def test_a_managed_block_is_no_change_but_agents_load_it(branch):
    branch.write({"agents/a/children/x.md": child("X.", "# X"), ".atl/wiki/new.md": "# New"})
    branch.run("sync")
    assert listed(branch) == {"added": ["New", "X"]}
    (load,) = [one for one in branch.json("diff")["always_loaded"] if one["agent"] == "claude"]
    assert load["files"] == ["CLAUDE.md"]
    assert load["after"] > load["before"] > 0


def test_affected_is_what_cites_or_covers_touched_code_and_was_not_updated(branch):
    (branch.root / "pump/seal.py").unlink()
    branch.write(
        {"pump/new.py": "", "valve.py": "2", ".atl/wiki/valve.md": "# Valve\n\n`valve.py`"}
    )
    affected = branch.json("diff")["affected"]
    assert [(one["title"], one["paths"]) for one in affected] == [
        ("Seal", ["pump/seal.py"]),
        ("Drain it", ["pump/new.py", "pump/seal.py"]),
    ]


def test_in_markdown_a_title_or_summary_stays_text(branch):
    title = "<img src=x> ](y) | **a** `b` @kim #12 :tada: $x$ https://a.example www.a.example \\"
    head = f"---\ntitle: '{title}'\nsummary: '![i](j) `<h1>` ~~k~~'\n---\n"
    branch.write({allowed(".atl/wiki/<b>_c_.md"): head})
    extensions = comrak.ExtensionOptions()
    extensions.autolink = extensions.table = extensions.strikethrough = True
    rendering = comrak.RenderOptions()
    rendering.unsafe_ = True
    markdown = branch.run("diff", "--markdown").stdout
    html = comrak.render_markdown(markdown, extension_options=extensions, render_options=rendering)
    (item,) = BeautifulSoup(html, "lxml").select("li")
    assert [tag.name for tag in item.find_all()] == ["strong", "sub", "br"]
    assert item.strong.get_text().replace("\u2060", "") == title
    assert "@kim" not in item.get_text()


@pytest.mark.parametrize("command", [("diff",), ("check", "--since")])
def test_a_base_that_cannot_be_used_gets_the_remedy(branch, command):
    assert "Name a branch, a tag or a hash" in branch.run(*command, "nowhere", status=2).stderr
    branch.write({"a": ""}).commit()
    shallow = branch.clone("--depth", "1", "--no-single-branch")
    for base in ("main", "nowhere"):
        assert "fetch-depth: 0" in shallow.run(*command, base, status=3).stderr
    shallow.git("fetch", "-q", "--unshallow")
    shallow.run(*command, "main")  # which it has only as origin/main


def test_the_base_of_a_pull_request_is_the_default(branch):
    branch.write({".atl/wiki/first.md": "# First"}).commit().git("checkout", "-qb", "stacked")
    branch.write({".atl/wiki/second.md": "# Second"})
    report = branch.json("diff", env=os.environ | {"GITHUB_BASE_REF": "work"})
    assert [one["title"] for one in report["added"]] == ["Second"]


def new_problems(repo, status):
    found = repo.json("check", "--since", "main", status=status)["problems"]
    return [(one["code"], one["path"], one["line"]) for one in found if one["code"] != "orphan"]


def test_check_since_passes_over_old_problems_whatever_moved(repo):
    old = f"{LONG}\n\n[x](gone.md)\n"
    stale = "<!-- wiki:index:start -->\n<!-- wiki:index:end -->\n"
    repo.write({".atl/wiki/a.md": old, "CLAUDE.md": stale}).commit().git("checkout", "-qb", "work")
    repo.run("check", status=1)
    (repo.root / ".atl/wiki/a.md").unlink()
    repo.write({".atl/wiki/b.md": f"# Moved\n\n{old}", "CLAUDE.md": f"# Project\n\n{stale}"})
    assert new_problems(repo, 0) == []

    repo.write({".atl/wiki/b.md": f"[again](gone.md)\n\n{old}\n[y](lost.md)"})
    assert new_problems(repo, 1) == [
        ("dead-link", ".atl/wiki/b.md", 1),
        ("dead-link", ".atl/wiki/b.md", 7),
    ]


def test_check_since_follows_a_note_to_another_folder_and_a_target_to_its_new_name(repo):
    wiki = ".atl/wiki"
    repo.write({f"{wiki}/a.md": f"{LONG} [x](gone.md)", f"{wiki}/b.md": "[y](one.md#absent)"})
    repo.write({f"{wiki}/one.md": "# One", f"{wiki}/deep/c.md": "# C"}).commit()
    repo.git("checkout", "-qb", "work")
    repo.git("mv", f"{wiki}/a.md", f"{wiki}/deep/a.md")
    repo.git("mv", f"{wiki}/one.md", f"{wiki}/uno.md")
    assert new_problems(repo.write({f"{wiki}/b.md": "[y](uno.md#absent)"}), 0) == []


def test_check_since_finds_what_a_change_breaks_in_files_that_it_leaves_alone(branch):
    branch.git("rm", "-q", "valve.py", ".atl/wiki/well.md")
    codes = [(code, path) for code, path, _ in new_problems(branch.commit(), 1)]
    assert ("code-gone", ".atl/wiki/valve.md") in codes
    assert ("stale-block", "CLAUDE.md") in codes
