import os
import sys

from tests.harness import Repo, Site, child
from tests.platforms import symlink
from tests.recording import close, give, signal
from tests.samples import ODD_PRIVATE_HEADS, PRIVATE, candidate, learnings


def test_nothing_of_an_unpublished_source_is_in_the_output(repo):
    repo.write(
        {
            ".gitignore": "ignored.*\n",
            ".atl/wiki/open.md": "[a](private.md) [[private]] ![[private]] ![[mine.local]] ![b](ignored.png) [c](ignored.md)",
            ".atl/wiki/private.md": f"{PRIVATE}# canary\n",
            ".atl/wiki/draft.md": "---\npublish: false\n---\n# canary\n",
            ".atl/wiki/mine.local.md": "# canary\n",
            ".atl/wiki/hr/pay.md": "# canary\n",
            ".atl/wiki/ignored.md": "# canary\n",
            ".atl/wiki/ignored.png": "canary",
            ".atl/wiki/index.md": "- [private](private.md) — canary\n",
            ".atl/journal/2026-01-01.md": "# canary\n",
            ".atl/wiki/a/twin.md": "",
            ".atl/wiki/canary/twin.md": PRIVATE,
            ".atl/wiki/links.md": "[label](canary/twin.md) [[twin]] <!-- canary --> [ref][r]\n\n[r]: canary/twin.md",
            ".learning-ledger/raw/2026-01-01.ndjson": '{"reason_summary": "canary", "leakage_audit_result": "fail"}',
            "agents/a/agent.md": "# A\n",
            "agents/a/children/canary.md": "---\nprivate: yes\nknowledge-base-summary: canary\n---\n",
            "agents/a/children/shown.md": child("Shown."),
            "agents/canary/agent.md": PRIVATE,
            "agents/canary/children/x.md": child("canary"),
            ".tickets/t-0001/ticket.md": "# Open\n",
            ".tickets/t-0001/transcript.jsonl": '{"text": "canary"}',
            ".tickets/t-0002/ticket.md": PRIVATE,
            ".tickets/t-0002/plan.md": "# canary\n",
            ".tickets/t-0002/learnings.md": "## Evaluator findings\n\ncanary\n",
            "LEARNINGS.md": "| Date | Ticket | Finding | Status |\n|-|-|-|-|\n| 2026-01-01 | t-0002 | canary | UNPROMOTED |\n",
        }
    )
    symlink(repo.root / ".atl/wiki/alias.md", "mine.local.md")
    site = (
        repo.configure(
            exclude=["hr/"],
            sections=["current", "tickets", "learnings", "timeline", "review", "health"],
        )
        .commit("Add canary")
        .build()
    )
    assert "canary" in repo.read("agents/a/agent.md")
    assert site.holding("canary") == []
    assert sorted(site.catalog) == [
        "agent:a",
        "child:a/shown",
        "ticket:t-0001",
        "wiki:a/twin",
        "wiki:links",
        "wiki:open",
    ]
    assert "Left out 1 source: git-ignored" in site.log
    assert site.dead_links() == []
    repo.run("export", "-d", "../export")
    assert Site(repo.root.parent / "export").holding("canary") == []


