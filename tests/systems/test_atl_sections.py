import pytest

from tests.harness import child

AGENT = "agents/a/agent.md"
HEAD = "# A\n\n```\n## Knowledge Base\n```\n\n## Knowledge Base\n\nRead these first.\n\n<!-- Auto-rebuilt -->\n\n"
TAX = "### Tax & VAT ⭐\nRounding.\n-> [Details](children/tax.md)\n"
FORMS = "### Forms\nWrapped\nsummary.\n-> [Details](children/ui/forms.md)\n"
RULE = "\n---\n\n"
TAIL = "\n## Later\n\nKept.\n"


@pytest.fixture
def curated(repo):
    children = {
        "agents/a/children/tax.md": child("Rounding."),
        "agents/a/children/ui/forms.md": child("Wrapped summary."),
    }
    return repo.write({AGENT: HEAD + FORMS + RULE + TAX + TAIL, **children}).commit()


def synced(repo, name=AGENT):
    repo.run("sync")
    assert repo.json("sync", "--check")["changes"] == []
    return repo.read(name)


def test_a_curated_section_is_current(curated):
    assert synced(curated) == HEAD + FORMS + RULE + TAX + TAIL


def test_a_changed_child_changes_its_summary_alone(curated):
    curated.write({"agents/a/children/tax.md": child("New rules.")})
    assert synced(curated) == HEAD + FORMS + RULE + TAX.replace("Rounding.", "New rules.") + TAIL


def test_a_new_child_follows_the_style_of_the_others(curated):
    curated.write({"agents/a/children/audit-log.md": child("Who did it.")})
    new = "### Audit Log\nWho did it.\n-> [Details](children/audit-log.md)\n"
    assert synced(curated) == HEAD + FORMS + RULE + TAX + RULE + new + TAIL


@pytest.mark.parametrize(("deleted", "left"), [("tax.md", FORMS), ("ui/forms.md", TAX)])
def test_a_deleted_child_takes_its_separator_with_it(curated, deleted, left):
    curated.write({AGENT: curated.read(AGENT).replace("Tax & VAT", "Tax")})
    left = left.replace("Tax & VAT", "Tax")
    (curated.root / "agents/a/children" / deleted).unlink()
    assert synced(curated) == HEAD + left + TAIL


def test_prose_and_group_headings_outlive_the_entries_beside_them(curated):
    group = "\n### Money\n\nA note.\n\n"
    curated.write({AGENT: HEAD + FORMS + group + TAX.replace("### Tax & VAT", "#### Tax") + TAIL})
    (curated.root / "agents/a/children/tax.md").unlink()
    assert synced(curated) == HEAD + FORMS + group.rstrip() + "\n" + TAIL


def test_a_child_with_no_summary_keeps_its_entry(curated):
    curated.write({"agents/a/children/tax.md": "# Tax\n"})
    assert TAX in synced(curated)


def test_with_nothing_to_keep_the_form_is_the_specifications(repo):
    repo.write(
        {
            "skills/s/SKILL.md": "# S\n",
            "skills/s/learnings/b-two.md": child("Two."),
            "skills/s/learnings/c.md": child("C."),
        }
    )
    note = "(Auto-rebuilt by /save-learnings from learnings/*.md frontmatter. Do not edit by hand.)"
    entries = "### B Two\nTwo.\n→ [Details](learnings/b-two.md)\n\n### C\nC.\n→ [Details](learnings/c.md)\n"
    assert (
        synced(repo, "skills/s/SKILL.md")
        == f"# S\n\n## Accumulated Learnings\n\n{note}\n\n{entries}"
    )
    repo.write({"skills/s/learnings/a.md": child("First.")})
    assert f"{note}\n\n### A\nFirst.\n→ [Details](learnings/a.md)\n\n{entries}" in synced(
        repo, "skills/s/SKILL.md"
    )


def test_an_owner_with_no_members_gets_no_section(repo):
    assert synced(repo.write({AGENT: "# A\n"})) == "# A\n"


