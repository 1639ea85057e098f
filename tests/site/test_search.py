"""The search box, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import Repo, Site, search
from tests.samples import FIRST_RESULTS, ONLY_RESULTS, SEARCHED

PADDING = "Nothing happens here.\n\n" * 60
GUIDE = (
    f"# Guide\n\n{PADDING}## Birds\n\nPuffins nest in burrows.\n\n{PADDING}"
    f"## Seals\n\n<details><summary>More</summary><p>Walruses haul out.</p></details>\n\n{PADDING}"
)


def searched(folder):
    return Repo(folder / "repo").write(SEARCHED | {"docs/guide.md": GUIDE})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return searched(tmp_path_factory.mktemp("search")).configure({"theme": "material"}).build()


@pytest.fixture(params=["whole pages", "instant navigation"])
def page(request, browse, site, tmp_path):
    """Return the first page, of a site that loads each page whole or of one that does not."""
    if request.param == "whole pages":
        return browse(site)

    def build(url):
        theme = {"name": "material", "features": ["navigation.instant"]}
        searched(tmp_path).configure({"theme": theme, "site_url": url}).build()

    return browse(Site(tmp_path / "repo-site"), before=build)


def titles(page, query):
    return search(page, query).locator("strong").all_text_contents()


def box(page):
    return page.get_by_role("searchbox", name="Search")


def test_a_result_opens_at_its_section_with_the_words_marked(page):
    first = search(page, "why do the uploads keep timing out behind our proxy?").first
    expect(first).to_contain_text("Operations Slow transfers")
    expect(first.locator("mark")).to_have_text(["upload", "times", "out", "proxy"])
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/wiki/operations/\?.*#slow-transfers$"))
    expect(page.locator("article mark", has_text="upload")).to_be_in_viewport()

    # A team's own page, and then another section of the page that is open.
    search(page, "puffin").click()
    expect(page.locator("#birds")).to_be_in_viewport()
    expect(page.locator("article mark")).to_have_text(["Puffins"])
    search(page, "walruses").click()
    expect(page.locator("article mark")).to_have_text(["Walruses"])
    expect(page.locator("article mark")).to_be_in_viewport()

    page.keyboard.press("Escape")
    expect(page.locator("article mark")).to_have_count(0)
    expect(page).to_have_url(re.compile(r"/guide/#seals$"))


def test_a_result_shows_its_match_when_it_is_opened_from_another_result(page):
    search(page, "uploads timing out proxy").first.click()
    expect(page.locator("article mark", has_text="upload")).to_be_in_viewport()
    search(page, "walruses").click()
    expect(page.locator("article mark", has_text="Walruses")).to_be_in_viewport()


def test_the_query_and_its_filters_survive_a_result_and_back_and_can_be_shared(page):
    results = search(page, "lantern")
    page.get_by_label("Filter results by layer").select_option("History")
    expect(results.locator("strong")).to_have_text(["Lantern trouble"])
    shared = page.url
    results.click()
    expect(page.locator("h1")).to_contain_text("Lantern trouble")
    expect(box(page)).to_have_value("lantern")
    expect(page.locator(".ls-search__panel")).to_be_hidden()
    box(page).click()
    expect(results.locator("strong")).to_have_text(["Lantern trouble"])

    page.go_back()
    expect(page).to_have_url(shared)
    expect(results).to_be_visible()
    other = page.context.new_page()
    other.goto(shared)
    expect(other.locator(".ls-search__results strong")).to_have_text(["Lantern trouble"])
    expect(other.get_by_label("Filter results by layer")).to_have_value("history")
    other.keyboard.press("Escape")
    expect(other).to_have_url(re.compile("/repo/$"))

    # A list that was extended and scrolled comes back so.
    page.get_by_label("Filter results by layer").select_option("")
    search(page, "kubernetes")
    page.get_by_role("button", name="7 more").click()
    panel = page.locator(".ls-search__panel")
    results.nth(13).scroll_into_view_if_needed()
    listed, scrolled = results.all_text_contents(), panel.evaluate("panel => panel.scrollTop")
    assert len(listed) == 15 and scrolled > 0
    results.nth(13).click()
    expect(page.locator("h1")).to_contain_text("Kubernetes cluster")
    page.go_back()
    expect(results.nth(13)).to_be_focused()
    assert results.all_text_contents() == listed
    assert panel.evaluate("panel => panel.scrollTop") == scrolled


def test_names_are_found_whole_and_in_part_and_nothing_else_is(browse, site):
    page = browse(site)
    assert {query: titles(page, query) for query in ONLY_RESULTS} == ONLY_RESULTS
    expect(page.locator(".ls-search output")).to_have_text("No results")


def test_an_exact_title_id_or_phrase_comes_first_and_then_current_truth(browse, site):
    page = browse(site)
    assert {query: titles(page, query)[0] for query in FIRST_RESULTS} == FIRST_RESULTS


def test_a_typo_gets_the_likely_word(browse, site):
    page = browse(site)
    assert titles(page, "reveiw zzqqx") == ["Checks"]
    said = "Corrected to review zzqqx. No page has “zzqqx”."
    expect(page.locator(".ls-search__remarks")).to_have_text(said)


def test_a_filter_that_hides_every_result_says_so(browse, site, axe):
    page = browse(site, "?q=lantern&q-kind=Ticket")
    expect(page.locator(".ls-search__remarks")).to_contain_text("The filters hide 2 results.")
    assert axe(page) == []
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator(".ls-search__results a")).to_have_count(2)
    assert axe(page) == []


def test_enter_waits_for_the_results_of_what_is_in_the_box(browse, site):
    page = browse(site)
    search(page, "lantern")
    held = []
    page.context.route("**/*.pf_fragment", lambda route: held.append(route))
    box(page).fill("puffins")
    page.keyboard.press("Enter")
    while not held:
        page.wait_for_timeout(20)
    expect(page.locator(".ls-search__results strong").first).to_have_text("Lantern trouble")
    held[0].continue_()
    page.context.unroute("**/*.pf_fragment")
    expect(page).to_have_url(re.compile("/guide/"))

    search(page, "lantern")
    box(page).fill("zzqqx")
    page.keyboard.press("Enter")
    expect(page.locator(".ls-search output")).to_have_text("No results")
    expect(page).to_have_url(re.compile("/guide/"))


def test_excerpts_start_and_end_at_words(browse, site):
    page = browse(site)
    words = set(re.findall(r"\w+", " ".join([*SEARCHED.values(), GUIDE])))
    for query in ("passes", "kubernetes", "nobody", "burrows"):
        excerpt = search(page, query).locator("p").first.text_content()
        assert "…" in excerpt
        assert set(re.findall(r"\w+", excerpt)) <= words


@pytest.mark.parametrize("query", ["quokka", "quokka queues"])
def test_a_match_in_the_title_shows_a_sentence_and_not_a_date_line(browse, site, query):
    excerpt = search(browse(site), query).locator("p").first
    expect(excerpt).to_have_text("Jobs were lost at each restart.")


def test_an_address_is_only_text(browse, site):
    hostile = "<img src=x onerror=alert(1)>(["
    page = browse(site, f"wiki/lamp/?q={hostile}&q-kind={hostile}&q-mark=lantern {hostile}")
    expect(box(page)).to_have_value(hostile)
    expect(page.locator("article mark")).to_have_text(["lantern"])
    box(page).click()
    expect(page.locator(".ls-search output")).to_have_text("No results")
    expect(page.locator(".ls-search img")).to_have_count(0)


def test_copies_and_translations_of_a_page_are_one_result(repo, browse):
    copies = [f"web/versioned_docs/version-{number}/cones.md" for number in range(12)]
    repo.write(dict.fromkeys(["web/docs/cones.md", *copies], "# Cones\n\nQuince."))
    repo.write({"web/docs/cones.de.md": "# Kegel\n\nQuince, Quitte.", "jam.md": "# Jam\n\nQuince."})
    page = browse(repo.configure({"theme": "material"}, layouts=["docs"]).build())
    assert len(titles(page, "quince")) == 2
    expect(page.get_by_text("2 results")).to_be_visible()
    assert titles(page, "quitte") == ["Kegel"]
