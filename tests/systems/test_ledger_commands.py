import gzip
import json
import random
import shutil
from collections import Counter
from datetime import timedelta
from itertools import count

import pytest

from learnsite.source.config.options import Options
from learnsite.systems.ledger.commands import Ledger
from tests.harness import Repo, at_once, killed_at_each_step, with_room_for
from tests.platforms import needs_read_only_folders, symlink
from tests.recording import START, event
from tests.samples import credentials

LEDGER = ".learning-ledger"


def log(repo, *events):
    Ledger(Options(repo.root), None).log([("event", one) for one in events], write=True)
    return repo


def maintain(repo, day, write=True):
    now = str(START + timedelta(day))
    return Ledger(Options(repo.root), None).maintain(now, None, None, write=write)


def as_flags(fields):
    return [f"--{key.replace('_', '-')}={value}" for key, value in fields.items()]


def names(repo, tier):
    return sorted(path.name for path in (repo.root / LEDGER / tier).glob("*"))


def unpacked(repo, name):
    return json.loads(gzip.decompress((repo.root / LEDGER / name).read_bytes()))


def oversized(day, generator):
    return [event(day, "response", text=generator.randbytes(5000).hex()) for _ in range(220)]


def test_log_writes_the_originals_encoding_and_no_credential(repo):
    given = event(text=f"é {credentials()[0][0]}", ts_utc="2026-01-06T01:00:00.5+02:00")
    repo.run("ledger", "log", *as_flags(given))
    path = f"{LEDGER}/raw/2026-01-05.ndjson"
    added = {
        "leakage_audit_result": "not_applicable",
        "storage_compliance_result": "pass",
        "storage_location": path,
        "storage_scope": "project-local",
    }
    stored = event(text="é REDACTED", ts_utc="2026-01-05T23:00:00Z") | added
    line = json.dumps(stored, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    assert repo.read(path) == f"{line}\n"


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        (event(role="boss"), "line 2, field role"),
        (event(ts_utc="soon"), "line 2, field ts_utc"),
        ({}, "line 2: 'session_id'"),
        (event(x=float("nan")), "line 2 is not JSON"),
    ],
)
def test_a_bad_event_names_its_line_and_field_and_stops_the_batch(repo, bad, field):
    batch = f"{json.dumps(event())}\n{json.dumps(bad)}\n"
    assert field in repo.run("ledger", "log", input=batch, status=2).stderr
    assert repo.snapshot() == {}


def test_a_folder_outside_the_project_is_refused(repo, tmp_path):
    symlink(repo.root / LEDGER, tmp_path)
    for flags in ([], ["--dir", "../out"], ["--dir", str(tmp_path)]):
        refused = repo.run("ledger", "log", *flags, input=json.dumps(event()), status=3)
        assert "not inside the project" in refused.stderr


def test_120_days_keep_every_bound_and_count_each_event_once(repo):
    generator = random.Random(3)
    logged = Counter()
    serial = count()
    for today in range(120):
        days = [today] * generator.randint(0, 4)
        late_day = generator.randint(0, today)
        if generator.random() < 0.4:
            days.append(late_day)
        if today in (24, 40, 90):
            days.append(20)
        events = [
            event(day, generator.choice(["test", "decision", "feedback"]), turn_id=next(serial))
            for day in days
        ]
        if today == 22:
            events += oversized(20, generator)
        logged.update(one["ts_utc"][:10] for one in events)
        log(repo, *events)
        if generator.random() < 0.3 or 50 < today < 95:
            continue
        maintain(repo, today + 1)
        oldest = {tier: min(names(repo, tier), default="9")[:10] for tier in ("raw", "daily")}
        assert oldest["raw"] >= str(START + timedelta(today + 1 - 7))
        assert oldest["daily"] >= str(START + timedelta(today + 1 - 35))
        assert len(names(repo, "aggregates")) <= 4
        assert all(path.stat().st_size <= 1_000_000 for path in (repo.root / LEDGER).rglob("*.gz"))
        weeks = [
            json.loads(repo.read(f"{LEDGER}/snapshots/{name}")) for name in names(repo, "snapshots")
        ]
        assert {
            day: line["event_count"] for week in weeks for day, line in week["days"].items()
        } == logged
    assert len(names(repo, "aggregates")) == 4
    assert "Why" not in json.dumps(weeks)
    assert f"{logged.total()} events" in repo.build("--strict").content("").get_text()


def test_compaction_keeps_decisions_and_failures_and_accounts_for_the_rest(repo):
    important = [event(0, "decision"), event(0, "feedback"), event(0, outcome_tag="reverted")]
    prompts = [event(0, "prompt", turn_id=number) for number in range(200)]
    log(repo, *oversized(0, random.Random(1)), *prompts, *important)
    maintain(repo, 1)
    assert names(repo, "daily") == ["2026-01-05.compacted.json.gz"]
    summary = unpacked(repo, "daily/2026-01-05.compacted.json.gz")
    assert Counter(sample["event_type"] for sample in summary["sample_events"]) >= Counter(
        ["decision", "feedback", "test"]
    )
    assert summary["event_count"] == 423
    assert summary["loss_accounting"]["events_dropped"] + len(summary["sample_events"]) == 423
    maintain(log(repo, event(0, "commit")), 20)
    answer = repo.json("ledger", "query", "--type", "commit")
    assert len(answer["events"]) == 1
    assert "of its 424 events" in answer["notes"][0]


