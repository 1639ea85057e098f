"""The overview, what stands above a note, the timeline's events, ledger weeks and Review."""

import gzip
import json
import shlex

import pytest

from tests.harness import Repo


def words(element):
    return " ".join(element.get_text(" ").split())


def lines(*events):
    usual = {"session_id": "s", "event_type": "decision", "context_track": "reflection"}
    return "".join(json.dumps(usual | event) + "\n" for event in events)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("front") / "repo")
    code = [f"src/{number}.py" for number in range(53)]
    compacted = {
        "event_count": 9,
        "sample_events": [{"ts_utc": "2026-02-04T10:00:00Z", "outcome_tag": "accepted"}],
    }
    repo.write(dict.fromkeys(code, "1") | {"src/gone.py": "0", ".gitignore": "keys/"})
    repo.write(
        {
            "README.md": "# Orchard\n\nWe grow quinces.",
            "wiki/concepts/frost.md": "---\ntags: [a, b]\n---\nLow rows freeze. "
            + " ".join(f"`{path}`" for path in [*code, "src/gone.py"]),
            "wiki/entities/ada.md": "---\ntags: [b]\n---\n[[frost]] [code](../../src/1.py) [lost](lost.py) [pay](../../keys/pay.txt)",
            **{f"sources/{number}.md": "---\ntags: [b]\n---\n[[frost]]" for number in range(8)},
            ".tickets/t-1.md": "---\nid: t-1\nstatus: closed\ncreated: 2026-01-02\nclosed: 2026-03-04\n---\n# Net",
            ".tickets/t-2.md": "---\nid: t-2\nstatus: in_progress\ncreated: 2026-02-03\ndeps: [t-1]\nparent: t-3\n---\n# Prune",
            ".tickets/t-3.md": "---\nid: t-3\ncreated: 2026-01-01\n---\n# Winter",
            "adr/0001-wood.md": "---\nstatus: accepted\ndate: 2026-02-10\nupdated: 2026-05-05\n---\n# Wood",
            ".learning-ledger/raw/2026-02-02.ndjson": lines({"ts_utc": "2026-02-02T10:00:00Z"}),
            ".learning-ledger/daily/2026-02-04.compacted.json.gz": gzip.compress(
                json.dumps(compacted).encode()
            ),
        }
    )
    repo.configure(layouts="auto").commit(date="2026-01-01")
    (repo.root / "src/gone.py").unlink()
    return repo.write(dict.fromkeys(code, "2")).commit(date="2026-06-01").build()


def test_the_overview_is_a_front_page(site):
    page = site.content("")
    assert words(page.select_one(".ls-about")).startswith("We grow quinces.")
    assert words(page.select_one(".ls-card")).endswith("Concept · 9 notes link here")
    assert "In progress Prune" in words(page)


def test_the_overview_orients_a_newcomer_before_it_lists_the_most_linked(repo):
    links = "[a](doc/ARCHITECTURE.md) [b](popular.md) [c](twin.md)"
    repo.write(
        {
            "README.md": f"# Orchard\n\n> [!WARNING]\n> Wasps nest here.\n\n## Why\n\nWe grow quinces.\n\n{links}",
            "PRODUCT.md": "# Jam\n\nFor breakfast.",
            "doc/ARCHITECTURE.md": "# Rows\n\nTrees in rows.",
            "doc/architecture-review.md": "# Review\n\nToo close.",
            "packages/net/ARCHITECTURE.md": "# Nets\n\nOne package.",
            "CLAUDE.md": "@AGENTS.md",
            "AGENTS.md": "# Rules\n\nPrune in winter.",
            "adr/0001-wood.md": "# Wood\n\nStatus: accepted",
            "adr/0002-steel.md": "# Steel\n\nStatus: proposed",
            "popular.md": "# Popular\n\nThe same words.",
            "twin.md": "# Twin\n\nThe same words.",
        }
    )
    page = repo.configure(layouts="auto").build().content("")
    assert words(page.select_one(".ls-about")).startswith("We grow quinces.")
    assert [
        words(one) for one in page.select("h2, .ls-card .ls-label, .ls-card a, .ls-row__title a")
    ] == [
        *("Where to start", "What it is for", "Jam", "How it is built", "Rows"),
        *("What agents are told", "Rules", "What was decided", "Wood", "Most linked", "Popular"),
    ]


def test_an_unpublished_readme_does_not_describe_the_site(repo):
    site = repo.write({"README.md": "canary", ".atl/wiki/a.md": ""}).build()
    assert site.holding("canary") == []


def test_tags_are_weighted(site):
    chips = [(words(chip), chip["class"][1]) for chip in site.content("tags/").select(".ls-chip")]
    assert chips == [("b 10", "ls-chip--4"), ("a 1", "ls-chip--0")]


def test_lists_tell_concepts_entities_and_sources_apart(site):
    assert {words(kind) for kind in site.content("tags/b/").select("small")} == {
        "Concept",
        "Entity",
        "Source",
    }
    assert [words(kind) for kind in site.content("wiki/").select("small")] == ["Concept", "Entity"]


