"""The folder index, and `sync --add-index`."""

import pytest

from tests.platforms import symlink

BEGIN = "<!-- learnsite:index:start notes -->"
END = "<!-- learnsite:index:end -->"
NOTES = {"notes/a.md": "# Apples\n\nPick late.", "notes/c.md": "# Cherries\n\nNet them."}
APPLES = "- [Apples](notes/a.md) — Pick late."
CHERRIES = "- [Cherries](notes/c.md) — Net them."


def block(*lines):
    return "\n".join([BEGIN, *lines, END, ""])


def synced(repo, text, *flags):
    repo.write({"CLAUDE.md": text}).run("sync", *flags)
    return repo.read("CLAUDE.md")


def test_it_appears_only_where_it_is_asked_for(repo):
    before = repo.write(NOTES | {"AGENTS.md": b"\xef\xbb\xbf# Farm\r\n"}).snapshot()
    repo.run("sync")
    repo.run("sync", "--add-index", "notes", "--dry-run")
    assert repo.changed_since(before) == []
    repo.run("sync", "--add-index", "./notes/")
    text = repo.read("AGENTS.md")
    assert text.startswith("\ufeff# Farm\r\n")
    assert text.endswith(block(APPLES, CHERRIES).replace("\n", "\r\n"))
    assert repo.json("sync", "--add-index", "notes")["changes"] == []
    assert repo.changed_since(before) == ["AGENTS.md"]


def test_links_lead_from_a_nested_file(repo):
    repo.write(NOTES | {"api/AGENTS.md": ""}).run(
        "sync", "--add-index", "notes", "--to", "api/AGENTS.md"
    )
    repo.write({"notes/b b.md": "Prune."}).run("sync")
    assert "- [B b](../notes/b%20b.md) — Prune.\n- [Cherries]" in repo.read("api/AGENTS.md")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--add-index", "notes"], "creates neither"),
        (["--add-index", "notes", "--to", "CLAUDE.md"], "creates no instruction file"),
        (["--add-index", "notes", "--to", "notes/a.md"], "no instruction file or rule"),
        (["--add-index", "nuts"], "not a folder of notes"),
        (["--add-index", ".."], "outside the repository"),
        (["--to", "CLAUDE.md"], "needs --add-index"),
    ],
)
def test_wrong_usage_writes_nothing(repo, arguments, said):
    before = repo.write(NOTES).snapshot()
    assert said in repo.run("sync", *arguments, status=2).stderr
    assert repo.changed_since(before) == []


def test_it_lists_current_notes_as_inert_text(repo):
    repo.write(
        {
            "notes/a.md": "---\ntitle: A [b]\nsummary: Ask @keys.md --> <!-- then [c](c.md)\n---\n",
            "notes/old.md": "**Status**: Superseded",
            "notes/archive/older.md": "",
            "notes/mine.local.md": "",
            "notes/ignored.md": "",
            "notes/README.md": "",
            "notes/template.md": "",
            ".gitignore": "ignored.md",
        }
    ).commit()
    assert synced(repo, block()) == block(
        r"- [A \[b\]](notes/a.md) — Ask `@keys.md` --&gt; &lt;!-- then c"
    )


def test_curation_is_kept(repo):
    repo.write({"notes/a.md": "# Old\n\nStale."}).commit()
    repo.write(NOTES | {"notes/b.md": "Prune.", ".gitignore": "away.md"}).commit()
    kept = ["Read these first.", "", "### Red", "* [Cherries](notes/c.md): Net", "  them."]
    away = "* [Away](notes/away.md): On another laptop."
    old = block(
        *kept, away, "* [Gone](notes/gone.md): x", "", "### Green", "* [Old](notes/a.md): Stale."
    )
    new = ["* [Apples](notes/a.md): Pick late.", "* [B](notes/b.md): Prune."]
    assert synced(repo, old) == block(*kept, away, "", "### Green", *new)
    assert synced(repo, old, "--reset") == block(APPLES, "- [B](notes/b.md) — Prune.", CHERRIES)


