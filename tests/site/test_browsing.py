"""Moving through a site in a browser: by keyboard, on a phone, and under instant navigation."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import missing
from tests.harness import Repo, Site, serving

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
FEATURES = ["navigation.instant", "navigation.tabs"]


def ticket(number):
    status = {1: "in_progress", 2: "open", 3: "open"}.get(number, "closed")
    deps = {2: "[t-1]", 3: "[t-4]"}.get(number, "[]")
    assignee = {1: "ada", 2: "[ada, cy]"}.get(number, "bo")
    head = f"id: t-{number}\nstatus: {status}\ndeps: {deps}\nassignee: {assignee}"
    return f"---\n{head}\ncreated: 2026-01-{number % 28 + 1:02}T{number % 24:02}:00:00Z\nclosed: 2026-03-05\n---\n# Job after t-1 number {number}\n"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Return the address of a site with instant navigation, which has to know that address."""
    repo = Repo(tmp_path_factory.mktemp("browsing") / "repo")
    repo.write({f".tickets/t-{number}.md": ticket(number) for number in range(1, 171)})
    repo.write(
        {
            ".atl/wiki/apple.md": "# Apple\n\nSee [the wall](trees/pear.md#the-wall) and [[plum]].\n\n## One\n\n## Two",
            ".atl/wiki/trees/pear.md": "# Pear\n\nIt likes clay.\n\n## The wall\n\nTrain it flat.\n\n## Later\n\nPick it.",
            ".atl/wiki/trees/plum.md": "# Plum\n\nIt sets heavily.\n\n```mermaid\ngraph LR\n  Bud --> Fruit\n```",
            ".atl/wiki/vines/grape.md": "# Grape",
        }
    )
    folder = repo.root.with_name("repo-site")
    with serving(folder) as url:
        theme = {"name": "material", "features": FEATURES}
        repo.configure(site={"theme": theme, "site_url": url}).build("--strict")
        yield Site(folder, url=url)


@pytest.fixture(params=[{}, PHONE], ids=["desktop", "phone"])
def visit(browse, served, request):
    """Return a function that opens a page. The test fails if any link then loads a new document."""
    opened = []

    def open_page(path):
        page = browse(served, path, **request.param)
        page.wait_for_load_state("networkidle")  # Material has read the sitemap
        page.evaluate("window.neverReloaded = true")
        opened.append(page)
        return page

    yield open_page
    assert all(page.evaluate("window.neverReloaded") for page in opened)


def press(locator):
    locator.focus()
    locator.page.keyboard.press("Enter")


def tree_of(page):
    drawer = page.locator(".md-header label[for=__drawer]")
    if drawer.is_visible():
        drawer.click()
    return page.get_by_role("navigation", name=re.compile("^Pages of"))


def arrives(page, title):
    expect(page.locator("article h1")).to_have_text(title)


def test_the_tree_marks_the_page_and_keeps_its_folds(visit):
    page = visit("wiki/trees/pear/")
    tree = tree_of(page)
    expect(tree.locator("[aria-current]")).to_have_text("Pear")
    expect(tree.get_by_role("link")).to_have_text(["Apple", "Pear", "Plum"])
    press(tree.get_by_role("button", name="vines"))
    press(tree.get_by_role("button", name="trees"))
    press(tree.get_by_role("link", name="Apple"))
    arrives(page, "Apple")
    expect(tree_of(page).get_by_role("link")).to_have_text(["Apple", "Grape"])
    expect(tree.locator("[aria-current]")).to_have_text("Apple")


def test_a_long_folder_opens_at_the_current_page(visit):
    tree = tree_of(visit("tickets/t-4/"))
    expect(tree.locator("[aria-current]")).to_be_in_viewport()
    press(tree.get_by_role("button", name="150 more"))
    expect(tree.get_by_role("link")).to_have_count(167)


def test_previous_next_and_breadcrumbs(visit):
    page = visit("wiki/apple/")
    expect(page.locator("article [rel=prev]")).to_have_count(0)
    press(page.locator("article [rel=next]"))
    arrives(page, "Pear")
    expect(page.locator("article [rel=prev]")).to_contain_text("Apple")
    press(page.locator(".ls-crumbs").get_by_role("link", name="trees"))
    expect(page.locator("[data-row] a")).to_have_text(["Pear", "Plum"])


def test_the_title_comes_first_and_a_phone_has_the_contents(visit):
    page = visit("wiki/apple/")
    tops = [
        page.locator(part).bounding_box()["y"] for part in ("article h1", ".ls-meta", ".ls-text")
    ]
    assert tops == sorted(tops)
    assert page.locator(".ls-contents").is_visible() == (page.viewport_size["width"] == 390)


def test_a_link_previews_its_page_or_its_section_and_then_marks_it(visit):
    page = visit("wiki/apple/")
    preview = page.get_by_role("tooltip")
    wall = page.locator(".ls-text").get_by_role("link", name="the wall")
    wall.focus()
    expect(preview).to_have_text(re.compile(r"The wall\s*Pear\s*Train it flat.$"))
    expect(preview).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(preview).to_have_count(0)
    page.locator(".ls-text").get_by_role("link", name="plum").hover()
    expect(preview).to_contain_text("It sets heavily.")
    press(wall)
    expect(page.locator(".ls-target")).to_have_text("The wall")
    expect(preview).to_have_count(0)


