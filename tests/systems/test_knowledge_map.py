import pytest

BEGIN = "<!-- wiki:index:start -->\n"
END = "<!-- wiki:index:end -->\n"


def line(name, summary):
    return f"- [{name}](.atl/wiki/{name}.md) — {summary}\n"


@pytest.fixture
def wiki(repo):
    repo.write({".atl/wiki/b.md": "Old."}).commit()
    return repo.write(
        {f".atl/wiki/{name}.md": f"# {name}\n\nAbout {name}.\n" for name in ("b", "d", "f")}
    )


def test_a_new_map_goes_before_the_first_section_in_the_specifications_form(repo):
    repo.write(
        {
            "CLAUDE.md": "# Project\n\nIntro.\n\n## Rules\n",
            ".atl/wiki/queue.md": "---\na: b\n---\n# Q\n\n> Last updated: today\n> Sources: x\n\n## Summary\nSee [this](b.md).\nMore.\n",
            ".atl/wiki/index.md": "# Index\n",
            ".atl/wiki/mine.local.md": "# Mine\n",
        }
    ).run("sync")
    assert repo.read("CLAUDE.md") == (
        f"# Project\n\nIntro.\n\n{BEGIN}## 📚 Knowledge map\n\n"
        "Knowledge lives in `.atl/wiki/` (current truth, topic-organized) and `.atl/journal/` (historical record, date-based).\n\n"
        f"**Wiki topics:**\n{line('queue', 'See this.')}\n"
        "**Discipline:** Before working on a topic, scan this list. If a topic looks relevant, read the page.\n"
        f"{END}\n## Rules\n"
    )


def test_a_plain_map_keeps_its_wording_and_follows_the_pages(wiki):
    intro = f"{BEGIN}## Map\n\nOur own intro.\n\n"
    wiki.write(
        {
            "CLAUDE.md": intro
            + line("a", "Deleted.")
            + line("b", "Old.")
            + line("f", "About f.")
            + END
        }
    ).run("sync")
    assert (
        wiki.read("CLAUDE.md")
        == intro + "".join(line(name, f"About {name}.") for name in "bdf") + END
    )


@pytest.mark.parametrize(
    "kept",
    [
        "### Group\n" + line("b", "Mine.") + line("d", "Mine too."),
        line("d", "Mine.") + line("b", "Mine too."),
        "- [runbook](docs/run.md) — Elsewhere.\n" + line("b", "Mine.") + line("d", "Mine too."),
    ],
    ids=["group headings", "own order", "other links"],
)
def test_a_curated_map_only_gains_and_loses_lines(wiki, kept):
    wiki.write({"CLAUDE.md": BEGIN + kept + line("e", "Deleted,\n  and wrapped.") + END}).run(
        "sync"
    )
    assert wiki.read("CLAUDE.md") == BEGIN + kept + line("f", "About f.") + END


def test_no_instruction_file_is_created(wiki):
    before = wiki.snapshot()
    wiki.run("sync")
    assert wiki.changed_since(before) == []


def test_a_block_stays_in_the_file_that_has_it(wiki):
    wiki.write({"CLAUDE.md": "# Claude\n\nOwn rules.\n", "AGENTS.md": BEGIN + END})
    assert [change["path"] for change in wiki.json("sync")["changes"]] == ["AGENTS.md"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "- [b](.atl/wiki/b.md) (⭐ first) — Old.\n",
            "- [b](.atl/wiki/b.md) (⭐ first) — About b.\n" + line("d", "About d."),
        ),
        (
            "1. [b](.atl/wiki/b.md) — About b.\n",
            "1. [b](.atl/wiki/b.md) — About b.\n1. [d](.atl/wiki/d.md) — About d.\n",
        ),
        ("- `.atl/wiki/b.md` — Mine.\n", "- `.atl/wiki/b.md` — Mine.\n\n" + line("d", "About d.")),
        (
            "| Page | Why |\n|-|-|\n| [a](.atl/wiki/a.md) | Gone. |\n| [b](.atl/wiki/b.md) | Mine. |\n",
            "| Page | Why |\n|-|-|\n| [b](.atl/wiki/b.md) | Mine. |\n\n" + line("d", "About d."),
        ),
    ],
    ids=["a remark", "numbers", "no links", "a table"],
)
def test_other_forms_of_map(wiki, before, after):
    (wiki.root / ".atl/wiki/f.md").unlink()
    wiki.write({"CLAUDE.md": BEGIN + before + END}).run("sync")
    assert wiki.read("CLAUDE.md") == BEGIN + after + END


def test_the_blank_lines_that_prettier_adds_leave_the_map_current(wiki):
    wiki.write({"CLAUDE.md": "# P\n"}).run("sync")
    formatted = (
        wiki.read("CLAUDE.md").replace(BEGIN, f"{BEGIN}\n").replace("topics:**\n", "topics:**\n\n")
    )
    wiki.write({"CLAUDE.md": formatted.replace(END, f"\n{END}")})
    assert wiki.json("sync", "--check")["changes"] == []


@pytest.mark.parametrize(
    "item",
    [
        "- [my page](.atl/wiki/my page.md) — Mine.\n",
        '- [my page](<.atl/wiki/my page.md> "A title") — Mine.\n',
        "- [my\n  page](.atl/wiki/my%20page.md) — Mine.\n",
        "<!-- - [my page](.atl/wiki/my%20page.md) -->\n",
        "See `[my page](.atl/wiki/my%20page.md)`.\n",
    ],
    ids=["a raw space", "a title", "a wrapped label", "a comment", "code"],
)
def test_a_link_that_an_agent_can_follow_is_not_listed_twice(repo, item):
    repo.write({".atl/wiki/my page.md": "Mine.\n", "CLAUDE.md": BEGIN + item + END})
    assert repo.json("sync")["changes"] == []


def test_a_line_that_someone_wrote_below_an_item_outlives_its_summary(wiki):
    remark = "  Read this one first.\n"
    wiki.write(
        {"CLAUDE.md": BEGIN + line("b", "Old.") + remark + line("c", "Gone.") + remark + END}
    ).run("sync")
    new = line("d", "About d.") + line("f", "About f.")
    left = f"- {remark.lstrip()}"
    assert wiki.read("CLAUDE.md") == BEGIN + line("b", "About b.") + remark + new + left + END
