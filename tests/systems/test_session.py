import json
from datetime import date

import jsonschema
import pytest
import yaml

from tests.recording import close, signal

TODAY = date.today().isoformat()
NOTE = "wiki/concepts/retry.md"
TEXT = "---\naliases: [Retry Budget]\n---\n# Retries\n\nThree is enough.\n"


@pytest.fixture
def vault(repo):
    queue = "| Date | Gap | Probe | Status |\n|-|-|-|-|\n"
    return repo.write(
        {NOTE: TEXT, "sources/outage.md": "It failed. ^ki-a\n", "system/review-queue.md": queue}
    )


def receipt_of(vault, *signals, **arguments):
    """Close a session with these signals, and return the receipt that is printed."""
    return json.loads(close(vault, *signals, **arguments).stdout)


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
    receipt = receipt_of(vault, *signals)
    assert receipt["status"] == "COMMITTED"
    assert json.loads(vault.read(receipt["receipt"]))["status"] == "COMMITTED"
    notes = [
        "wiki/decisions/use-one-queue.md",
        "wiki/entities/broker.md",
        "wiki/outputs/jitter.md",
        "wiki/sops/drain-a-queue.md",
    ]
    assert vault.changed_since(before) == [
        "system/log.md",
        receipt["receipt"],
        "system/review-queue.md",
        NOTE,
        *notes,
    ]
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
    receipt = receipt_of(vault, signal("concept", "Caches lie", evidence=[]), status=1)
    assert receipt["status"] == "INSUFFICIENT_EVIDENCE"
    assert receipt["unknowns"] == ["Caches lie"]
    assert [item["reason"] for item in vault.json("review")["waiting"]] == ["Open gap"]
    assert list(vault.entries("wiki")) == ["wiki:concepts/retry"]


def test_a_read_only_note_is_proposed_not_claimed(vault):
    (vault.root / NOTE).chmod(0o444)
    receipt = receipt_of(vault, signal("concept", "Retries"), status=3)
    assert receipt["status"] == "BLOCKED_PERMISSION"
    assert receipt["result"] == []
    assert vault.read(NOTE) == TEXT
    assert receipt["proposed"][0]["path"] == NOTE
    assert "About Retries." in receipt["proposed"][0]["note"]


def test_a_link_that_does_not_resolve_fails_verification(vault):
    receipt = receipt_of(vault, signal("concept", "New", links=["nowhere"]), status=1)
    assert receipt["status"] == "VERIFY_FAILED"
    assert "[[nowhere]]" in receipt["last_error"]


def test_in_an_older_note_only_the_links_of_this_session_are_verified(vault):
    vault.write({NOTE: f"{TEXT}\nSee [[long-gone]].\n"})
    assert receipt_of(vault, signal("concept", "Retries"))["status"] == "COMMITTED"
    linking = signal(
        "concept", "Retries", body="See [this](a%20b.md) or a b.md.", links=["nowhere"]
    )
    error = receipt_of(vault, linking, status=1)["last_error"]
    assert "[[nowhere]]" in error
    assert "'a b.md'" in error
    assert "long-gone" not in error


def test_a_budget_writes_the_most_valuable_and_queues_the_rest(vault):
    signals = [signal("concept", "Low", value=1), signal("concept", "High", value=5)]
    receipt = receipt_of(vault, *signals, budget=1, status=1)
    assert receipt["status"] == "BUDGET_STOP"
    assert receipt["result"][0]["title"] == "High"
    assert receipt["queue"][0]["title"] == "Low"