def test_nothing_that_is_in_doubt_or_that_learnsite_has_copied_is_in_the_output(repo, tmp_path):
    module = (
        Repo(tmp_path / "module")
        .write({".gitignore": "scratch.md\n", "wiki/open.md": "Open."})
        .commit()
    )
    repo.commit().add_submodule(module, ".atl")
    Repo(repo.root / "agents/nested").write({"agent.md": "# N\n", ".gitignore": "c.md\n"}).commit()
    repo.write(
        {
            f".atl/wiki/{name}.md": f"{head}\n# canary".encode()
            for name, head in ODD_PRIVATE_HEADS.items()
        }
    )
    repo.write(candidate("t-0001", evaluator="The canary."))
    repo.write(
        {
            ".gitignore": ".tickets/\ncreds.txt\n",
            ".git/info/exclude": "excluded.md\n",
            "CLAUDE.md": "# P\n",
            "LEARNINGS.md": learnings(),
            ".tickets/t-0001/ticket.md": PRIVATE,
            ".atl/wiki/scratch.md": "canary",
            ".atl/wiki/draft.md": "---\ndraft: true\n---\ncanary",
            ".atl/wiki/pay.md": f"{PRIVATE}Old canary.",
            "agents/nested/children/c.md": child("canary"),
            "wiki/concepts/excluded.md": "canary",
            "wiki/concepts/deal.md": f"{PRIVATE}# Canary deal",
            "sources/outage.md": "It failed. ^ki-a",
            "docs/kb/note.md": f"{PRIVATE}![](a.png)",
            "docs/kb/a.png": "canary",
            "docs/kb/creds.txt": "canary",
        }
    )
    give(
        repo, {"topic": "pay", "kind": "decision", "body": "New canary.", "replaces": "Old canary."}
    )
    close(repo, signal("correction", "Canary deal"))
    repo.configure(folders=["docs/kb", {"path": ".", "prefix": "all"}], commits="dates").run("sync")
    site = (
        repo.write({"sources/outage.md": "It failed again. ^ki-a"})
        .commit("Visit Canary Ltd")
        .build()
    )
    assert "wiki:open" in site.catalog
    assert site.holding("canary") == []
    assert repo.export().holding("canary") == []


def test_a_row_is_published_when_its_ticket_is_only_git_ignored(repo):
    repo.write(
        {
            ".gitignore": ".tickets/\n",
            ".tickets/t-0001/learnings.md": "# canary\n",
            "LEARNINGS.md": "| Date | Ticket | Finding | Status |\n|-|-|-|-|\n| 2026-01-01 | t-0001 | Shown. | UNPROMOTED |\n",
        }
    )
    site = repo.configure(sync="never").commit().build("--strict")
    assert site.catalog["learning:t-0001"]["source"] == "LEARNINGS.md"
    assert site.holding("canary") == []
    assert repo.configure(sync="never", include_ignored=True).build("--strict").holding("canary")


def test_ignored_sources_stay_out_where_git_is_not_installed(repo, tmp_path):
    repo.write(
        {".atl/.gitignore": "b.md\n", ".atl/wiki/a.md": "# A\n", ".atl/wiki/b.md": "# B\n"}
    ).commit()
    repo.run("build", "-d", tmp_path / "site", env=os.environ | {"PATH": sys.prefix})
    assert list(Site(tmp_path / "site").catalog) == ["wiki:a"]


def test_inside_docs_dir_each_side_honours_what_the_other_hides(repo):
    hidden = ("kb/hr.md", "kb/draft.md", "kb/old/a.png", "kb/t.jsonl", "me.local.md")
    repo.write(
        {f"docs/{name}": "canary" for name in hidden}
        | {
            "docs/own.md": f"{PRIVATE}canary",
            "docs/kb/a.md": "Shown %%canary%% `%%kept%%`",
            ".obsidian/app.json": {},
        }
    )
    repo.configure(
        site={"exclude_docs": "kb/hr.md", "draft_docs": "kb/draft.md"},
        folders=["docs/kb"],
        exclude=["docs/kb/old/"],
    )
    site = repo.build("--strict")
    assert site.note("wiki/kb/a/").get_text().split() == ["Shown", "%%kept%%"]
    assert site.holding("canary") == []


def test_the_subject_of_a_commit_that_removed_a_note_is_not_shown(repo):
    repo.write({".atl/wiki/a.md": "One.", ".atl/wiki/b.md": PRIVATE}).commit()
    (repo.root / ".atl/wiki/b.md").unlink()
    repo.write({".atl/wiki/a.md": "Two."}).commit("Drop the canary note")
    assert repo.build().holding("canary") == []
