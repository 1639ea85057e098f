"""A summary says something about its note."""

import pytest

from learnsite.text.markdown.document import parse

STATEMENT = "A kiln cools for two days."


@pytest.mark.parametrize(
    "opening",
    [
        "<domain>",
        "<phase_boundary>\n## Scope",
        "2026-04-07",
        "*Monday, March 21, 2026*",
        "2026年4月7日",
        "Last reviewed on 3 May by Dana",
        "[![CI](ci.svg)](https://ci.example) [![Licence](mit.svg)](LICENSE)",
        "Score: 12/12 checks passed",
        "Kiln: `k-2`\nFired: 2026-07-12\nPotter: Dana",
        "**Tier:** high | **Risk:** the lid may crack in a frost",
        "Checked against: `src/kiln.py` and `src/lid/`.",
        "[Home](../README.md) | [Glazes](glazes.md) | Kilns",
        "← Back to [the index](index.md)",
        "- [Loading](#loading)\n- [Firing](#firing)",
        "https://example.org/video",
        "[[Home]]",
        "Up: [[Home]]",
        "See X for details.",
        "See [the manual](manual.md).",
        "For the settings, please refer to `docs/kiln.md`.",
        "Read the README.md",
        "More details are in [[Kilns]].",
        "Generated from `kiln --help`. Do not edit.",
        "[to be written]",
        "Background",
        "**What this is about**",
        ":::note\nA remark aside.\n:::",
    ],
)
def test_an_opening_that_says_nothing_is_passed_over(opening):
    assert parse(f"# Kilns\n\n{opening}\n\n{STATEMENT}").summary == STATEMENT


@pytest.mark.parametrize(
    "text",
    [
        f"See `kiln.md` for details. {STATEMENT}",
        f"<domain>\n{STATEMENT}\n</domain>",
        f"<domain>\n{STATEMENT}",
        f"<objective>{STATEMENT}</objective>",
        f"**Phase Goal:** {STATEMENT}\n**Status:** done",
    ],
)
def test_a_statement_is_taken_out_of_what_surrounds_it(text):
    assert parse(text).summary == STATEMENT


@pytest.mark.parametrize(
    "statement",
    [
        "Cool slowly.",
        "Warning: hot lid",
        "Glazes: two thin coats.",
        "Read `kiln.py` before you change a ramp.",
        "See how the lid sits before each firing.",
        "Generated files go in `out/`.",
        "May contain lead.",
        "<name> is the potter's login.",
        "窑要冷却两天。",
    ],
)
def test_a_short_statement_is_a_summary(statement):
    assert parse(f"{statement}\n\n{STATEMENT}").summary == statement


def test_a_label_is_better_than_no_summary_but_a_pointer_is_not():
    assert parse("Gas kilns").summary == "Gas kilns"
    assert parse("See [kilns](kilns.md) for details.").summary == ""


def test_sync_replaces_the_wordings_that_it_used_to_write_and_keeps_a_persons(repo):
    index = """\
<!-- learnsite:index:start notes -->
- [Cones {#cones}](notes/a.md) — See the chart for details. Ask Dana.
- [B](notes/b.md) — \\<objective\\> Reline the kiln. \\</objective\\>
- [C](notes/c.md) — 2026-04-07
<!-- learnsite:index:end -->
"""
    files = {
        "AGENTS.md": index,
        "notes/a.md": "# Cones {#cones}\n\nSee [the chart](c.md) for details.\n\nCones bend.",
        "notes/b.md": "<objective>\nReline the kiln.\n</objective>",
        "notes/c.md": "2026-04-07\n\nUse gas.",
    }
    repo.write(files).commit().run("sync")
    assert repo.read("AGENTS.md").split("\n")[1:4] == [
        "- [Cones](notes/a.md) — Cones bend. Ask Dana.",
        "- [B](notes/b.md) — Reline the kiln.",
        "- [C](notes/c.md) — Use gas.",
    ]
