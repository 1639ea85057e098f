"""Search by meaning, with the real model."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.harness import Repo
from tests.recall.test_mcp import connected
from tests.samples import FIRST_RESULTS, SEARCHED

MODEL = "Xenova/all-MiniLM-L6-v2"
ROUTINE = "The team met on Monday, and went through the list of open items.\n\n" * 30
LESSONS = {
    "docs/solutions/refunds.md": (
        f"# A retry paid a refund twice\n\n## Notes\n\n{ROUTINE}## Cause\n\n"
        "The gateway charged the card again when we repeated the call.\n"
    ),
    "docs/solutions/cents.md": (
        "# Store money as integer cents\n\nFloats round wrongly, and totals drift by a cent.\n"
    ),
    "docs/solutions/clock.md": (
        f"# Build notes\n\n{ROUTINE}## Time\n\n"
        "Freeze the clock in tests, or they fail around midnight.\n"
    ),
    "docs/solutions/pnpm.md": (
        "# Use pnpm\n\nThis repository uses pnpm. Running npm install corrupts the lock file.\n"
    ),
}
PARAPHRASE = "prices are off by a penny"  # it shares no word with its note
WITHOUT_THE_EXTRA = (
    "import runpy, sys; sys.modules['onnxruntime'] = None; "
    "runpy.run_module('learnsite', run_name='__main__')"
)


@pytest.fixture(scope="module", autouse=True)
def _one_download(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", str(tmp_path_factory.getbasetemp() / "hub"))
        patch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
        yield


@pytest.fixture(scope="module")
def notes(tmp_path_factory, _one_download):
    repo = Repo(tmp_path_factory.mktemp("meaning") / "repo").write(SEARCHED | LESSONS)
    repo.run("index")
    return repo


@pytest.fixture
def model_folder(notes, tmp_path):
    """Return a copy of the model, as someone would carry it to a machine with no network."""
    (snapshot,) = Path(os.environ["HF_HOME"]).glob("hub/*MiniLM*/snapshots/*")
    return shutil.copytree(snapshot, tmp_path / "model")


def sources(repo, *arguments):
    return [hit["source"] for hit in repo.json("search", *arguments)["results"]]


def test_search_goes_by_words_until_the_index_is_made_and_says_so(repo, notes, own_store):
    before = repo.write(LESSONS).snapshot()
    report = repo.json("search", PARAPHRASE)
    assert (report["matched_by"], report["results"]) == ("words", [])
    assert "`learnsite index`" in report["notice"]
    assert repo.run("search", "pnpm").stdout.splitlines()[-1] == report["notice"]

    assert repo.json("index") == {"version": 1, "notes": 4, "embedded": 4, "model": MODEL}
    report = repo.json("search", PARAPHRASE)
    assert (report["matched_by"], report["notice"]) == ("words+meaning", None)
    assert [hit["source"] for hit in report["results"]] == ["docs/solutions/cents.md"]
    assert repo.changed_since(before) == []
    # ONNX Runtime's telemetry would keep its device id here.
    assert not Path(os.environ["XDG_CACHE_HOME"], "Microsoft").exists()
    assert not Path.home().joinpath(".cache/Microsoft").exists()


def test_a_result_by_meaning_shows_the_passage_that_matched(notes):
    hits = notes.json("search", "specs are flaky at certain hours of the night")["results"]
    (hit,) = (one for one in hits if one["source"] == "docs/solutions/clock.md")
    line = notes.read(hit["source"]).split("\n")[hit["line"] - 1]
    assert hit["section"] == "Time"
    assert hit["excerpt"] == line == "Freeze the clock in tests, or they fail around midnight."


def test_text_in_and_after_a_block_of_html_is_found_at_its_line(repo, notes):
    table = "<table>\n<tr>\n<td>\nThe puppy needs a walk at noon.\n</td></tr></table>\n"
    text = f"# Office\n\n## Chores\n\n{table}\n## Plants\n\nWater the fern on Fridays.\n"
    repo.write(LESSONS | {"docs/office.md": text}).run("index")
    for question, line in (("who exercises our dog", 8), ("irrigating greenery", 13)):
        hit = repo.json("search", question)["results"][0]
        assert (hit["line"], hit["excerpt"]) == (line, text.split("\n")[line - 1])


def test_names_ids_and_phrases_still_come_first(notes):
    with connected(notes) as agent:
        for query, title in FIRST_RESULTS.items():
            assert f": {title} " in agent.ask("search", query=query, limit=1), query
        assert "cents.md" in agent.ask("search", query=PARAPHRASE, limit=1)
        assert "cents.md" not in agent.ask("search", query=PARAPHRASE, kind="wiki")


@pytest.mark.parametrize("question", ["how many weeks of parental leave", "banana bread", "zzqqx"])
def test_a_question_that_nothing_answers_says_so(notes, question):
    printed = notes.run("search", question).stdout
    assert printed == "No results: none of the notes searched seems to answer that.\n"


def test_a_language_that_the_model_does_not_know_goes_by_words(notes):
    report = notes.json("search", "рецепт борща")
    assert (report["matched_by"], report["results"]) == ("words", [])
    assert "does not know this language" in report["notice"]
    assert sources(notes, "транзакцию") == [".atl/wiki/russian.md"]
    assert notes.json("search", "a naïve café — prices")["matched_by"] == "words+meaning"


def test_an_edit_embeds_one_note_and_a_clone_none(repo, notes, tmp_path, own_store):
    repo.write(LESSONS).run("index")
    repo.write({"docs/solutions/pnpm.md": "# Use pnpm\n\nIt saves disk space."})
    assert repo.json("index")["embedded"] == 1
    clone = Repo(shutil.copytree(repo.root, tmp_path / "clone"))
    assert clone.json("index")["embedded"] == 0

    # A search keeps up with a few edits, but does not make its user wait for many.
    (repo.root / "docs/solutions/cents.md").rename(repo.root / "docs/solutions/money.md")
    repo.write({"docs/solutions/dog.md": "# Office dog\n\nThe puppy needs a walk at noon."})
    assert sources(repo, "who exercises our pet") == ["docs/solutions/dog.md"]
    assert sources(repo, PARAPHRASE)[0] == "docs/solutions/money.md"
    repo.write({"NOTES.md": "".join(f"## Part {number}\n\nText.\n\n" for number in range(200))})
    report = repo.json("search", "pnpm")
    assert report["matched_by"] == "words"
    assert "Too much has changed" in report["notice"]


def test_a_folder_serves_as_the_model_with_no_network(repo, model_folder, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    repo.write(LESSONS).configure({"docs_dir": "pages"}, meaning_model="../model")
    repo.run("index")
    assert sources(repo, PARAPHRASE) == ["docs/solutions/cents.md"]

    (model_folder / "onnx/model_quantized.onnx").write_text("damaged")
    assert "files have changed" in repo.json("search", "pnpm")["notice"]
    assert "does not run" in repo.run("index", status=3).stderr
    shutil.rmtree(model_folder / "onnx")
    assert "onnx/model.onnx" in repo.run("index", status=3).stderr


@pytest.mark.parametrize("name", ["nobody/no-such-model", "./no/such/folder"])
def test_a_model_that_cannot_be_had_leaves_the_words(repo, monkeypatch, name):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    repo.write(LESSONS).configure({"docs_dir": "pages"}, meaning_model=name)
    assert f"The model '{name}' is no folder" in repo.run("index", status=3).stderr
    report = repo.json("search", "pnpm")
    assert (report["matched_by"], len(report["results"])) == ("words", 1)


def test_note_add_finds_a_twin_in_other_words_but_not_in_the_opposite_advice(repo, notes):
    repo.write(LESSONS).run("index")

    def add(title, body):
        return repo.run("note", "add", "--dry-run", "--title", title, "--body", body).stdout

    same = add(
        "Install packages with pnpm only", "An npm install breaks the lockfile, so go through pnpm."
    )
    assert "Not added" in same
    assert "docs/solutions/pnpm.md" in same
    opposite = add("Never use pnpm", "Install with npm here, since pnpm breaks our lockfile.")
    assert "Would create" in opposite
    assert "is similar, so check that they agree: docs/solutions/pnpm.md" in opposite
    assert "Would create" in add(
        "Store money as decimals", "Cents round wrongly, and totals drift."
    )
    assert "similar" not in add("Log the request id", "Otherwise a call cannot be traced.")


def test_the_hook_and_recall_load_no_model(repo, notes):
    note = "---\npaths: [src/pay.py]\n---\n# Pay in cents\n\nNever use floats."
    repo.write({"docs/solutions/pay.md": note, "src/pay.py": ""}).commit().run("index")
    event = {
        "hook_event_name": "PreToolUse",
        "tool_name": "Read",
        "session_id": "one",
        "cwd": str(repo.root),
        "tool_input": {"file_path": str(repo.root / "src/pay.py")},
    }
    for arguments in (("hook", "run"), ("recall", "src/pay.py")):
        command = (sys.executable, "-X", "importtime", "-m", "learnsite", *arguments)
        done = repo.call(*command, input=json.dumps(event))
        assert "Never use floats" in done.stdout
        assert not any(name in done.stderr for name in ("numpy", "onnxruntime", "tokenizers"))


def test_without_the_extra_search_is_by_words_and_index_says_how_to_get_it(notes):
    def run(*arguments):
        return notes.call(sys.executable, "-c", WITHOUT_THE_EXTRA, *arguments).stdout

    report = json.loads(run("search", "--json", "pnpm"))
    assert (report["matched_by"], report["notice"]) == ("words", None)
    assert "needs the `meaning` extra" in run("index")


def test_an_empty_repository_can_be_indexed_and_searched(repo, notes):
    assert repo.json("index")["notes"] == 0
    assert repo.json("search", "anything")["results"] == []
    repo.write(LESSONS)
    assert sources(repo, PARAPHRASE) == ["docs/solutions/cents.md"]


def test_a_hub_goes_by_meaning_once_all_its_members_have_vectors(tmp_path):
    for number, (path, text) in enumerate(LESSONS.items()):
        Repo(tmp_path / f"hub/r{number % 2}").write({path: text}).commit()
    hub = Repo(tmp_path / "hub")
    Repo(tmp_path / "hub/r0").run("index")
    assert "In r1: The notes have no vectors" in hub.json("search", PARAPHRASE)["notice"]
    assert hub.json("index")["notes"] == len(LESSONS)
    best = hub.json("search", PARAPHRASE)["results"][0]
    assert (best["repository"], best["source"]) == ("r1", "docs/solutions/cents.md")