@pytest.mark.parametrize(
    ("bad", "field"),
    [(signal("rumour", "X"), "signals[1].type"), (signal("correction", "outage"), "is a source")],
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


@pytest.mark.parametrize(
    ("aliases", "extended"),
    [
        ("aliases: [Retry Budget] # in use\n", 'aliases: [Retry Budget, "Again"] # in use\n'),
        ("aliases:\n  - Retry Budget # old\n", 'aliases:\n  - Retry Budget # old\n  - "Again"\n'),
    ],
)
def test_a_new_alias_leaves_the_comments_in_front_matter(vault, aliases, extended):
    form = "---\n# Keep these sorted.\n{}# Set by the team.\nowner: ops\n---\n# Retries\n"
    close(
        vault.write({NOTE: form.format(aliases)}), signal("concept", "Retries", aliases=["Again"])
    )
    assert vault.read(NOTE).startswith(form.format(extended))


def test_a_budget_written_as_a_float_is_a_count(vault):
    signals = [signal("concept", name) for name in "abcd"]
    receipt = close(vault, *signals, budget=3.0, status=1).stdout
    assert '"budget": 3,' in receipt
    assert len(json.loads(receipt)["result"]) == 3


def test_a_gap_goes_into_the_pending_table_and_only_its_rows_wait(vault):
    pending = (
        "## Pending Review\n\n| Date | Item | Status |\n|-|-|-|\n| 2026-01-01 | Older | open |\n"
    )
    done = "\n## Completed Audits\n\n| Date | Audit | Result |\n|-|-|-|\n| 2026-01-02 | Links | Fine |\n"
    close(vault.write({"system/review-queue.md": pending + done}), signal("gap", "Load"))
    assert (
        vault.read("system/review-queue.md")
        == f"{pending}| {TODAY} | Load: About Load. | open |\n{done}"
    )
    assert [item["text"] for item in vault.json("review")["waiting"]] == [
        "Older",
        "Load: About Load.",
    ]


def test_new_notes_validate_against_the_vaults_schemas(vault):
    def schema(kind, statuses, *required):
        rules = {
            "contract_version": {"const": "9.2"},
            "type": {"const": kind},
            "status": {"enum": statuses},
        }
        rules["created"] = {"type": "string"}
        return {"required": [*rules, "title", "tags", *required], "properties": rules}

    schemas = {
        "concept": schema("concept", ["seed"], "source_ids"),
        "output": schema("output", ["draft", "final"]),
    }
    vault.write({f"contracts/notes/{kind}.schema.json": rules for kind, rules in schemas.items()})
    receipt = receipt_of(vault, signal("concept", "Backoff"), signal("idea", "Jitter"))
    for written, rules in zip(receipt["result"], schemas.values(), strict=True):
        front_matter = vault.read(written["path"]).split("---\n")[1]
        jsonschema.validate(yaml.safe_load(front_matter), rules)
    assert receipt["missing"] == []


def test_no_note_is_made_while_a_schema_cannot_be_read(vault):
    before = vault.write({"contracts/notes/concept.schema.json": '{"required": [],}'}).snapshot()
    assert "concept.schema.json:1" in close(vault, signal("concept", "Backoff"), status=3).stderr
    assert vault.changed_since(before) == []


def test_the_receipt_names_what_is_missing_and_false_evidence_counts_as_none(vault):
    real = [f"commit {vault.commit().head[:9]}", "sources/outage.md:1"]
    false = ["commit 0badc0de", "src/gone.py:4"]
    signals = [
        signal("decision", "One queue", rationale="Order.", evidence=real),
        signal("concept", "Lag", evidence=false),
    ]
    receipt = receipt_of(vault, *signals, status=1)
    assert receipt["missing"] == [
        {
            "title": "One queue",
            "fields": ["alternatives", "owner", "review_condition"],
            "evidence_not_found": [],
        },
        {"title": "Lag", "fields": ["evidence"], "evidence_not_found": false},
    ]
    assert receipt["status"] == "INSUFFICIENT_EVIDENCE"
    assert receipt["evidence"] == real
    assert receipt["unknowns"] == ["Lag"]


def test_a_log_in_the_wiki_is_the_one_that_is_written(vault):
    older = "# Log\n\n## [2026-01-01] ingest | Outage\n"
    close(vault.write({"wiki/log.md": older}), signal("concept", "Backoff"))
    assert vault.read("wiki/log.md").startswith(f"{older}\n## [{TODAY}] [session-learn] | s1\n")
    assert not (vault.root / "system/log.md").exists()