def test_drift_is_one_folded_line_that_counts_it_all(site):
    drift = site.content("wiki/concepts/frost/").select_one(".ls-drift")
    assert not drift.has_attr("open")
    assert words(drift.summary) == "Code that this cites: 53 changed since it was written"
    assert "And 3 more" in words(drift)


def test_the_graph_names_its_centre_and_what_it_leaves_out(site):
    graph = site.content("wiki/concepts/frost/").select_one(".ls-graph")
    assert words(graph).endswith("and 3 more Frost")


def test_a_link_off_the_site_shows_its_path_unless_that_is_unpublished(site):
    assert (
        words(site.note("wiki/entities/ada/"))
        == "frost code src/1.py lost wiki/entities/lost.py pay"
    )


@pytest.mark.parametrize(
    ("name", "standing"),
    [
        ("t-1", "Blocks t-2 Prune in progress"),
        ("t-2", "Waits for t-1 Net closed Parent t-3 Winter open"),
        ("t-3", "Children t-2 Prune in progress"),
    ],
)
def test_a_ticket_shows_how_it_stands_to_others(site, name, standing):
    assert words(site.content(f"tickets/{name}/").select_one(".ls-standing")) == standing


def test_the_timeline_has_each_event_under_its_own_day(site):
    rows = site.content("timeline/").select(".ls-row:not(.ls-row--news):has(.ls-verb)")
    assert [words(row) for row in rows] == [
        "Closed Net Ticket t-1 2026-03-04",
        "Decided Wood Decision ADR-0001 2026-02-10",
        "Opened Prune Ticket t-2 2026-02-03",
        "Opened Net Ticket t-1 2026-01-02",
        "Opened Winter Ticket t-3 2026-01-01",
    ]


def test_a_ledger_week_says_what_it_lacks(site):
    text = words(site.content("ledger/week-2026-02-02/"))
    assert "1 day is missing: the ledger has nothing for 2026-02-03." in text
    assert "counted from samples" in text


def test_every_item_on_review_can_be_settled_and_the_page_stays(repo):
    failed = {
        "ts_utc": "2026-02-02T10:00:00Z",
        "leakage_audit_result": "fail",
        "delta_link_id": "a",
    }
    queue = "# Queue\r\n\r\n- [ ] Why?\r\n- When?\r\n\r\n| Gap | Status |\r\n|-|-|\r\n| Who? | Open |\r\n| How? | |\r\n"
    repo.write(
        {
            ".learning-ledger/raw/2026-02-02.ndjson": lines(failed),
            "wiki/concepts/a.md": "",
            "system/review-queue.md": queue.encode(),
        }
    )
    waiting = repo.json("review")["waiting"]
    assert len(waiting) == 5
    repo.run("ledger", "audit", status=1)
    for item in waiting:
        (command,) = item["commands"]
        repo.run(*shlex.split(command)[1:])
    assert repo.json("review")["waiting"] == []
    repo.run("ledger", "audit")
    for typed, settled in (
        ("[ ]", "[x]"),
        ("When", "[x] When"),
        ("Open", "done"),
        ("How", "[x] How"),
    ):
        queue = queue.replace(typed, settled)
    assert repo.read("system/review-queue.md") == queue
    assert "No gap or failed audit waits as" in repo.run(*shlex.split(command)[1:], status=2).stderr
    assert "Nothing waits" in words(repo.build().content("review/"))


def test_a_later_version_of_the_settled_audits_is_never_overwritten(repo):
    failed = {"ts_utc": "2026-02-02T10:00:00Z", "leakage_audit_result": "fail"}
    repo.write({".learning-ledger/raw/2026-02-02.ndjson": lines(failed)})
    before = repo.write({".learning-ledger/settled.json": {"version": 2}}).snapshot()
    (command,) = repo.json("review")["waiting"][0]["commands"]
    assert "version 1" in repo.run(*shlex.split(command)[1:], status=3).stderr
    assert repo.changed_since(before) == []


def test_a_ticket_is_not_ready_while_it_waits_for_one_that_is_not_shown(repo):
    heads = {"t-1": "private: true", "t-2": "deps: [t-1]\nassignee: Ada", "t-3": "assignee: '@ada'"}
    heads |= {"t-4": "status: closed", "t-5": "deps: [t-4]"}
    repo.write(
        {f".tickets/{name}.md": f"---\nid: {name}\n{head}\n---\n" for name, head in heads.items()}
    )
    page = repo.build().page("tickets/")
    facets = {row["data-id"]: json.loads(row["data-row"]) for row in page.select("[data-row]")}
    assert {name for name in facets if facets[name].get("state") == ["ready"]} == {"t-3", "t-5"}
    assert facets["t-2"]["assignee"] == facets["t-3"]["assignee"]


def test_a_changelog_is_no_place_to_start(repo):
    links = "# Guide\n\nSee [the changes](CHANGELOG.md) and [the design](design.md).\n"
    repo.write({"guide.md": links, "CHANGELOG.md": "# Changes\n", "design.md": "# Design\n"})
    repo.commit().configure(layouts="auto")
    cards = repo.build().content("overview/").select(".ls-card__title")
    assert [card.get_text() for card in cards] == ["Design"]