@pytest.mark.parametrize(
    "summary",
    [
        "## Heading",
        "```",
        "<!-- open",
        "---",
        "-> [Details](children/x.md)",
        "- [a](children/x.md)",
    ],
)
def test_a_summary_cannot_break_the_section(curated, summary):
    curated.write({"agents/a/children/ui/forms.md": child(summary)})
    assert synced(curated).endswith(f"-> [Details](children/ui/forms.md)\n{RULE}{TAX}{TAIL}")
    curated.write({"agents/a/children/ui/forms.md": child("Plain.")})
    assert (
        synced(curated) == HEAD + FORMS.replace("Wrapped\nsummary.", "Plain.") + RULE + TAX + TAIL
    )


@pytest.mark.parametrize(
    "entries",
    [
        "### Core\nRead these first.\n\n→ [a](children/tax.md)\n→ [b](children/ui/forms.md)\n",
        f"{FORMS}\n### Tax\nRounding.\n**Ask finance first.**\n→ [Details](children/tax.md)\n",
        f"{FORMS}\n### Tax\nRounding.\n```\na\n\nb\n```\n→ [Details](children/tax.md)\n",
        f"{FORMS}\n### Tax\nIn my words → [Details](children/tax.md)\n",
        "- [tax](children/tax.md) — over\n  two lines\n- [forms](children/ui/forms.md)\n",
    ],
    ids=["a group", "an aside", "a fence", "an inline pointer", "a list"],
)
def test_other_forms_of_entry_are_left_as_they_are(curated, entries):
    assert synced(curated.write({AGENT: HEAD + entries})) == HEAD + entries


@pytest.mark.parametrize(
    "entry",
    [
        "### Tax\nThe canary. → [Details](children/tax.md)\n",
        "### Tax ⭐\nThe canary.\n**→ [Details](children/tax.md)**\n",
        "- [tax](children/tax.md) — The\n  canary.\n",
    ],
)
def test_an_entry_of_any_form_goes_with_its_child(curated, entry):
    private = child("The canary.").replace("---\n", "---\nprivate: true\n", 1)
    curated.write({AGENT: f"{HEAD}{FORMS}\n{entry}", "agents/a/children/tax.md": private})
    assert curated.build().holding("canary") == []
    (curated.root / "agents/a/children/tax.md").unlink()
    assert synced(curated) == HEAD + FORMS


def test_a_child_in_the_middle_of_a_merge_keeps_its_entry(curated):
    curated.write(
        {
            "agents/a/children/tax.md": "---\n<<<<<<< HEAD\nknowledge-base-summary: a\n=======\n>>>>>>> b\n---\n"
        }
    )
    assert "tax.md:2: The file has a merge conflict" in curated.run("sync", status=3).stderr
    assert TAX in curated.read(AGENT)


def test_a_paragraph_that_no_source_holds_outlives_a_rename_an_edit_and_a_removal(curated):
    remark = "\nAsk the finance team before you touch this.\n"
    written = HEAD + FORMS + RULE + TAX.replace("Rounding.\n", f"Rounding.\n{remark}") + TAIL
    children = curated.write({AGENT: written}).root / "agents/a/children"
    (children / "tax.md").rename(children / "vat.md")
    entry = f"### Tax & VAT ⭐\nRounding.\n{remark}-> [Details](children/vat.md)\n"
    assert entry in synced(curated)
    curated.write({"agents/a/children/vat.md": child("Rounding. Rates.")})
    assert entry.replace("Rounding.", "Rounding. Rates.") in synced(curated)
    (children / "vat.md").unlink()
    text = synced(curated)
    assert remark in text
    assert "vat.md" not in text


def test_a_line_that_may_be_someones_own_and_a_comment_are_never_replaced(curated):
    own = TAX.replace("Rounding.", "Never on Fridays.\nRounding.")
    forms = FORMS.replace("summary.", "summary. <!-- keep -->")
    assert (
        synced(curated.write({AGENT: HEAD + forms + RULE + own + TAIL}))
        == HEAD + forms + RULE + own + TAIL
    )
    curated.write(
        {
            "agents/a/children/tax.md": child("Other words."),
            "agents/a/children/ui/forms.md": child("New."),
        }
    )
    text = synced(curated)
    assert "Never on Fridays.\nOther words.\n" in text
    assert "### Forms\nNew. <!-- keep -->\n" in text
