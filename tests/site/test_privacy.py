"""Notes whose privacy is unclear, and private text that learnsite has copied elsewhere."""

import json
from datetime import date

import pytest

from tests.harness import Site, child
from tests.recording import close, event, give, signal
from tests.samples import ODD_PRIVATE_HEADS, PRIVATE, candidate, learnings, row


def test_front_matter_of_an_odd_form_withholds_and_warns(repo):
    repo.write(
        {
            f".atl/wiki/{name}.md": f"{head}\n# canary\n".encode()
            for name, head in ODD_PRIVATE_HEADS.items()
        }
    )
    site = repo.build()
    assert site.catalog == {}
    assert site.holding("canary") == []
    warned = {name for name in ODD_PRIVATE_HEADS if f".atl/wiki/{name}.md:" in site.log}
    assert warned == ODD_PRIVATE_HEADS.keys() - {"dots", "indented"}


def test_a_note_that_only_speaks_of_privacy_is_published(repo):
    notes = {
        "example": "# How to hide a note\n\n```yaml\nprivate: true\n```\n",
        "prose": "# Flags\n\nText.\n\nprivate: true\n",
        "false": "---\nprivate: false\ndraft: no\npublish: true\n---\n",
        "nested": "---\nprivate: false\npackage:\n  private: true\n---\n",
    }
    repo.write({f".atl/wiki/{name}.md": text for name, text in notes.items()})
    site = repo.build("--strict")
    assert site.catalog.keys() == {f"wiki:{name}" for name in notes}


def test_a_draft_shows_in_serve_only(repo):
    repo.write({".atl/wiki/a.md": "---\ndraft: true\n---\n# Canary", ".atl/wiki/b.md": "![[a]]"})
    site = repo.build("--strict")
    assert site.holding("canary") == []
    assert "Left out 1 source: draft" in site.log
    with repo.serve() as live:
        assert "Canary" in live.get("wiki/a/")


@pytest.fixture
def private_ticket(repo):
    finding = candidate("t-0001", evaluator="The canary finding.")
    repo.write(
        {
            ".gitignore": ".tickets/\n",
            ".tickets/t-0001/ticket.md": PRIVATE,
            "LEARNINGS.md": learnings(),
        }
    )
    repo.write(
        {name: text.replace("---\n", "---\nprivate: true\n", 1) for name, text in finding.items()}
    )
    return repo.write(candidate("t-0002", evaluator="An open finding.")).configure().commit()


def test_a_private_tickets_finding_is_in_no_output_even_of_a_clone_without_the_ticket(
    private_ticket,
):
    repo = private_ticket.write(
        {"PROMOTED.md": "<!-- canon:promoted:BEGIN -->\n<!-- canon:promoted:END -->\n"}
    )
    repo.run("sync")
    repo.run("review", "promote", "t-0001", "--to", "PROMOTED.md")
    assert "canary" in repo.read("LEARNINGS.md")
    assert "canary" in repo.read("PROMOTED.md")
    for checkout in (repo, repo.write({"docs/.gitkeep": ""}).commit().clone()):
        site = checkout.build()
        assert site.holding("canary") == []
        assert site.catalog["learning:t-0002"]["summary"] == "An open finding."


def test_sync_marks_an_older_row_while_its_ticket_is_private(private_ticket):
    table = learnings(row("t-0002"), row("t-0001"))
    private_ticket.write({"LEARNINGS.md": table}).run("sync")
    marked = row("t-0001", "Lesson. <!-- learnsite:private v1 .tickets/t-0001/ticket.md -->")
    assert private_ticket.read("LEARNINGS.md") == learnings(row("t-0002"), marked)
    private_ticket.write({".tickets/t-0001/ticket.md": "# Open"} | candidate("t-0001")).run("sync")
    assert private_ticket.read("LEARNINGS.md") == table


