"""A path in the site's search box, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.harness import Repo, search

FILES = {
    "src/shop/refunds.py": "def pay_back(): ...\n",
    "src/shop/canary_file.py": "",
    "src/shop/util.py": "",
    "tools/util.py": "",
    "CLAUDE.md": "# Shop\n",
    ".claude/rules/shop.md": "---\npaths: src/shop/**\n---\n# Shop rule\n\nUse cents.\n",
    ".cursor/rules/tools.mdc": "---\nglobs: tools/**\n---\n# Tools rule\n",
    "tasks/lessons.md": """
        # Lessons

        - **Pay once.** Never retry in refunds.py, as <b>[this](../notes/canary.md)</b> shows.
        - **Call late.** Call `pay_back` last.
        - **Keep quiet.** A canary in refunds.py. <!-- learnsite:private -->
    """,
    "notes/canary.md": "---\nprivate: true\npaths: src/**\n---\n# Canary\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("lookup") / "repo").write(FILES)
    repo.configure({"theme": "material"}, layouts="auto").commit()
    return repo, repo.build()


def rules(page):
    return page.locator(".ls-search__rules div").evaluate_all(
        "rows => rows.map(row => [...row.children].map(cell => cell.textContent))"
    )


@pytest.mark.parametrize("typed", ["src/shop/refunds.py", "refunds.py", ".\\shop\\refunds.py:12"])
def test_a_path_gives_what_recall_gives_and_the_rules_of_each_agent(shop, browse, axe, typed):
    repo, site = shop
    page = browse(site)
    results = search(page, typed)
    hits = repo.json("recall", "refunds.py")["results"]
    titles = [hit["title"] for hit in hits if hit["title"] != "Canary"]
    assert results.locator("strong").all_text_contents() == titles
    assert titles == ["Pay once", "Call late", "Shop rule"]
    expect(results.first).to_contain_text("Never retry in refunds.py, as this shows.")
    assert ["Claude Code loads", "CLAUDE.md", ".claude/rules/shop.md"] in rules(page)
    assert ["Cursor loads", "CLAUDE.md"] in rules(page)
    assert axe(page) == []
    page.keyboard.press("Enter")
    expect(page.locator("#pay-once")).to_be_in_viewport()


def test_a_file_that_is_yet_to_be_made_and_a_name_that_two_have(shop, browse):
    page = browse(shop[1])
    expect(search(page, "tools/new.py").first).to_contain_text("Tools rule")
    assert ["Cursor loads", "CLAUDE.md", ".cursor/rules/tools.mdc"] in rules(page)
    search(page, "util.py")
    expect(page.locator(".ls-search output")).to_contain_text("Several files end that way")


def test_a_file_that_is_a_note_is_a_result_with_its_opening(shop, browse):
    page = browse(shop[1])
    expect(search(page, ".claude/rules/shop.md:5").first).to_contain_text("Use cents.")
    expect(page.locator(".ls-search output")).to_have_text("1 result")


def test_the_data_names_nothing_unpublished_and_no_file_of_the_code(shop):
    assert "canary" not in (shop[1].folder / "assets/learnsite/files.json").read_text().lower()
