import gzip
import json

RAW, DAILY = ".learning-ledger/raw/2026-03-09.ndjson", ".learning-ledger/daily/2026-03-09.ndjson.gz"


def events(*reasons, location="raw"):
    base = {
        "ts_utc": "2026-03-09T10:00:00Z",
        "event_type": "test",
        "text": "raw-canary",
        "storage_location": location,
    }
    return "".join(
        json.dumps(base | {"reason_summary": reason}, ensure_ascii=False) + "\n"
        for reason in reasons
    ).encode()


def packed(record):
    return gzip.compress(json.dumps(record).encode())


def counts(repo):
    return {name: entry.summary.split()[0] for name, entry in repo.entries().items()}


def test_an_event_in_both_tiers_counts_once_and_twins_twice(repo):
    repo.write(
        {
            RAW: events("a", "a", "late\u2028line"),
            DAILY: gzip.compress(events("a", "a", "b", location="daily")),
        }
    )
    assert counts(repo) == {"ledger:2026-03-09": "4"}


def test_totals_never_add_overlapping_periods_and_text_is_never_published(repo):
    def aggregate(start, number):
        return packed(
            {
                "period_start": start,
                "event_count": number,
                "context_dense_chains": [{"reason_summary": "chain"}],
            }
        )

    sample = json.loads(events("sampled"))
    repo.write(
        {
            RAW: events("a", "b"),
            ".learning-ledger/daily/2026-03-08.compacted.json.gz": packed(
                {"event_count": 900, "sample_events": [sample]}
            ),
            ".learning-ledger/aggregates/2026-03-09_7d.json.gz": aggregate("2026-03-03", 902),
            ".learning-ledger/aggregates/2026-01-10_7d.json.gz": aggregate("2026-01-04", 30),
            ".learning-ledger/aggregates/2026-01-07_7d.json.gz": aggregate("2026-01-01", 20),
        }
    )
    site = repo.build("--strict")
    assert "932 events" in site.content("").get_text()
    assert "1 of 900 events" in site.content("ledger/2026-03-08/").get_text()
    assert "Week of 2026-03-09 · 2 events" in site.content("ledger/").get_text()
    assert site.holding("raw-canary") == []


def test_damage_is_reported_and_the_rest_is_read(repo):
    repo.write(
        {
            RAW: events("a") + b'\n[1]\n{"torn',
            DAILY: gzip.compress(events("b", "c"))[:-9],
            f"{DAILY}.tmp": b"x",
        }
    )
    assert counts(repo) == {"ledger:2026-03-09": "1"}
    assert [(p.code, p.path, p.line) for p in repo.problems("damaged-archive", "torn-line")] == [
        ("damaged-archive", DAILY, 1),
        ("torn-line", RAW, 4),
    ]


def test_an_archive_that_unpacks_past_the_limit_is_skipped(repo):
    repo.write({DAILY: gzip.compress(b" " * 1_000_000) * 201})
    assert (repo.entries(), [problem.code for problem in repo.problems()]) == ({}, ["too-large"])