def test_what_capture_and_session_close_write_about_a_private_note_stays_off_the_site(repo):
    repo.write(
        {
            "CLAUDE.md": "# P\n",
            ".atl/wiki/pay.md": f"{PRIVATE}# Pay\n\n## Current State\n\n- The old canary.\n",
            "agents/a/agent.md": "# A\n",
            "agents/a/children/bonus.md": child("Bonus.").replace(
                "---\n", "---\nprivate: true\n", 1
            ),
            "wiki/concepts/merger.md": f"{PRIVATE}# Canary merger\n",
            "sources/outage.md": "It failed. ^ki-a\n",
        }
    )
    give(
        repo,
        {
            "topic": "pay",
            "kind": "decision",
            "body": "Never tell the canary.",
            "replaces": "The old canary.",
        },
        {"topic": "bonus", "agent": "a", "body": "A canary,\n\nin two paragraphs of canary."},
        {"topic": "queue", "kind": "decision", "body": "Retry twice."},
    )
    signals = [
        signal("correction", "Canary merger"),
        signal("concept", "Canary merger", evidence=[]),
    ]
    close(repo, *signals, objective="Discuss the canary", status=1)
    close(repo, signal("concept", "Backoff"))
    repo.configure(folders=[{"path": "system", "prefix": "raw"}])
    told = [name for name, data in repo.snapshot().items() if b"canary" in data.lower()]
    assert {"system/log.md", "system/review-queue.md"} <= set(told)
    assert any(name.startswith(".atl/journal/") for name in told)

    for removed in (
        [],
        [".atl/wiki/pay.md", "agents/a/children/bonus.md", "wiki/concepts/merger.md"],
    ):
        for name in removed:
            (repo.root / name).unlink()
        site = repo.build()
        assert site.holding("canary") == []
        assert "Retry twice." in site.text(f"journal/{date.today()}_main/")
        assert "Backoff" in site.note("wiki/raw/log/").get_text()


def test_a_journal_stops_repeating_a_note_that_is_made_private_later(repo):
    give(
        repo,
        {"topic": "pay", "kind": "decision", "body": "The canary."},
        {"topic": "other", "body": "Shown."},
    )
    assert repo.build().holding("canary")
    site = repo.write(
        {".atl/wiki/pay.md": PRIVATE + repo.read(".atl/wiki/pay.md").split("---\n")[-1]}
    ).build()
    assert site.holding("canary") == []
    assert site.holding("Shown.")


def test_the_files_beside_a_note_in_docs_dir_share_its_privacy(repo):
    repo.write(
        {
            ".gitignore": "ignored.png\ncreds.txt\n",
            "docs/kb/private.md": f"{PRIVATE}![](own.png) ![](shared.png) [sheet](files/pay.csv)",
            "docs/kb/open.md": "![](ignored.png)",
            "docs/guide.md": "![](kb/shared.png)",
            "docs/kb/shared.png": "shared",
            "docs/kb/manual.pdf": "manual",
        }
    )
    repo.write(
        {
            f"docs/kb/{name}": "canary"
            for name in ("own.png", "files/pay.csv", "ignored.png", "creds.txt")
        }
    )
    site = repo.configure(folders=["docs/kb"]).commit().build("--strict")
    assert site.holding("canary") == []
    assert repo.export().holding("canary") == []
    assert site.text("kb/shared.png") == "shared"
    assert site.text("kb/manual.pdf") == "manual"


def test_a_blog_quotes_no_private_post_and_an_export_holds_no_draft(repo):
    def post(setting, text):
        return f"---\ndate: 2026-01-01\n{setting}\n---\n# {text}\n"

    repo.write(
        {
            "docs/blog/posts/open.md": post("", "Open"),
            "docs/blog/posts/draft.md": post("draft: true", "Canary"),
            "docs/blog/posts/private.md": post("private: true", "Canary"),
        }
    )
    repo.configure(site={"theme": "material", "plugins": ["blog", "learnsite"]})
    for output in (repo.build(), repo.export()):
        assert output.holding("canary") == []
        assert output.holding("Open")