def test_past_forty_lines_a_subfolder_is_one(repo):
    repo.write(NOTES | {f"notes/b/deep/{number}.md": "" for number in range(38)})
    forty = synced(repo, block())
    assert forty.count("\n- ") == 40
    repo.write({"notes/b/last.md": ""})
    folded = synced(repo, forty)
    assert folded == block(APPLES, "- [b/](notes/b/)", CHERRIES)
    (repo.root / "notes/b/last.md").unlink()
    assert synced(repo, folded) == forty


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{BEGIN}\n", 1),
        (f"\n\n{END}\n", 3),
        (f"{BEGIN}\n{block()}", 2),
        (block() * 2, 3),
        (block().replace("notes", "../notes"), 1),
        (block("<!-- x:start -->", "<!-- x:end -->"), 1),
    ],
)
def test_broken_markers_are_refused(repo, text, line):
    before = repo.write(NOTES | {"CLAUDE.md": text.encode()}).snapshot()
    (problem,) = repo.json("sync", status=3)["problems"]
    assert (problem["code"], problem["line"]) == ("broken-markers", line)
    assert repo.changed_since(before) == []


def test_markers_in_code_are_none(repo):
    text = f"```\n{block()}```\n"
    assert synced(repo.write(NOTES), text) == text


def test_a_persons_own_lines_and_remarks_stay(repo):
    repo.write({"notes/a.md": "Stale.", "notes/old.md": "x"}).commit()
    repo.write(
        NOTES | {"notes/README.md": "", "notes/b/b.md": "Prune.", "notes/old.md": "Status: retired"}
    )
    own = [
        "- [Start here](notes/README.md) — read this first",
        "- [Bees](notes/b/) — ask Ada",
        "- [Setup](notes/a.md#setup) — one section",
        "- [B](notes/b/b.md) and [C](notes/c.md) go together",
    ]
    old = block(
        *own, "- [Old](notes/old.md) — x <!-- why -->", "- [A](notes/a.md) — Stale. **(first)**"
    )
    assert synced(repo, old) == block(*own, "<!-- why -->", f"{APPLES} **(first)**")


def test_a_superseded_decision_has_no_line(repo):
    repo.write({"notes/0001-a.md": "Wood.", "notes/0002-b.md": "Supersedes: ADR-1\n\nSteel."})
    assert synced(repo, block()) == block("- [0002 b](notes/0002-b.md) — Steel.")


def test_the_index_of_an_absent_folder_is_left_as_it_is(repo):
    assert synced(repo, block(APPLES)) == block(APPLES)
    assert [problem.line for problem in repo.problems("missing-folder")] == [1]


def test_rules_that_lie_outside_are_no_concern_of_sync(repo, tmp_path):
    (tmp_path / "shared").mkdir()
    repo.write({".claude/settings.json": "{}"}).configure()
    symlink(repo.root / ".claude/rules", tmp_path / "shared")
    assert repo.json("sync")["problems"] == []


def test_it_says_why_a_note_is_not_listed_but_not_on_the_site(repo):
    left_out = {
        "notes/b.md": "---\nstatus: deprecated\n---\n# Bullace",
        "notes/done/d.md": "# Damson",
        "notes/quince.md": "---\nstatus: rejected\nprivate: true\n---\n# Q",
        "notes/scratch.md": "# Scratch",
        "notes/template.md": "# Title",
    }
    repo.write(NOTES | left_out | {".gitignore": "scratch.md", "CLAUDE.md": block()}).commit()
    said = {one["path"]: one["message"] for one in repo.json("sync")["problems"]}
    assert {path: message.partition("because ")[2] for path, message in said.items()} == {
        "notes/b.md": "its status is deprecated.",
        "notes/done/d.md": "it is in the folder `done`.",
        "notes/quince.md": "its status is rejected.",
        "notes/scratch.md": "it is git-ignored or personal.",
        "notes/template.md": "it is a template.",
    }
    assert "notes/b.md:1: The index in CLAUDE.md does not list this" in repo.run("check").stdout
    assert repo.configure(layouts=["instructions"]).build().holding("quince") == []
