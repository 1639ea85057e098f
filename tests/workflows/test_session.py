import json
from datetime import date

import pytest

TODAY = date.today().isoformat()
NOTE = "wiki/concepts/retry.md"
TEXT = "---\naliases: [Retry Budget]\n---\n# Retries\n\nThree is enough.\n"


@pytest.fixture
def vault(repo):
    queue = "| Date | Gap | Probe | Status |\n|-|-|-|-|\n"
    return repo.write({NOTE: TEXT, "sources/outage.md": "It failed. ^ki-a\n", "system/review-queue.md": queue})


def signal(kind, title, **fields):
    return {"type": kind, "title": title, "body": f"About {title}.", "evidence": ["[[outage#^ki-a]]"]} | fields


def close(repo, *signals, status=0, **fields):
    return repo.run(
        "session",
        "close",
        "--from",
        "-",
        input=json.dumps({"session_id": "s1", "signals": signals} | fields),
        status=status,
    )


def test_the_seven_signals_are_written_linked_logged_and_receipted_once(vault):
    signals = [
        signal("concept", "retry-budget"),
        signal("correction", "Retries", body="Five are needed.", old_belief="Three is enough."),
        signal("entity", "Broker", links=["retry"]),
        signal("pattern", "Drain a queue", trigger="It backs up."),
        signal("idea", "Jitter", evidence=[]),
        signal("decision", "Use one queue", rationale="Order."),
        signal("gap", "Peak | load", probe="Measure."),
    ]
    before = vault.snapshot()
    receipt = json.loads(close(vault, *signals).stdout)
    assert receipt["status"] == json.loads(vault.read(receipt["receipt"]))["status"] == "COMMITTED"
    notes = [
        "wiki/decisions/use-one-queue.md",
        "wiki/entities/broker.md",
        "wiki/outputs/jitter.md",
        "wiki/sops/drain-a-queue.md",
    ]
    assert vault.changed_since(before) == ["system/log.md", receipt["receipt"], "system/review-queue.md", NOTE, *notes]
    assert vault.read(NOTE).startswith(TEXT)
    assert f"> [!updated] {TODAY}\n> Five are needed." in vault.read(NOTE)
    assert vault.entries()["wiki:outputs/jitter"].status == "provisional"
    assert vault.read("system/review-queue.md").endswith(
        f"| {TODAY} | Peak \\| load: About Peak \\| load. | Measure. | open |\n"
    )
    assert vault.problems("dead-link") == []
    before = vault.snapshot()
    close(vault, *signals)
    assert vault.changed_since(before) == []


def test_a_claim_without_evidence_becomes_a_gap(vault):
    receipt = json.loads(close(vault, signal("concept", "Caches lie", evidence=[]), status=1).stdout)
    assert (receipt["status"], receipt["unknowns"]) == ("INSUFFICIENT_EVIDENCE", ["Caches lie"])
    assert [item["reason"] for item in vault.json("review")["waiting"]] == ["Open gap"]
    assert list(vault.entries("wiki")) == ["wiki:concepts/retry"]


def test_a_read_only_note_is_proposed_not_claimed(vault):
    (vault.root / NOTE).chmod(0o444)
    receipt = json.loads(close(vault, signal("concept", "Retries"), status=3).stdout)
    assert (receipt["status"], receipt["result"], vault.read(NOTE)) == ("BLOCKED_PERMISSION", [], TEXT)
    assert (receipt["proposed"][0]["path"], "About Retries." in receipt["proposed"][0]["note"]) == (NOTE, True)


def test_a_link_that_does_not_resolve_fails_verification(vault):
    receipt = json.loads(close(vault, signal("concept", "New", links=["nowhere"]), status=1).stdout)
    assert (receipt["status"], "[[nowhere]]" in receipt["last_error"]) == ("VERIFY_FAILED", True)


def test_a_budget_writes_the_most_valuable_and_queues_the_rest(vault):
    receipt = json.loads(
        close(vault, signal("concept", "Low", value=1), signal("concept", "High", value=5), budget=1, status=1).stdout
    )
    assert (receipt["status"], receipt["result"][0]["title"], receipt["queue"][0]["title"]) == (
        "BUDGET_STOP",
        "High",
        "Low",
    )


@pytest.mark.parametrize(
    ("bad", "field"), [(signal("rumour", "X"), "signals[1].type"), (signal("correction", "outage"), "is a source")]
)
def test_bad_input_names_the_field_and_writes_nothing(vault, bad, field):
    before = vault.snapshot()
    assert field in close(vault, signal("concept", "Fine"), bad, status=2).stderr
    assert vault.changed_since(before) == []


def test_a_merge_keeps_new_aliases_and_a_new_note_never_shadows_a_source(vault):
    close(vault, signal("concept", "Retries", aliases=["Again"]), signal("concept", "Outage"))
    close(vault, signal("concept", "again"))
    assert list(vault.entries("wiki")) == ["wiki:concepts/outage-concept", "wiki:concepts/retry"]
    assert vault.read(NOTE).startswith('---\naliases: [Retry Budget, "Again"]\n---\n# Retries')
