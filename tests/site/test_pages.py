def test_the_example_has_every_section_and_no_dead_link(example):
    assert example.dead_links() == []
    assert {entry["system"] for entry in example.catalog.values()} == {
        "atl",
        "canon",
        "rota",
        "ledger",
        "vault",
    }
    tabs = [tab.get_text(strip=True) for tab in example.page("").select(".md-tabs__link")]
    assert tabs[:3] == ["Overview", "Current truth", "History"]


def test_notes_are_in_the_sitemap_but_not_in_the_navigation(repo):
    repo.write({".atl/wiki/quince.md": "# Quince\n"}).configure(
        site={"site_url": "https://example.invalid/repo/"}
    )
    site = repo.build("--strict")
    assert "https://example.invalid/repo/wiki/quince/" in site.text("sitemap.xml")
    navigation = site.page("wiki/quince/").select_one(".md-nav--primary")
    assert "Quince" not in navigation.get_text()
    assert "Tickets" not in navigation.get_text()
    assert navigation.select(".md-nav__item--active")[-1].get_text(strip=True) == "Wiki"


def test_a_note_shows_its_section_status_date_tags_and_source(example):
    page = example.page("tickets/t-4c1e/")
    meta = page.select_one(".ls-meta").get_text(" ").split()
    assert {"Tickets", "closed", "opened", "2026-10-06", ".tickets/t-4c1e/ticket.md"} <= set(meta)
    assert "Labels booking" in page.select_one(".ls-facts").get_text(" ", strip=True)


def test_a_tickets_documents_are_one_tab_away(example):
    tabs = example.page("tickets/t-4c1e/plan/").select(".ls-tabs a")
    assert [tab.get_text() for tab in tabs] == [
        "Ticket",
        "Plan",
        "Acceptance",
        "Summary",
        "Review notes",
        "Learning",
    ]
    assert [tab.get_text() for tab in tabs if tab.has_attr("aria-current")] == ["Plan"]


def test_the_overview_says_what_waits(example):
    text = example.content("overview/").get_text(" ")
    for words in ("What is new", "Unpromoted learning", "Review all 6"):
        assert words in text


def test_an_empty_repository_says_where_learnsite_looked(repo):
    site = repo.build()
    assert "WARNING -  learnsite: Found nothing to publish. To publish a folder" in site.log
    for place in (".tickets/", ".rota/", ".atl/"):
        assert place in site.content("").get_text()
    assert site.dead_links() == []
