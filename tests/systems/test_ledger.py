import gzip
import json

from learnsite import cache
from learnsite.source.config.options import Options
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import ledger
from tests.platforms import symlink
from tests.samples import credentials

RAW = ".learning-ledger/raw/2026-03-09.ndjson"
DAILY = ".learning-ledger/daily/2026-03-09.ndjson.gz"
NEXT_RAW = ".learning-ledger/raw/2026-03-10.ndjson"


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
    assert repo.entries() == {}
    assert [problem.code for problem in repo.problems()] == ["too-large"]


class WatchedWorkTree(WorkTree):
    def __init__(self, root):
        super().__init__(root)
        self.opened = set()

    def open(self, path):
        self.opened.add(path)
        return super().open(path)


def read(repo, **flags):
    """Return the ledger's entries by their keys, and the tree that they were read from."""
    tree = Tree(WatchedWorkTree(repo.root), Options(repo.root), **flags)
    return {entry.key: entry for entry in ledger.read(tree)}, tree


def test_only_a_changed_day_is_read_again_and_problems_are_still_reported(repo):
    aggregate = {"event_count": 1, "source_artifacts": [RAW]}
    snapshot = {"version": 1, "days": {"2026-01-05": {"event_count": 3}}}
    repo.write(
        {
            RAW: events("a") + b'{"torn',
            NEXT_RAW: events("b"),
            ".learning-ledger/aggregates/2026-03-10_7d.json.gz": packed(aggregate),
            ".learning-ledger/snapshots/2026-01-11_7d.json": snapshot,
        }
    )
    with cache.using(cache.Memory()):
        before, _ = read(repo)
        after, tree = read(repo.write({NEXT_RAW: events("b", "c")}))
    assert len(after) == 4
    assert tree.source.opened == {NEXT_RAW}
    assert [key for key in after if after[key] is not before[key]] == ["2026-03-10"]
    assert [problem.code for problem in tree.problems] == ["torn-line"]


def test_a_cached_day_is_still_masked_and_withheld(repo):
    secret = credentials()[0][0]
    repo.write({RAW: events(secret), NEXT_RAW: events("b"), ".gitignore": NEXT_RAW}).commit()
    with cache.using(cache.Memory()):
        plain, _ = read(repo)
        public, _ = read(repo, view=View.PUBLIC, masked=True)
    assert secret in plain["2026-03-09"].summary
    assert secret not in public["2026-03-09"].summary
    assert list(public) == ["2026-03-09"]


def test_a_link_out_of_the_repository_is_reported(repo, tmp_path):
    (tmp_path / "outside").write_bytes(events("a"))
    repo.write({NEXT_RAW: events("b")})
    symlink(repo.root / RAW, tmp_path / "outside")
    entries, tree = read(repo)
    assert list(entries) == ["2026-03-10"]
    assert [problem.code for problem in tree.problems] == ["outside-root"]