def test_the_board_and_the_filters_of_tickets(visit, axe):
    page = visit("tickets/")
    press(page.get_by_role("button", name="Board"))
    columns = page.locator(".ls-board h2")
    expect(columns).to_have_text(["open 2", "in progress 1", "closed 167"])
    assert axe(page) == []
    state = page.get_by_label("State", exact=True)
    expect(state.locator(":checked")).to_have_text("Any state")
    expect(state).to_have_css("box-shadow", "none")
    state.select_option("blocked")
    expect(state).not_to_have_css("box-shadow", "none")
    card = re.compile("number 2.*ada, cy.*waits for t-1", re.S)
    expect(page.locator(".ls-card")).to_have_text([card])
    state.select_option("ready")
    page.get_by_label("Assignee").select_option("bo")
    press(page.locator(".ls-card a"))
    arrives(page, "Job after t-1 number 3")
    expect(page.locator(".ls-standing")).to_have_text(re.compile("Waits for.*t-4.*closed", re.S))
    page.go_back()
    expect(columns).to_have_text(["open 1"])


def test_an_exact_id_comes_first_and_back_returns_to_the_place(visit):
    page = visit("tickets/")
    rows = page.locator("[data-row]")
    page.get_by_label("Filter by words").fill("T-1")
    expect(rows.first).to_have_attribute("data-id", "t-1")
    press(page.get_by_role("button", name="Show more"))
    far = rows.nth(140).get_by_role("link")
    title = far.inner_text()
    far.click()
    arrives(page, title)
    page.go_back()
    expect(rows).to_have_count(170)
    expect(far).to_have_text(title)
    expect(far).to_be_in_viewport()


def test_the_timeline_takes_a_range_a_month_or_a_day(visit):
    page = visit("timeline/")
    count = page.locator(".ls-filters output")
    page.get_by_label("From").fill("2026-01-27")
    page.get_by_label("to", exact=True).fill("2026-02-28")
    expect(count).to_have_text("12 of 337")
    months = page.locator(".ls-month > button")
    expect(months).to_have_text(["Jan 2026", "Feb 2026", "Mar 2026"])
    press(months.last)
    expect(count).to_have_text("167 of 337")
    for key in ("ArrowLeft", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("from=2026-01-28&to=2026-01-28"))
    expect(page.locator("[data-row] .ls-verb")).to_have_text(["Opened"] * 6)
    assert (
        min(page.locator("[data-day]").first.bounding_box()[side] for side in ("width", "height"))
        >= 24
    )


def test_dates_sort_by_their_time(browse, served):
    page = browse(served, "tickets/?filter=2026-01-02&sort=date")
    expect(page.locator("[data-row] .ls-id")).to_have_text(
        ["t-1", "t-169", "t-29", "t-57", "t-85", "t-113", "t-141"]
    )


def test_a_failed_fetch_says_so_and_is_tried_again(browse, served):
    page = browse(served, "tickets/")
    page.route("**/rows.json", lambda route: route.fulfill(body="[cut short"), times=1)
    page.get_by_label("Status", exact=True).select_option("open")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    expect(page.locator("[data-row]")).to_have_count(2)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_without_javascript_a_page_lists_a_few_siblings(browse, served):
    page = browse(served, "tickets/t-80/", java_script_enabled=False)
    expect(page.locator(".ls-siblings a")).to_have_count(9)
    assert "t-150" not in served.text("tickets/t-80/")


def test_the_real_mermaid_draws_a_diagram(browse, served):
    script = Path(os.environ.get("LEARNSITE_MERMAID", "no-mermaid"))
    if not script.is_file():
        missing("$LEARNSITE_MERMAID does not name mermaid.min.js")
    page = browse(served, "wiki/apple/", draws_diagrams=True)
    page.route("**/mermaid.min.js", lambda route: route.fulfill(path=script))
    # Material draws it into a closed shadow root, which no test could look into.
    page.add_init_script(
        "{ const attach = Element.prototype.attachShadow; Element.prototype.attachShadow = function () { return attach.call(this, {mode: 'open'}) } }"
    )
    page.goto("wiki/trees/plum/")
    expect(page.locator(".mermaid svg .node")).to_have_text(["Bud", "Fruit"], timeout=20_000)


def test_a_wide_table_and_the_health_page_are_accessible_on_a_phone(repo, browse, axe):
    row = "|" + " Bramley |" * 12
    repo.write({"CLAUDE.md": f"# Orchard\n\n{row}\n|{'-|' * 12}\n{row}\n\n[Gone](gone.md)"})
    site = repo.configure(site={"theme": "material"}, layouts="auto").build()
    page = browse(site, "instructions/CLAUDE/", **PHONE)
    expect(page.locator(".ls-note table")).to_have_attribute("tabindex", "0")
    assert axe(page) == []
    page.goto("health/")
    expect(page.get_by_role("link", name="What other agents load")).to_be_visible()
    assert axe(page) == []
