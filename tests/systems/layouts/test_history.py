"""Which documents are history, and how copies of one page count once."""

import pytest

TICKED = "# Kiln\n\n" + "- [x] A step\n" * 6
PAGE = "# Cones\n\n" + "A quince cone melts at one heat. " * 8

# Each document, with words from the reason why it is history, or None if it is current.
DOCUMENTS = {
    "docs/done/kiln.md": ("# Kiln", "folder `done`"),
    "docs/_Legacy-docs/kiln-guide.md": ("# Kiln guide", "folder `_Legacy-docs`"),
    "docs/legacy-api/kiln.md": ("# Kiln", None),
    "packages/legacy/kiln.md": ("# Kiln", None),
    "site/versioned_docs/version-1.2/kiln.md": ("# Kiln", "version 1.2"),
    "docs/kiln_2026_03_01.md": ("# Kiln", "name has a date"),
    "docs/2026-03-01-firing/README.md": ("# Kiln", "dated folder"),
    "CHANGELOG.md": ("# What is new", "a changelog"),
    "docs/history.md": ("# The undo history", None),
    "MIGRATION_PLAN_v2.md": ("# Kiln", "a plan"),
    "docs/disaster-recovery-plan.md": ("# Kiln", None),
    "docs/kiln.md": ("# Kiln: test report", "a report"),
    "docs/audit-logging.md": ("# Audit logging", None),
    "docs/code-review.md": ("# Code review guide", None),
    "docs/cli/audit.md": ("# Audit", None),
    "docs/status.md": ("---\nsidebar_position: 2\n---\n# Status", None),
    "book/SUMMARY.md": ("# Summary", None),
    "docs/retro.md": ("# Kiln", "a retrospective"),
    "docs/research/glazes.md": ("# Glazes", "folder `research`"),
    "docs/research/README.md": ("# What lies here", None),
    "src/app/reports/usage.md": ("# Usage", None),
    "docs/relays.md": ("# Relays\n\n> **Deprecated:** we use none.", "says so"),
    "docs/shelves.md": ("# Shelves\n\n**Date:** 2026-03-01", "one day"),
    "docs/flue.md": ("# Flue\n\n## Current state\n\n## Phase 1\n\n## Risks", "sections of a plan"),
    "docs/firing.md": ("# Firing\n\n## Phase 1\n\n## Phase 2\n\n## Phase 3", None),
    ".changeset/blue-pots-glow.md": ("Add a vent.", "folder `.changeset`"),
    "docs/checks.md": (TICKED, "a to-do log"),
    "work/vent/tasks.md": (TICKED, "a to-do log"),
    "work/vent/design.md": ("# Vent", "every task in `tasks.md`"),
    "work/door/tasks.md": (TICKED + "- [ ] One more", "a to-do log"),
    "work/door/design.md": ("# Door", None),
    "docs/报告/窑炉.md": ("# 窑炉", "folder `报告`"),
    "docs/stated.md": ("---\nlayer: History\n---\n# Kiln", "front matter"),
    "docs/archive/kept.md": ("---\nlayer: current\n---\n# Kiln", None),
    "docs/other-layer.md": ("---\nlayer: storage\n---\n# Kiln", None),
    "docs/plans/2026-03-01-kept.md": ("---\nlayer: current\n---\n# Kiln", None),
}


def test_a_document_is_history_by_its_evidence_unless_its_front_matter_overrules(repo):
    repo.write({path: text for path, (text, _) in DOCUMENTS.items()})
    entries = {entry.source: entry for entry in repo.entries().values()}
    for path, (_, reason) in DOCUMENTS.items():
        assert entries[path].layer == ("history" if reason else "current"), path
        assert (reason or "") in (entries[path].history_reason or ""), path


@pytest.fixture
def copied(repo):
    return repo.write(
        {
            "web/docs/cones.md": PAGE,
            "web/versioned_docs/version-1.9/cones.md": PAGE + "Once with asbestos.",
            "web/versioned_docs/version-1.10/cones.md": PAGE + "Once.",
            "web/versioned_docs/version-1.9/wood.md": "# Wood\n\nQuince wood.",
            "web/versioned_docs/version-1.10/wood.md": "# Wood\n\nQuince logs.",
            "web/i18n/de/docusaurus-plugin-content-docs/current/cones.md": "Ein Quince-Kegel.",
            "api/cones.md": PAGE.replace("Cones", "Heat"),
            "api/mirror/cones.md": PAGE.replace("Cones", "Heat"),
            "README.md": "A pottery.",
            "README_zh-CN.md": "陶器",
            "user.md": "A user.",
            "user_id.md": "The id of a user.",
        }
    )


def test_copies_and_translations_count_once_in_search(copied):
    def found(words):
        return sorted(hit["source"] for hit in copied.json("search", words)["results"])

    newest_wood = "web/versioned_docs/version-1.10/wood.md"
    assert found("quince") == ["api/cones.md", "web/docs/cones.md", newest_wood]
    assert found("asbestos") == ["web/versioned_docs/version-1.9/cones.md"]
    assert found("kegel") == ["web/i18n/de/docusaurus-plugin-content-docs/current/cones.md"]
    entries = copied.entries()
    assert (entries["doc:README_zh-CN"].copy_of, entries["doc:user_id"].copy_of) == (
        "doc:README",
        None,
    )


def test_a_page_says_why_it_is_history_and_the_overview_counts_it_once(copied):
    site = copied.configure(layouts=["docs"]).build()
    notice = site.content("docs/web/versioned_docs/version-1.9/cones/").select_one(".ls-notice")
    assert "because it is a frozen copy, of version 1.9." in notice.get_text()
    assert notice.a["href"].endswith("/docs/web/docs/cones/")
    counts = [link.get_text() for link in site.content("").select(".ls-section")]
    assert counts == ["Docs 5 documents", "Docs 1 document"]
