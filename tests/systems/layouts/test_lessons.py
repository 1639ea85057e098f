"""Files of lessons, and Claude Code's commands."""

import pytest

SHAPES = {
    "a heading for each": (
        """
        # Lessons

        Add one after each mistake.

        ## 2026-03-01 - Cones melt late in a full kiln

        ### Problem

        Cold spots.

        ### Rule

        Load the shelves evenly.

        ---

        ## Glaze runs when it is thick

        **2026-03-04, test tiles.** It ran.

        **Rule:** dip for three seconds.
        """,
        [
            ("Cones melt late in a full kiln", "Load the shelves evenly.", "2026-03-01"),
            ("Glaze runs when it is thick", "Dip for three seconds.", "2026-03-04"),
        ],
    ),
    "list items under topics and days": (
        """
        # Lessons

        - Read this file first.

        ## Firing
        - Vent the kiln. Fumes stain the glaze.
        - **Never open a hot kiln.** (2026-02-02) The pots crack.

        ## 2026-03-01
        1. Wedge the clay twice.
        - Air pockets burst.
        """,
        [
            ("Vent the kiln", "Vent the kiln. Fumes stain the glaze.", None),
            ("Never open a hot kiln", "The pots crack.", "2026-02-02"),
            ("Wedge the clay twice", "Wedge the clay twice.", "2026-03-01"),
        ],
    ),
    "numbered under a day, with a template": (
        """
        ## Session 2026-02-04: the new kiln

        ### Lesson 1: Vents
        - **Mistake:** shut.
        - **Rule:** Open them.

        ### Lesson 2: Shelves
        Wash them.

        ## YYYY-MM-DD - Title
        - **Rule:** ...
        """,
        [
            ("Lesson 1: Vents", "Open them.", "2026-02-04"),
            ("Lesson 2: Shelves", "Wash them.", "2026-02-04"),
        ],
    ),
    "a table": (
        """
        # Lessons

        | Date | Mistake | Rule |
        |---|---|---|
        | 2026-01-02 | Wet pots | Dry them first. |
        | 2026-01-03 | Cold kiln | Warm it. |
        """,
        [
            ("Dry them first", "Dry them first.", "2026-01-02"),
            ("Warm it", "Warm it.", "2026-01-03"),
        ],
    ),
    "paragraphs, pairs of labels, and a bare heading": (
        """
        # Lessons

        ## Glaze

        **2026-02-01 — Stir the bucket**
        It settles.

        2026-02-02: Sieve it twice.

        ## 2026-02-03

        - Mistake: a cold kiln.
        - Rule: Warm it.
        - Mistake: a wet pot.
        - Rule: Dry it.

        ## Never fire on a Friday
        """,
        [
            ("Stir the bucket", "It settles.", "2026-02-01"),
            ("Sieve it twice", "Sieve it twice.", "2026-02-02"),
            ("Warm it", "Warm it.", "2026-02-03"),
            ("Dry it", "Dry it.", "2026-02-03"),
            ("Never fire on a Friday", "", None),
        ],
    ),
    "labels in another language": (
        """
        ## 2026-03-01 – De oven koelt te snel af

        ### Oorzaak

        Tocht.

        ### Oplossing

        Sluit de deur.
        """,
        [("De oven koelt te snel af", "Tocht.", "2026-03-01")],
    ),
}


def lessons(repo):
    return list(repo.entries("knowledge").values())


@pytest.mark.parametrize(("text", "expected"), SHAPES.values(), ids=SHAPES)
def test_each_lesson_is_an_entry(repo, text, expected):
    repo.write({"tasks/lessons.md": text})
    assert [(one.title, one.summary, one.date) for one in lessons(repo)] == expected
    repo.write({"tasks/lessons.md": repo.read("tasks/lessons.md").replace("\n", "\r\n").encode()})
    assert [(one.title, one.summary, one.date) for one in lessons(repo)] == expected


def test_a_lesson_has_an_anchor_a_search_result_and_no_words_are_lost(repo):
    text = (
        "# Lessons\n\nPreamble-quince.\n\n## Firing\n\n- Vent [the kiln][k].\n- Wash the shelves.\n"
        "- Quillon is slow. <!-- learnsite:private -->\n\n## Template\n\nAfterword-quince.\n"
        "\n[k]: https://example.invalid/kiln\n"
    )
    repo.write({"LESSONS.md": text, "README.md": "[It](LESSONS.md#wash-the-shelves)"}).commit()
    (hit,) = repo.json("search", "shelves")["results"][:1]
    assert (hit["id"], hit["line"]) == ("knowledge:LESSONS#wash-the-shelves", 8)
    site = repo.configure(layouts="auto", commits="diffs").build("--strict")
    page = site.content("knowledge/LESSONS/")
    assert [one["id"] for one in page.select(".ls-item > h2")] == [
        "vent-the-kiln",
        "wash-the-shelves",
    ]
    assert all(
        words in page.get_text() for words in ("Preamble-quince", "Firing", "Afterword-quince")
    )
    assert page.find("a", string="the kiln")["href"] == "https://example.invalid/kiln"
    assert all(repo.json("search", word)["results"] for word in ("preamble", "afterword"))
    assert site.holding("Quillon") == []
    assert site.dead_links() == []