def test_aggregates_have_real_chains_and_the_site_shows_them(repo):
    repo.write({".tickets/t-0001/ticket.md": "# T"}).commit()
    steps = [
        event(0, "feedback", reason_summary="Fix t-0001"),
        event(1, "decision"),
        event(2, "commit", checkpoint_ref=repo.head[:7], outcome_tag="reworked"),
    ]
    lesson = event(
        3, "decision", context_track="reflection", reason_summary="A lesson", session_id="r"
    )
    maintain(log(repo, *steps, event(1, "prompt"), lesson), 8)
    aggregate = unpacked(repo, "aggregates/2026-01-11_7d.json.gz")
    assert [[step["event_type"] for step in chain["steps"]] for chain in aggregate["chains"]] == [
        ["feedback", "decision", "commit"]
    ]
    assert aggregate["event_count"] == 5
    assert len(aggregate["context_dense_chains"]) == 4
    assert aggregate["track_summaries"]["reflection"]["reason_summaries"] == ["A lesson"]
    before = repo.configure(site={"repo_url": "https://git.example.invalid/a/b"}).snapshot()
    site = repo.build("--strict")
    execution, reflection = site.content("ledger/week-2026-01-05/").select(".ls-chain")
    assert [link["href"].rpartition("/commit/")[2] for link in execution.select(".ls-mention")] == [
        "../../tickets/t-0001/",
        repo.head,
    ]
    assert "A lesson" in reflection.get_text()
    assert len(site.content("ledger/").select(".ls-chart")) == 3
    assert "100%" in site.content("ledger/").details.get_text()
    assert repo.changed_since(before) == []
    assert site.dead_links() == []


def test_a_dry_run_names_what_a_real_run_then_changes(repo):
    maintain(log(repo, event(0), event(30)), 31)
    log(repo, event(2), *oversized(30, random.Random(1)), event(39))
    before = repo.snapshot()
    planned = maintain(repo, 40, write=False)
    assert repo.changed_since(before) == []
    assert maintain(repo, 40) == planned
    assert repo.changed_since(before) == sorted(planned.written + planned.pruned)


@needs_read_only_folders
def test_nothing_is_pruned_if_its_successor_cannot_be_written(repo):
    before = log(repo, event(0)).snapshot()
    (repo.root / LEDGER / "snapshots").mkdir(mode=0o555)
    refused = repo.run("ledger", "maintain", "--now", "2026-06-01", status=3)
    assert refused.stderr == "Error: The folder is read-only. Give it write permission.\n"
    assert before.items() <= repo.snapshot().items()


def test_maintain_killed_at_any_step_ends_as_an_unbroken_run(repo):
    maintain(log(repo.commit(), event(0), event(30)), 31)
    log(repo, event(0, "decision"), event(2), *oversized(30, random.Random(1)), event(39))
    command = ("ledger", "maintain", "--now", str(START + timedelta(40)))
    whole = Repo(shutil.copytree(repo.root, repo.root.with_name("whole")))
    whole.run(*command)
    unbroken = whole.snapshot()
    for killed in killed_at_each_step(repo, *command):
        maintain(killed, 40)
        assert killed.changed_since(unbroken) == []


def test_eight_writers_beside_maintain_lose_no_event(repo):
    def writer(number):
        return ("ledger", "log", *as_flags(event(number % 2, turn_id=number)))

    maintainers = [("ledger", "maintain", "--now", "2026-01-25")] * 3
    for turn in range(2):
        writers = [writer(8 * turn + number) for number in range(8)]
        at_once(repo, writers + maintainers)
    logged = repo.json("ledger", "query")["events"]
    assert sorted(one["turn_id"] for one in logged) == list(range(16))


def test_damage_is_reported_and_never_deleted_or_overwritten(repo):
    flawed = {
        f"{LEDGER}/raw/2026-01-05.ndjson": (json.dumps(event()) + '\n{"torn').encode(),
        f"{LEDGER}/daily/2026-01-06.ndjson.gz": b"not gzip",
        f"{LEDGER}/aggregates/2026-01-11_7d.json.gz": b"nor this",
    }
    log(repo.write(flawed), event(1))
    for day in (10, 100, 101):
        report = repo.json("ledger", "maintain", "--now", str(START + timedelta(day)))
        assert {problem["path"] for problem in report["problems"]} == set(flawed)
    assert flawed.items() <= repo.snapshot().items()
    assert json.loads(repo.read(f"{LEDGER}/snapshots/2026-01-11_7d.json"))["event_count"] == 2


def test_raw_retention_can_be_extended_with_a_reason_and_a_bound(repo):
    log(repo, event())
    for flags in (["--keep-raw-days", "14"], ["--keep-raw-days", "99", "--reason", "x"]):
        repo.run("ledger", "maintain", *flags, status=2)
    extension = ("--keep-raw-days", "14", "--reason", "Too few events")
    repo.run("ledger", "maintain", "--now", "2026-01-15", *extension)
    assert maintain(repo, 14).pruned == []
    assert maintain(repo, 15).pruned == [f"{LEDGER}/raw/2026-01-05.ndjson"]


