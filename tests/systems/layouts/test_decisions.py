"""Decision records: amendments, sparse records, templates and symlinks."""

import pytest

from tests.platforms import symlink

OLD, NEW = "adr/0001-crates.md", "adr/0002-racks.md"
TO_OLD, TO_NEW = "[1. Crates](0001-crates.md)", "[2. Racks](0002-racks.md)"


def record(status, front_matter=""):
    text = f"# Title\n\n## Status\n\n{status}\n\n## Context\n\nIt rains."
    return f"---\n{front_matter}\n---\n{text}" if front_matter else text


ACCEPTED = record("Accepted")
# The older record, the newer one, and the status that the older one should have.
AMENDMENTS = [
    (record(f"Superseded in part by {TO_NEW}"), ACCEPTED, "amended"),
    (record(f"Accepted\n\nPartially superseded by {TO_NEW}"), ACCEPTED, "accepted"),
    (record(f"Accepted\n\nAmended by {TO_NEW}"), ACCEPTED, "accepted"),
    (record("Accepted; the storage section is superseded by ADR-2"), ACCEPTED, "accepted"),
    ("# T\n\n**Status**: Superseded by ADR-0002 (in part)", ACCEPTED, "amended"),
    (record("", f"status: amended by {TO_NEW}"), ACCEPTED, "amended"),
    (record("", "status: superseded-in-part\nsuperseded_by: ADR-2"), ACCEPTED, "amended"),
    (record("Accepted", "superseded_by: ADR-2 (storage only)"), ACCEPTED, "accepted"),
    (ACCEPTED, record(f"Accepted\n\nSupersedes the storage section of {TO_OLD}"), "accepted"),
    (ACCEPTED, record(f"Accepted. Supersedes {TO_OLD} on storage; the rest stands."), "accepted"),
    (ACCEPTED, record("", "status: accepted\nsupersedes: ADR-1, in part"), "accepted"),
    # Each of these is about the whole, whatever other words say.
    (record("Superseded by [Parts, in part](0002-racks.md)"), ACCEPTED, "superseded"),
    (ACCEPTED, record("Accepted (supersedes ADR-1 as part of the move)"), "superseded"),
]


@pytest.mark.parametrize(("old", "new", "status"), AMENDMENTS)
def test_a_decision_that_is_superseded_in_part_stays_current(repo, old, new, status):
    repo.write({OLD: old, NEW: new, "AGENTS.md": "Rules."}).run("sync", "--add-index", "adr")
    older, newer = repo.entries("decision").values()
    is_amended = status != "superseded"
    assert (older.status, older.layer) == (status, "current" if is_amended else "history")
    assert newer.relations == [{"type": "changes" if is_amended else "supersedes", "id": older.id}]
    assert (OLD in repo.read("AGENTS.md")) is is_amended


def test_an_amended_decisions_page_says_so(repo):
    repo.write(
        {
            OLD: ACCEPTED,
            NEW: f"# Racks\n\nSupersedes the storage section of {TO_OLD}; the rest stands.",
            "adr/0003-pay.md": record("", "status: amended by [canary](0004-canary.md)"),
            "adr/0004-canary.md": record("Amends ADR-1", "private: true"),
        }
    )
    site = repo.configure(layouts="auto").build()
    notice = site.content("decisions/0001-crates/").select_one(".ls-notice")
    assert notice.get_text().strip() == "Amended by Racks."
    assert site.holding("canary") == site.dead_links() == []


def test_a_sparse_record_gets_a_title_a_date_and_a_summary(repo):
    text = "## Date\n\n2026-02-03\n\n## Deciders\n\nAda and Bo\n\n## Context\n\nSchemas drift."
    names = ("020_flyway_migrations", "ADR-021-flyway-migrations", "20260203-flyway-migrations")
    templates = ("adr-template-minimal", "adr-template-bare-minimal", "adr-template.de")
    repo.write({f"db/log/{name}.md": text for name in (*names, *templates)})
    entries = repo.write({"db/.adr-dir": "log"}).entries().values()
    assert [(entry.kind, entry.title, entry.date, entry.summary) for entry in entries] == [
        ("decision", "Flyway migrations", "2026-02-03", "Schemas drift.")
    ] * len(names)


@pytest.mark.parametrize(
    ("note", "kind"),
    [
        ("docs/adr/one/0001-a.md", "decision"),
        (".kiro/specs/one/requirements.md", "ticket"),
        ("docs/skills/one/SKILL.md", "skill"),
    ],
)
def test_a_note_that_a_symlink_points_to_stays_where_it_is(repo, note, kind):
    two, three = "docs/spec/two/two.md", "docs/spec/three.md"
    repo.write({note: "[Two](_Related/two/two.md)", two: "[Three](../three.md)", three: "Three."})
    related = (repo.root / note).with_name("_Related")
    related.mkdir()
    symlink(related / "two", "../../../../docs/spec/two")
    symlink(related / "three.md", f"../../../../{three}")
    entries = {entry.source: entry for entry in repo.entries().values()}
    assert {path: entries[path].kind for path in entries} == {note: kind, two: "doc", three: "doc"}
    assert (entries[note].links, entries[two].links) == ([entries[two].id], [entries[three].id])
    assert repo.problems("dead-link") == []
