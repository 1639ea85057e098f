"""Which layouts are read, and what none of them takes."""

import sys

import pytest
import yaml

from learnsite.source.config.option_schema import LAYOUTS
from learnsite.systems.layouts.table import LAYOUTS as TABLE
from tests.harness import Repo, Site
from tests.platforms import symlink

FILES = {
    "README.md": "# Orchard\n\nquince-readme",
    "CLAUDE.md": "quince-claude",
    "doc/adr/0001-crates.md": "# 1. Crates\n\nquince-adr",
}


def sources(repo):
    return sorted(entry.source for entry in repo.entries().values())


def test_the_option_names_every_reader():
    assert sorted(LAYOUTS) == sorted(layout.name for layout in TABLE)


def test_a_configured_site_publishes_no_layout_and_says_what_to_add(repo):
    line = "layouts: [instructions, adr, docs]"
    assert line in repo.write(FILES).build("--strict", status=1).log
    site = repo.build()
    assert site.holding("quince") == []
    assert line in site.log
    assert line in site.content("").get_text()


def test_with_no_configuration_all_are_read(repo, tmp_path):
    repo.write(FILES).run("build", "-d", tmp_path / "site", "--strict")
    assert {entry["source"] for entry in Site(tmp_path / "site").catalog.values()} == set(FILES)


def test_init_names_those_that_it_finds(repo):
    assert "instructions, adr, docs" in repo.write(FILES).run("init").stdout
    (plugin,) = yaml.safe_load(repo.read("mkdocs.yml"))["plugins"]
    assert plugin == {"learnsite": {"layouts": ["instructions", "adr", "docs"]}}


def test_docs_does_not_publish_a_layout_that_is_off(repo):
    site = repo.write(FILES).configure(layouts=["docs"]).build()
    assert [entry["source"] for entry in site.catalog.values()] == ["README.md"]


def test_an_empty_site_can_silence_its_warning(repo):
    assert repo.configure(ignore=["nothing-published"]).build("--strict").catalog == {}


def test_the_commands_see_every_note_whatever_the_site_holds(repo):
    repo.write(FILES).configure(layouts=["adr"], sections=["wiki"], exclude=["README.md"])
    assert sources(repo) == sorted(FILES)
    assert {entry["source"] for entry in repo.json("list")["entries"]} == set(FILES)
    hits = repo.json("search", "quince")["results"]
    assert {hit["source"] for hit in hits} == set(FILES)
    assert all("path" not in hit for hit in hits)


def test_what_bmad_installs_is_boilerplate_and_what_its_agents_write_is_not(repo):
    repo.write(dict.fromkeys(["_bmad/a.md", ".bmad-core/a.md", "_bmad-output/prd.md"], "Text."))
    assert sources(repo) == ["_bmad-output/prd.md"]


def test_a_layout_takes_nothing_from_docs_dir(repo):
    repo.write({"docs/adr/0001-a.md": "# A", "docs/guide.md": "# G", "docs/CLAUDE.md": "x"})
    symlink(repo.root / "AGENTS.md", "docs/guide.md")
    assert sources(repo.configure(layouts="auto")) == []


def test_an_unknown_layout_is_named(repo):
    said = repo.configure(layouts=["adrs"]).run("list", status=2).stderr
    assert "Did you mean 'adr'?" in said


def test_each_markdown_file_is_an_entry_or_is_skipped_with_its_reason(repo):
    skipped = {
        "HANDOFF.md": "one session's note to the next",
        ".tickets/README.md": "no note of the system that keeps `.tickets`",
        ".rota/notes.md": "no note of the system that keeps `.rota`",
        "node_modules/a/README.md": "third-party code",
        "vendor/b/CLAUDE.md": "third-party code",
        "venv/lib/README.md": "third-party code",
        "tests/fixtures/SKILL.md": "test data",
        "tests/sample.md": "test data",
        "templates/AGENTS.md": "a template",
        "doc/adr/adr-template.md": "boilerplate of adr",
        ".github/ISSUE_TEMPLATE/bug.md": "a template",
        ".specify/scripts/README.md": "a template",
        ".kiro/settings/rules/a.md": "boilerplate of kiro",
        ".claude/commands/speckit.plan.md": "boilerplate of spec-kit",
        "openspec/AGENTS.md": "boilerplate of openspec",
        ".specstory/history/chat.md": "a chat",
        ".aider.chat.history.md": "a chat",
        "skills/fire/assets/form.md": "one of a skill's assets",
        "scratch/idea.md": "git-ignored",
    }
    kept = ["guide/agents.md", "skills/fire/SKILL.md", "tests/AGENTS.md", "tests/README.md"]
    others = {"venv/pyvenv.cfg": "", ".gitignore": "scratch/\n.venv/", ".venv/README.md": "Text."}
    repo.write(dict.fromkeys([*skipped, *kept], "Text.") | others)
    repo.write({"empty.md": "", "latin.md": b"caf\xe9"}).commit()
    symlink(repo.root / "link.md", "guide/agents.md")

    assert sources(repo) == kept
    found = {file["path"]: file["reason"] for file in repo.json("list", "--skipped")["skipped"]}
    assert "not-utf8" in found.pop("latin.md")
    assert found == skipped | {"empty.md": "empty", "link.md": "the same file as guide/agents.md"}
    assert "tests/sample.md: test data\n" in repo.run("list", "--skipped", "--at", "HEAD").stdout
    assert f"Skipped {len(found) + 1} Markdown files." in repo.run("check", status=1).stdout