def test_query_filters(repo):
    first = repo.commit().head
    second = repo.commit().head
    log(
        repo,
        event(2, "commit", checkpoint_ref=second[:8]),
        event(1, "commit", checkpoint_ref=first),
        event(0, context_track="reflection"),
    )
    maintain(repo, 2)

    def days(*flags):
        return [one["ts_utc"][8:10] for one in repo.json("ledger", "query", *flags)["events"]]

    assert days() == ["05", "06", "07"]
    assert days("--since", "2026-01-06", "--until", "2026-01-06") == ["06"]
    assert days("--track", "reflection") == ["05"]
    assert days("--type", "commit") == ["06", "07"]
    assert days("--checkpoint", "HEAD~1..HEAD") == ["07"]
    repo.run("ledger", "query", "--checkpoint", "no..such", status=2)


def test_audit(repo):
    raw = "the worker opened the socket and then waited for eleven seconds before it gave up"
    lesson = {"context_track": "reflection", "delta_link_id": "abc1234"}
    log(repo, event(text=raw, checkpoint_ref="abc1234"), event(**lesson)).run("ledger", "audit")
    bad = [
        event(context_track="reflection"),
        event(text=f"Note: {raw}", **lesson),
        event(text=credentials()[0][0], **lesson),
        event(storage_location="../x"),
    ]
    repo.write({f"{LEDGER}/raw/2026-01-06.ndjson": "\n".join(map(json.dumps, bad))})
    found = [
        (problem["line"], problem["code"])
        for problem in repo.json("ledger", "audit", status=1)["problems"]
    ]
    assert found == [
        (1, "unlinked-reflection"),
        (2, "raw-execution-text"),
        (3, "secret"),
        (4, "storage"),
    ]


def test_a_batch_that_runs_out_of_space_is_logged_once_when_repeated(repo):
    batch = "".join(
        json.dumps(event(day=number // 15, text=f"Event {number}")) + "\n" for number in range(20)
    )
    before = log(repo, *(event(day=1) for _ in range(15))).snapshot()
    size = len(before[f"{LEDGER}/raw/2026-01-06.ndjson"])
    room = with_room_for(size + 500)  # so the second day fails
    full = repo.run("ledger", "log", input=batch, status=3, **room)
    assert "No event was logged" in full.stderr
    assert repo.changed_since(before) == []
    repo.run("ledger", "log", input=batch)
    assert len(repo.json("ledger", "query")["events"]) == 15 + 20
    assert repo.problems("torn-line") == []


@needs_read_only_folders
def test_a_read_only_folder_is_refused(repo):
    (log(repo, event()).root / LEDGER / "raw").chmod(0o555)
    assert "read-only" in repo.run("ledger", "log", input=json.dumps(event(day=1)), status=3).stderr
    assert names(repo, "raw") == ["2026-01-05.ndjson"]


def test_files_dated_at_the_ends_of_the_calendar_are_named_and_skipped(repo):
    odd = {f"{LEDGER}/raw/{day}.ndjson": event() for day in ("0001-01-01", "9999-12-31")}
    log(repo, event()).write(odd)
    reports = [
        repo.build().log,
        *(repo.run("ledger", name, status=None).stderr for name in ("maintain", "query")),
    ]
    assert all(path in report for report in reports for path in odd)
    assert odd.keys() <= repo.snapshot().keys()


def test_events_with_cr_line_ends_count_and_an_array_is_named_as_the_cause(repo):
    events = [event(), event(kind="commit")]
    path = f"{LEDGER}/raw/2026-01-05.ndjson"
    repo.write({path: "\r".join(map(json.dumps, events)).encode()})
    assert len(repo.json("ledger", "query")["events"]) == 2
    for indent in (None, 2):
        (problem,) = repo.write({path: json.dumps(events, indent=indent)}).problems("torn-line")
        assert "JSON array" in problem.message


def test_an_aggregate_that_the_original_script_inflated_is_corrected(repo):
    maintain(log(repo, event(0), event(1), event(2)), 3)
    name = "aggregates/2026-01-07_7d.json.gz"
    inflated = {
        "period_start": "2026-01-01",
        "period_end": "2026-01-07",
        "event_count": 6,
        "source_artifacts": [f"{LEDGER}/daily/2026-01-0{day}.ndjson.gz" for day in (5, 6, 7)],
        "high_level_summary": {"counts_by_event_type": {"test": 6}},
        "theirs": "kept",
    }
    repo.write({f"{LEDGER}/{name}": gzip.compress(json.dumps(inflated).encode())})
    assert repo.entries()["ledger:2026-01-07_7d"].summary.startswith("3 events")
    maintain(repo, 3)
    corrected = unpacked(repo, name)
    assert corrected["event_count"] == 3
    assert corrected["theirs"] == "kept"
    assert corrected["high_level_summary"]["counts_by_event_type"] == {"test": 3}