def test_git_dates_a_lesson_that_has_no_date_and_all_of_jules(repo):
    first = {
        "tasks/lessons.md": "- Vent the kiln.\n",
        ".Jules/bolt.md": "## 2024-05-01 - Cache\nOld.\n",
    }
    repo.write(first).commit(date="2026-01-10")
    later = {"tasks/lessons.md": "* Wash the shelves.\n* Vent the kiln\n"}
    repo.write(later).commit(date="2026-02-20")
    assert {one.title: one.date for one in lessons(repo)} == {
        "Wash the shelves": "2026-02-20",
        "Vent the kiln": "2026-01-10",
        "Cache": "2026-01-10",
    }


def test_a_log_entry_has_its_fields(repo):
    log = """
        ## [LRN-20260301-001] correction

        **Logged**: 2026-03-01T10:00:00Z
        **Status**: pending

        ### Summary
        Cones melt late.

        ### Suggested Action
        Load evenly.

        ### Metadata
        - Related Files: kiln.py
        - Tags: firing, cones
        - See Also: ERR-20260302-A1B
        """
    error = "## [ERR-20260302-A1B] relay\n\n### Summary\nIt stuck.\n"
    stub = "# Feature Requests\n\nWhat users ask for.\n"
    files = {"LEARNINGS.md": log, "ERRORS.md": error, "FEATURE_REQUESTS.md": stub}
    repo.write({f".learnings/{name}": text for name, text in files.items()} | {"kiln.py": ""})
    cones, stuck = sorted(lessons(repo), key=lambda one: one.title)
    assert (cones.title, cones.summary) == ("Cones melt late", "Load evenly.")
    assert (cones.status, cones.layer, cones.date) == ("pending", "current", "2026-03-01")
    assert list(cones.tags) == ["firing", "cones"]
    assert stuck.id in cones.links
    assert [hit["id"] for hit in repo.json("recall", "kiln.py")["results"]] == [cones.id]


def test_which_files_hold_lessons(repo):
    essay = (
        "# Lessons learned\n\n## Introduction\n\n" + "A long year. " * 40 + "\n\n## Clay\n\n- Wet."
    )
    repo.write(
        {
            "docs/lessons-learned.md": essay,
            "tasks/lessons.md": "- [Firing](lessons/firing.md)",
            "tasks/lessons/firing.md": "# Firing\n\n- Vent it.\n- Fill it.",
            "tasks/lessons/glaze.md": "# Glaze runs\n\n## Problem\n\nThick.\n\n## Fix\n\nThin it.",
            "api/lessons.md": "# Lessons\n\nAdd one after each mistake.",
            "LESSONS_ARCHIVE.md": "- Fire with wood.",
            "course/lessons/01-clay.md": "# Clay\n\n## Wedging\n\nFold it.",
        }
    )
    assert {one.id: one.layer for one in repo.entries().values()} == {
        "knowledge:docs/lessons-learned": "current",
        "knowledge:tasks/lessons/firing#vent-it": "current",
        "knowledge:tasks/lessons/firing#fill-it": "current",
        "knowledge:tasks/lessons/glaze": "current",
        "knowledge:LESSONS_ARCHIVE#fire-with-wood": "history",
        "doc:api/lessons": "current",
        "doc:tasks/lessons": "current",
        "doc:course/lessons/01-clay": "current",
    }


def test_a_command_is_cited_by_its_name_unless_a_skill_has_that(repo):
    repo.write(
        {
            ".claude/commands/kiln/fire.md": "---\ndescription: Fires the kiln.\n---\n# Step 1",
            ".claude/commands/shop/glaze.md": "Glaze it.",
            ".claude/commands/handoff.md": "Write a note for the next session.",
            ".claude/skills/glaze/SKILL.md": "---\nname: glaze\n---\nDip it.",
            ".claude/agents/shop/floor/sweeper.md": "---\nname: sweeper\n---\nSweep.",
            ".claude/commands/shop/open.md": "Run `/fire`, then `/glaze`.",
        }
    )
    entries = repo.entries()
    fire = entries["skill:kiln/fire"]
    assert (fire.title, fire.summary, fire.type) == ("/fire", "Fires the kiln.", "command")
    assert sorted(entries["skill:shop/open"].links) == ["skill:glaze", "skill:kiln/fire"]
    assert (
        entries["agent:shop/floor/sweeper"].system == entries["skill:handoff"].system == "commands"
    )


def test_a_command_named_plan_is_spec_kits_only_beside_specify(repo):
    repo.write({".claude/commands/plan.md": "Plan it."})
    assert list(repo.entries()) == ["skill:plan"]
    assert repo.write({".claude/commands/specify.md": "Specify it."}).entries() == {}
