import re

import pytest
from playwright.sync_api import expect

from tests.harness import Repo, search


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("browser") / "repo")
    for number in range(230):
        status = "open" if number % 10 == 0 else "closed"
        head = f"status: {status}\npriority: {number % 5}\ncreated: 2026-01-{number % 28 + 1:02}"
        repo.write({f".tickets/t-{number:04}/ticket.md": f"---\n{head}\n---\n# Job {number}\n"})
    repo.write(
        {
            ".atl/wiki/pool notes.md": "# Pool\n\n连接池需要预热, and a long page that names the gannet once among many other words.",
            ".atl/journal/2026-01-01.md": "# A day out\n\nGannet gannet gannet.",
            ".rota/KNOWLEDGE.md": "## Sea\n- **First** — About terns.\n- **Второй** — About `List<T>` and skuas.\n",
            "docs/guide.md": "# Guide\n\nAbout puffins.",
        }
    )
    repo.configure(site={"theme": "material", "plugins": ["search", "learnsite"]})
    return repo.build("--strict")


@pytest.mark.parametrize(
    ("words", "path", "anchor", "excerpt"),
    [
        ("预热", "wiki/pool%20notes/", "", "连接池需要预热"),
        ("连接池", "wiki/pool%20notes/", "", "连接池需要预热"),
        (
            "skuas",
            "knowledge/sea/",
            "#%D0%B2%D1%82%D0%BE%D1%80%D0%BE%D0%B9",
            "About List<T> and skuas.",
        ),
        ("puffins", "guide/", "", "About puffins."),
    ],
)
def test_search_leads_to_the_entry_under_a_sub_path(browse, site, words, path, anchor, excerpt):
    page = browse(site, "tickets/t-0001/")
    results = search(page, words)
    expect(results).to_have_count(1)
    expect(results.locator("p")).to_contain_text(excerpt)
    expect(results.locator("mark")).to_contain_text([words])
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(rf"/repo/{re.escape(path)}\?[^#]*{anchor}$"))
    expect(page.locator("article mark")).to_have_text([words])


def test_current_truth_comes_first_and_results_can_be_filtered(browse, site):
    page = browse(site)
    expect(page.get_by_role("search")).to_have_count(1)
    results = search(page, "gannet")
    expect(results.locator("strong")).to_have_text(["Pool", "A day out"])
    page.get_by_label("Filter results by kind").select_option("Journal")
    expect(results.locator("strong")).to_have_text(["A day out"])
    page.get_by_label("Filter results by kind").select_option("")
    page.get_by_label("Filter results by status").select_option("open")
    page.get_by_role("searchbox", name="Search").fill("job")
    expect(page.locator(".ls-search output")).to_have_text("23 results")
    page.get_by_role("button", name="15 more").click()
    expect(results).to_have_count(16)
    expect(results.nth(8)).to_be_focused()


def test_a_long_list_is_paged_and_filters_as_a_whole(browse, site):
    page = browse(site, "tickets/page-3.html")
    rows = page.locator("[data-row]")
    expect(rows).to_have_count(30)
    page.get_by_label("Status", exact=True).select_option("open")
    expect(rows).to_have_count(23)
    for _ in range(2):
        page.get_by_role("button", name="Id", exact=True).click()
    expect(rows.first).to_contain_text("t-0220")
    page.reload()
    expect(rows).to_have_count(23)
    expect(rows.first).to_contain_text("t-0220")
    page.get_by_label("Filter by words").fill("no such job")
    page.get_by_role("button", name="Clear the filters").click()
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(200)


@pytest.mark.parametrize(("scheme", "name"), [("light", "default"), ("dark", "slate")])
def test_the_colour_scheme_follows_the_system(browse, site, scheme, name):
    page = browse(site, color_scheme=scheme)
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", name)