def test_a_site_set_up_for_pages_shows_no_subject_of_a_commit(repo):
    repo.write({".atl/wiki/a.md": "See `a.py`.", "a.py": ""}).commit(
        "Onboard Canary Ltd", "2026-03-04"
    )
    repo.write({"a.py": "changed"}).commit("Bill Canary Ltd", "2026-03-05")
    assert "never its subject" in repo.run("init", "--pages", "--source", ".").stdout
    site = repo.build()
    assert site.holding("canary") == []
    assert repo.export().holding("canary") == []
    assert repo.head[:7] in site.content("wiki/a/").get_text()
    assert "wiki/a/index.html" in repo.configure().build().holding("Bill Canary")


def test_ledger_log_says_once_that_git_would_commit_the_text(repo):
    line = json.dumps(event())
    notices = [repo.commit().run("ledger", "log", input=line).stderr for _ in range(2)]
    assert "`text` of each event will be committed" in notices[0]
    assert ".gitignore: /.learning-ledger/" in notices[0]
    assert notices[1] == ""
    repo.write({".gitignore": "/other/\n"})
    assert repo.run("ledger", "log", "--dir", "other", input=line).stderr == ""


def test_a_journal_does_not_repeat_a_private_note_that_is_gone_from_its_place(repo):
    fates = ("renamed", "removed", "untracked", "open")
    give(
        repo,
        *({"topic": name, "kind": "decision", "body": f"The {name} canary."} for name in fates),
    )
    repo.write(
        {f".atl/wiki/{name}.md": f"{PRIVATE}About {name}." for name in ("renamed", "removed")}
    ).commit()
    repo.git("mv", ".atl/wiki/renamed.md", ".atl/wiki/other.md")
    repo.git("rm", ".atl/wiki/removed.md", ".atl/wiki/open.md")
    repo.write({".gitignore": "untracked.md\n", "docs/.gitkeep": ""}).git(
        "rm", "--cached", ".atl/wiki/untracked.md"
    )
    site = repo.configure().commit().clone().build()
    assert [name for name in fates if site.holding(f"{name} canary")] == ["open"]


def test_what_is_commented_out_or_marked_by_hand_is_not_published(repo):
    mark = "<!-- learnsite:private -->"
    repo.write(
        {
            ".rota/KNOWLEDGE.md": "## A\n\n- **Shown** — Yes.\n\n<!--\n- **B** — canary\n## Canary\n-->\n",
            ".rota/BACKLOG.md": f"## Bugs\n- **[B01] Canary.** x {mark}\n\n<!--\n- **[B02] Canary.** x\n-->\n",
            ".rota/bugs/B01.md": "canary",
            "LEARNINGS.md": learnings(f"\n<!--\n{row('t-0001', 'canary')}-->\n"),
            "DECISIONS.md": "| Date | Decision | Reason |\n|-|-|-|\n\n<!--\n| 2026-01-01 | canary | x |\n-->\n",
            ".atl/wiki/a.md": f"# A\n\n## Canary\n\n{mark}\n\ncanary\n\ncanary\n\n## B\n\nKept.\n\n{mark}\n- canary\n- canary\n",
        }
    )
    site = repo.build()
    assert site.holding("canary") == []
    assert site.catalog.keys() == {"wiki:a", "knowledge:a#shown"}
    assert site.note("wiki/a/").get_text().split() == ["A", "B", "Kept."]


