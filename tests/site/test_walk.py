"""The example's site, as a reader meets it."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import search

PAGES = [
    "",
    "wiki/",
    "wiki/seat-holds/",
    "wiki/refunds/",
    "agents/",
    "agents/booking-agent/",
    "knowledge/",
    "knowledge/payments/",
    "decisions/",
    "glossary/",
    "journal/",
    "tickets/",
    "tickets/?view=board",
    "tickets/t-4c1e/acceptance/",
    "learnings/",
    "learnings/t-4c1e/",
    "ledger/",
    "ledger/2026-12-16/",
    "ledger/week-2026-12-14/",
    "timeline/",
    "tags/",
    "tags/booking/",
    "review/",
    "health/",
]


def test_from_a_search_along_a_trail_to_a_shared_filter(browse, example):
    page = browse(example)
    search(page, "seat holds").filter(has_text="Wiki").first.click()
    expect(page.locator("h1")).to_have_text("Seat holds")
    page.locator(".ls-trail").get_by_role("link", name="2026-10-06").click()
    expect(page).to_have_url(re.compile("/journal/2026-10-06"))
    page.go_back()
    page.locator(".ls-trail li", has_text="Ticket t-4c1e").get_by_role("link").click()
    expect(page).to_have_url(re.compile("/tickets/t-4c1e/$"))
    page.locator(".md-nav--primary").get_by_role("link", name="Tickets").click()
    page.get_by_label("Status", exact=True).select_option("cancelled")
    page.reload()
    expect(page.get_by_label("Status", exact=True)).to_have_value("cancelled")
    expect(page.locator("[data-row]")).to_have_count(1)


def test_the_timeline_filters_by_agent_and_by_a_day_of_its_calendar(browse, example):
    page = browse(example, "timeline/?agent=booking-agent&system=atl")
    expect(page.locator("[data-row]")).to_contain_text(["booking-agent"] * 3)
    page.locator('[data-day="2026-10-06"]').click()
    expect(page.locator("[data-row]")).to_have_count(1)
    expect(page).to_have_url(re.compile("from=2026-10-06&to=2026-10-06"))


def test_a_command_on_the_review_page_can_be_copied(browse, example):
    page = browse(example, "review/", permissions=["clipboard-read", "clipboard-write"])
    page.locator(".ls-command", has_text="dismiss").get_by_role("button").click()
    expect(page.get_by_text("Copied", exact=True)).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "learnsite review dismiss t-e7a3"


def test_it_is_readable_without_javascript(browse, example):
    page = browse(example, "tickets/", java_script_enabled=False)
    expect(page.locator(".ls-filters")).to_be_hidden()
    page.get_by_role("link", name="Storm refunds were paid twice").click()
    expect(page.locator(".ls-note")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_fits_and_axe_finds_nothing_serious(browse, example, axe, scheme, width):
    viewport = {"width": width, "height": 740}
    page = browse(example, color_scheme=scheme, reduced_motion="reduce", viewport=viewport)
    faults = []
    for path in PAGES:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        faults += axe(page)
    search(page, "refund")
    faults += axe(page)
    assert faults == []
