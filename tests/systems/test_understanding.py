"""Statuses, dates, summaries, properties, relations and ids, whoever reads the note."""

import pytest

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def page(repo, text):
    return repo.write({".atl/wiki/a.md": text}).entries()["wiki:a"]


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ("**Status**: Accepted", "accepted"),
        ("**Status:** ✅ Done (see below)", "done"),
        ("* status:  On hold", "on hold"),
        ("**Owner**: Ada | **Status**: Draft - second pass", "draft"),
        ("| Key | Value |\n|-|-|\n| Status | Rejected |", "rejected"),
        ("## Status\n\nDeprecated since May, when we moved", "deprecated"),
        ("## Status\n\nThe service answers on both of its ports.", None),
        ("- **Status**: deprecated routes answer with 410", None),
        ("**Status**: Accepted\n**Superseded by**: N/A", "accepted"),
        ("## Status\n\nRejected, when the token is bad; else 200.", None),
        ("## Status\n\n~~Accepted~~ Superseded by ADR-2", "superseded"),
        ("## Status: Retired", "retired"),
        ("| Status | Date | By |\n|-|-|-|\n| Retired | 2026-01-02 | Ada |", "retired"),
        ("| Option | Default |\n|-|-|\n| size | 4 |\n| status | archived |", None),
        ("```\nStatus: archived\n```", None),
        ("## Replies\n\nStatus: archived", None),
    ],
)
def test_a_status_in_the_text(repo, lines, status):
    assert page(repo, f"# A\n\n{lines}\n").status == status


def test_front_matter_goes_before_header_lines_and_those_before_the_place(repo):
    repo.write(
        {
            ".atl/wiki/a.md": "---\nstatus: active\n---\n**Status**: Draft\n**Date**: 4 May 2026 (revised)",
            ".atl/wiki/archive/b.md": "",
            "agents/archive/children/c.md": "",
        }
    )
    entries = repo.entries()
    assert (entries["wiki:a"].status, entries["wiki:a"].date) == ("active", "2026-05-04")
    assert entries["wiki:archive/b"].status == "archived"
    assert entries["child:archive/c"].layer == "current"


@pytest.mark.parametrize(
    "opening",
    [
        "#frost #spring/late",
        "Tags: frost, late spring, the low rows, all that the thermometers on the north side say",
        "Generated: 2026-01-02\nSprint: the second one\nStatus: done",
        "This file provides guidance to Claude Code when working with code in this repository.",
        "<!-- OPENSPEC:START -->\nThese are for assistants.\n<!-- OPENSPEC:END -->",
        "@AGENTS.md",
        "Technical Story: <https://tracker.example.org/orchard/issues/14#comment-on-the-late-frost>",
        "## Active Technologies\n\n- (002-nets)\n\n## Frost",
    ],
)
def test_a_summary_is_no_tags_and_no_boilerplate(repo, opening):
    assert (
        page(repo, f"# A\n\n{opening}\n\nIt freezes:\n\n- low\n- late").summary
        == "It freezes: low; late"
    )


def test_properties_in_every_output(repo):
    head = f"""
        ---
        symptoms:
          - Leaves <b>curl</b> and __drop__
          - quince
        Root_Cause: See src/frost.py and [[b]].
        related: [b, pay]
        source: https://example.org/a
        note: {TOKEN}
        passwords:
          - canary8xQ2mZ7
        Salary-Band: canary
        metadata:
          size: 010
          salary_band: {{low: canary}}
        ---
        Text.
        """
    repo.write({".atl/wiki/a.md": head, ".atl/wiki/b.md": "", "src/frost.py": ""})
    repo.write({".atl/wiki/pay.md": "---\nprivate: true\n---\n"})
    repo.configure(
        site={"repo_url": "https://git.example.invalid/a/b"}, hide_properties=["salary_band"]
    )
    site = repo.build()
    assert site.catalog["wiki:a"]["properties"] == {
        "symptoms": ["Leaves <b>curl</b> and __drop__", "quince"],
        "Root_Cause": "See src/frost.py and [[b]].",
        "related": ["b"],
        "source": "https://example.org/a",
        "note": "REDACTED",
        "passwords": ["REDACTED"],
        "metadata": ["size: 010"],
    }
    content = site.content("wiki/a/")
    assert "Leaves <b>curl</b> and __drop__" in content.get_text()
    linked = {link.get_text() for link in content.select("dd a")}
    assert linked == {"src/frost.py", "b", "https://example.org/a"}
    assert "  - quince" in site.text("wiki/a/index.md")
    assert any(name.startswith("pagefind/") for name in site.holding("quince"))
    assert site.holding("canary") == []
    assert site.holding(TOKEN) == []
    assert [hit["id"] for hit in repo.json("search", "quince")["results"]] == ["wiki:a"]
    assert repo.json("search", "canary")["results"] == []


def test_relations_go_by_the_ids_that_exist(repo):
    repo.write(
        {
            ".tickets/abc-vgqj.md": "---\nid: abc-vgqj\n---\n",
            ".tickets/s1rd-t4ei.md": "---\nid: s1rd-t4ei\ndeps: [abc-vgqj, abc-none]\nparent: ABC-VGQJ\n---\n",
        }
    )
    assert repo.entries()["ticket:s1rd-t4ei"].relations == [
        {"type": "depends-on", "id": "ticket:abc-vgqj"},
        {"type": "parent", "id": "ticket:abc-vgqj"},
    ]


def test_prose_links_the_longest_id_and_a_ticket_shows_its_own(repo):
    repo.write(
        {
            "work/back-535 - Nets.md": "---\nid: BACK-535\n---\n",
            "work/back-535.6 - Poles.md": "---\nid: BACK-535.6\n---\n",
            "work/notes.md": "BACK-535.6, BACK-535.7, BACK-5350, はback-535を, well-known, BACK-535/BACK-535.6.",
        }
    )
    site = repo.configure(folders=[{"path": "work", "kind": "ticket"}]).build("--strict")
    note = site.note("tickets/work/notes/")
    assert note.get_text().strip() == repo.read("work/notes.md")
    links = [link.get_text() for link in note.select("a")]
    assert links == ["BACK-535.6", "BACK-535", "back-535", "BACK-535", "BACK-535.6"]
    url = site.catalog["ticket:work/back-535 - Nets"]["url"]
    assert site.content(url).select_one(".ls-id").get_text() == "BACK-535"


@pytest.mark.parametrize(
    "start",
    ["#101, " * 60, "@a" * 60, "a" + " " * 200_000, "**Status**: a" + "-" * 200_000],
    ids=["tags", "imports", "spaces", "dashes"],
)
def test_a_long_opening_is_read_to_its_end(repo, start):
    assert page(repo, f"# A\n\n{start} are fixed.").title == "A"