def test_all_that_belongs_to_a_private_page_of_the_teams_own_stays_off_the_site(repo):
    repo.write({".atl/wiki/a.md": "See `a.py`.", "a.py": "", "docs/.gitkeep": ""}).commit("Begin")
    repo.write(
        {
            "a.py": "changed",
            "docs/own.md": f'{PRIVATE}<video src="clip.mp4"></video>',
            "docs/clip.mp4": "canary",
            "docs/own.md.orig": "canary",
            "docs/team/.meta.yml": "private: true\n",
            "docs/team/pay.md": "canary",
            "docs/api.md": "---\npublish: 2026-01-02\napi:\n  private: true\n---\n# Ordinary",
        }
    )
    site = repo.configure().commit("About the canary").build("--strict")
    assert site.holding("canary") == []
    assert site.has("api/")
    assert "Begin" in site.content("wiki/a/").get_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_options_of_a_site_in_a_subfolder_hold_for_the_commands(repo, encoding):
    config = "site_name: T\nplugins:\n  - learnsite: {root: .., exclude: [pay.md]}\n"
    repo.write({"web/docs/index.md": "", ".atl/wiki/pay.md": "canary"})
    (repo.root / "web/mkdocs.yml").write_text(config, encoding)
    assert repo.export().holding("canary") == []


@pytest.mark.parametrize(
    ("path", "root"),
    [("properdocs.yml", "."), ("web/properdocs.yaml", ".."), ("apps/web/mkdocs.yml", "../..")],
)
def test_learnsite_build_obeys_a_site_at_any_depth_and_of_either_engine(repo, tmp_path, path, root):
    config = f"site_name: T\nplugins:\n  - learnsite: {{root: {root}, exclude: [pay.md]}}\n"
    repo.write({path: config, ".atl/wiki/pay.md": "canary", ".atl/wiki/open.md": "Quince."})
    repo.write({"mkdocs.yml": "site_name: Another", "a/b/mkdocs.yml": "{% learnsite %}"})
    repo.commit().run("build", "-d", tmp_path / "site")
    site = Site(tmp_path / "site")
    assert site.holding("canary") == []
    assert site.has("wiki/open/")


@pytest.mark.parametrize(("folder", "root"), [("web", ".."), ("apps/web", "../..")])
def test_learnsite_build_obeys_a_subfolder_site_that_inherits_the_plugin(
    repo, tmp_path, folder, root
):
    base = repo.root / folder / "base.yml"
    repo.write(
        {
            f"{folder}/mkdocs.yml": "INHERIT: base.yml\nsite_name: T\n",
            f"{folder}/base.yml": f"plugins:\n  - learnsite: {{root: {root}, exclude: [pay.md]}}\n",
            ".atl/wiki/pay.md": "canary",
            ".atl/wiki/open.md": "Quince.",
            # The faults of other sites stop no command.
            "a/mkdocs.yml": "INHERIT: absent.yml\n",
            "b/mkdocs.yml": "INHERIT: mkdocs.yml\n",
            "c/mkdocs.yml": "INHERIT: {% template %}\n",
        }
    )
    repo.commit().run("build", "-d", tmp_path / "site")
    site = Site(tmp_path / "site")
    assert site.holding("canary") == []
    assert site.has("wiki/open/")

    base.write_text(base.read_text("utf-8") + "]", "utf-8")
    assert "Cannot read base.yml" in repo.run("build", "-d", tmp_path / "site", status=2).stderr


@pytest.mark.parametrize("config", ["INHERIT: shared/absent.yml\n", "INHERIT: base.yml\nnav: [\n"])
def test_nothing_is_published_while_a_subfolder_sites_options_are_unknown(repo, tmp_path, config):
    base = "plugins:\n  - learnsite: {root: .., exclude: [pay.md]}\n"
    repo.write({"web/mkdocs.yml": config, "web/base.yml": base, ".atl/wiki/pay.md": "Quince."})
    for command in ("build", "export"):
        refused = repo.run(command, "-d", tmp_path / "out", status=3).stderr
        assert "web/mkdocs.yml may limit what is published" in refused
        assert not (tmp_path / "out").exists()
    assert "pay.md" in repo.run("search", "quince").stdout

    repo.run("init")
    repo.run("build", "-d", tmp_path / "out")