def test_an_untracked_document_shows_at_once_and_is_published_once_git_tracks_it(repo):
    repo.write({"a.md": "Quince.", ".gitignore": "c.md"}).configure(layouts=["docs"]).commit()
    assert len(repo.json("search", "quince")["results"]) == 1
    repo.write({"b.md": "Quince-scratch.", "c.md": "Quince."})
    assert sorted(hit["id"] for hit in repo.json("search", "quince")["results"]) == [
        "doc:a",
        "doc:b",
    ]
    site = repo.build()
    assert site.holding("quince-scratch") == []
    assert "Left out 1 source: a document that git does not track yet" in site.log
    with repo.serve() as live:
        assert "Quince-scratch" in live.get("docs/b/")
        assert "Skipped 1 Markdown file." in live.log
    repo.git("add", "b.md")
    assert repo.build().has("docs/b/")


def test_a_document_ranks_between_current_notes_and_history_and_its_dead_links_are_minor(repo):
    repo.write(
        {
            "jam.md": "# Jam\n\nQuince [a](a.md)",
            ".atl/journal/2026-01-01.md": "Quince, quince.",
            ".atl/wiki/fruit.md": "A quince.",
        }
    )
    hits = repo.json("search", "quince")["results"]
    assert [hit["kind"] for hit in hits] == ["wiki", "doc", "journal"]
    assert [problem.severity for problem in repo.problems("dead-link")] == ["info"]


def test_a_layout_never_takes_a_systems_address_or_its_wikilinks(repo):
    repo.write(
        {
            ".atl/wiki/frost.md": "# Frost",
            ".atl/docs/a.md": "[[Late frost]] [[hail]]",
            ".atl/wiki/deep/er/hail.md": "# Late frost",
            "docs/wiki/index.md": "- [Frost](frost.md)",
            "docs/wiki/frost.md": "# Frost",
            "hail.md": "# Late frost",
        }
    )
    entries = repo.entries()
    assert entries["wiki:frost"].system == "atl"
    assert entries["note:a"].links == ["wiki:deep/er/hail"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("api/.claude/skills/ship/SKILL.md", "skill:api/ship"),
        ("api/.claude/agents/tester.md", "agent:api/tester"),
        ("api/.claude/rules/style.md", "instruction:api/claude/rules/style"),
        ("api/.atl/wiki/queues.md", "wiki:api/queues"),
        ("api/.atl/journal/2026-01-01.md", "journal:api/2026-01-01"),
        ("api/docs/adr/0001-a.md", "decision:api/0001-a"),
        ("api/.kiro/specs/login/requirements.md", "ticket:api/login"),
    ],
)
def test_a_package_has_layouts_too(repo, path, expected):
    assert list(repo.write({path: "Text."}).entries()) == [expected]


def test_a_configuration_that_does_not_list_the_plugin_counts_as_none(repo, tmp_path):
    repo.write(FILES | {"mkdocs.yml": "site_name: Theirs\n"})
    repo.run("build", "-d", tmp_path / "site", "--strict")
    assert {entry["source"] for entry in Site(tmp_path / "site").catalog.values()} == set(FILES)


def test_such_a_configuration_does_not_make_its_folder_the_root(repo):
    repo.write(FILES | {"web/mkdocs.yml": "site_name: [broken\n"}).commit()
    listed = Repo(repo.root / "web").call(sys.executable, "-m", "learnsite", "list").stdout
    assert "(CLAUDE.md:1)" in listed


def test_a_note_about_a_template_is_kept(repo):
    paths = ["adr/0002-use-a-template.md", "guides/ab-test/email-template.md"]
    assert sources(repo.write(dict.fromkeys(paths, "Text."))) == paths


def test_no_layout_takes_what_lies_below_a_private_owner(repo):
    private = "---\nprivate: true\n---\n"
    owners = [".agents/skills/a/SKILL.md", ".claude/agents/b/agent.md", "specs/001-c/spec.md"]
    repo.write(dict.fromkeys(owners, private))
    for owner in owners:
        folder = owner.rpartition("/")[0]
        repo.write({f"{folder}/AGENTS.md": "canary", f"{folder}/adr/1-a.md": "canary"})
    repo.write({"wiki/index.md": "- [[a]]", "wiki/a.md": "", "raw/b/CLAUDE.md": "canary"})
    assert repo.configure(layouts=["instructions", "adr", "docs"]).build().holding("canary") == []
