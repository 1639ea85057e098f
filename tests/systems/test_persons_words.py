"""Sync removes only words that it can trace to a source. All else in a block is a person's."""

import os
import re
import shlex
import shutil
from random import Random

import pytest
import yaml

from learnsite.source.config.options import Options
from learnsite.systems.sync import sync
from tests import stores
from tests.harness import PROJECT, Repo, child
from tests.samples import MARK

KNOWLEDGE = ".rota/KNOWLEDGE.md"
HOMES = ("CLAUDE.md", "agents/a/agent.md")


def edit(repo, name, old, new):
    assert old in repo.read(name)
    return repo.write({name: repo.read(name).replace(old, new).encode()})


@pytest.fixture
def indexed(repo):
    notes = {"notes/refunds.md": "# Refunds\n\nKey each refund.", "notes/tax.md": "# Tax\n\nRound."}
    repo.write(notes | {"CLAUDE.md": "# P\n"}).run("sync", "--add-index", "notes")
    return repo


def test_a_sentence_a_comment_and_a_remark_stay_in_a_rota_block(repo):
    repo.write({"AGENTS.md": "", KNOWLEDGE: "## Caching\n## Old\n## Queues\n"}).run("sync")
    own = "Ask Dana first.\n<!-- why -->\n- Caching (hot)\n- see the wiki too\n"
    edit(repo.commit(), "AGENTS.md", "- Caching\n", own).commit()
    expected = repo.read("AGENTS.md").replace("- Old\n", "").replace("Queues\n", "Queues\n- New\n")
    stores.forget()
    repo.write({KNOWLEDGE: "## Caching\n## Queues\n## New\n"}).run("sync")
    assert repo.read("AGENTS.md") == expected
    repo.run("sync", "--reset")
    assert "Dana" not in repo.read("AGENTS.md")


@pytest.mark.parametrize("known_by", ["the cache", "git", "a shallow clone"])
def test_a_remark_and_a_label_outlive_an_edit_and_a_rename(indexed, known_by):
    repo = edit(indexed, "CLAUDE.md", "Key each refund.", "Key each refund. Ask Dana first.")
    edit(repo, "CLAUDE.md", "[Refunds]", "[Paying back]")
    assert repo.json("sync")["changes"] == []
    if known_by == "git":
        repo.commit()
        stores.forget()
    if known_by == "a shallow clone":
        repo = repo.commit().clone("--depth=1")
    repo.write({"notes/refunds.md": "# Returns\n\nUse one key."}).run("sync")
    (repo.root / "notes/refunds.md").rename(repo.root / "notes/zahlen.md")
    repo.run("sync")
    line = "- [Paying back](notes/zahlen.md) — Use one key. Ask Dana first.\n"
    assert f"-->\n- [Tax](notes/tax.md) — Round.\n{line}<!--" in repo.read("CLAUDE.md")
    (repo.root / "notes/zahlen.md").unlink()
    repo.run("sync")
    assert "Round.\n- Paying back — Ask Dana first.\n<!--" in repo.read("CLAUDE.md")


def test_a_bold_remark_in_the_knowledge_map_outlives_an_edit_and_a_rename(repo):
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "Retry twice."}).run("sync")
    edit(repo, "CLAUDE.md", "twice.", "twice. **Never on Fridays**")
    repo.write({".atl/wiki/a.md": "Retry once."}).run("sync")
    (repo.root / ".atl/wiki/a.md").rename(repo.root / ".atl/wiki/b.md")
    repo.run("sync")
    line = "- [b](.atl/wiki/b.md) — Retry once. **Never on Fridays**\n"
    assert f"topics:**\n{line}\n" in repo.read("CLAUDE.md")


def test_a_map_that_loses_its_only_line_out_of_order_is_current_after_one_sync(repo):
    repo.write({"CLAUDE.md": "# P\n", ".atl/wiki/a.md": "One.", ".atl/wiki/b.md": "Two."}).run(
        "sync"
    )
    edit(repo, "CLAUDE.md", "- [a]", "- [z](.atl/wiki/z.md)\n- [a]")
    repo.write({".atl/wiki/b.md": "Three."}).run("sync")
    assert "One.\n- [b](.atl/wiki/b.md) — Three.\n" in repo.read("CLAUDE.md")


def test_words_that_no_source_had_stay_behind_the_summary(indexed):
    edit(indexed, "CLAUDE.md", "Key each refund.", "My own words.").run("sync")
    assert "— Key each refund. My own words.\n" in indexed.read("CLAUDE.md")


def test_a_summary_that_is_shortened_leaves_nothing_behind(indexed):
    for text in ("Round. Then add.", "Then add."):
        indexed.write({"notes/tax.md": f"# Tax\n\n{text}"}).run("sync")
        assert f"(notes/tax.md) — {text}\n" in indexed.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("Key each partial refund.", "Use one key. Key each partial refund."),
        ("Key each (partial) refund.", "Use one key. (partial)"),
        ("~~Key each refund.~~ Not now.", "~~Use one key.~~ Not now."),
        ("Key each\nrefund.", "Use one key."),
        ("Key each refund. See [us](CLAUDE.md).", "Use one key. See [us](CLAUDE.md)."),
    ],
)
def test_a_summary_that_someone_has_edited_follows_its_note(indexed, typed, left):
    edit(indexed, "CLAUDE.md", "Key each refund.", typed)
    indexed.write({"notes/refunds.md": "# Refunds\n\nUse one key."}).run("sync")
    assert f"(notes/refunds.md) — {left}\n- [Tax]" in indexed.read("CLAUDE.md")


def test_what_is_indented_below_an_entry_stays_with_it(indexed):
    below = "\n  - see [it](https://a.example)\n\n  ```\n  a\n\n  - [b](notes/b.md)\n  ```"
    edit(indexed, "CLAUDE.md", "each refund.", f"each refund.{below}")
    indexed.write({"notes/s.md": "# S\n\nNew."}).run("sync")
    assert f"refund.{below}\n- [S]" in indexed.read("CLAUDE.md")
    (indexed.root / "notes/refunds.md").unlink()
    indexed.write({"notes/z.md": "# Refunds\n\nReworded."}).run("sync")
    assert f"Round.\n- [Refunds](notes/z.md) — Reworded.{below}\n<!--" in indexed.read("CLAUDE.md")


def test_a_wording_that_git_never_saw_is_traced_after_it_comes_back(indexed):
    indexed.write({"notes/tax.md": "# Tax\n\nSecond."}).run("sync")
    stashed = indexed.read("CLAUDE.md")
    indexed.write({"notes/tax.md": "# Tax\n\nThird."}).run("sync")
    indexed.write({"CLAUDE.md": stashed.encode()}).run("sync")
    assert "(notes/tax.md) — Third.\n" in indexed.read("CLAUDE.md")


def test_a_shallow_clone_sees_that_a_summary_lost_words(indexed):
    indexed.commit().write({"notes/refunds.md": "# Refunds\n\nKey refund."})
    clone = indexed.commit().clone("--depth=1")
    clone.run("sync", "--check", status=1)


def test_history_removes_the_old_summary_that_a_shallow_clone_kept(indexed):
    indexed.commit().write({"notes/tax.md": "# Tax\n\nRound down."}).run("sync")
    indexed.commit().write({"notes/tax.md": "# Tax\n\nAdd it up first."})
    clone = indexed.commit().clone("--depth=1")
    stores.forget()
    clone.run("sync")
    assert "— Add it up first. Round down.\n" in clone.read("CLAUDE.md")
    clone.git("fetch", "--unshallow")
    clone.run("sync")
    assert "— Add it up first.\n" in clone.read("CLAUDE.md")


def test_a_renamed_note_keeps_its_links_title_and_its_heading(indexed):
    edit(indexed, "CLAUDE.md", "refunds.md)", 'refunds.md "Ask Dana")')
    expected = edit(indexed, "CLAUDE.md", "- [Tax]", "### Obsolete\n- [Tax]").read("CLAUDE.md")
    (indexed.root / "notes/refunds.md").rename(indexed.root / "notes/z.md")
    indexed.run("sync")
    assert indexed.read("CLAUDE.md") == expected.replace("refunds.md", "z.md")


def test_a_rota_block_with_only_a_persons_words_gets_its_heading(repo):
    block = "<!-- rota-knowledge-start -->\nOurs.\n<!-- rota-knowledge-end -->\n"
    repo.write({"AGENTS.md": block, KNOWLEDGE: "## Caching\n"}).run("sync")
    assert re.search(r"## Project Knowledge.*- Caching\n\nOurs\.\n", repo.read("AGENTS.md"), re.S)
    assert repo.json("sync")["changes"] == []


def test_a_line_that_rewords_a_marked_passage_stays_off_the_site(indexed):
    edit(indexed, "CLAUDE.md", "Key each refund.", "Key every refund.")
    indexed.write({"notes/refunds.md": f"# Refunds\n\nKey each refund. {MARK}"})
    assert indexed.build().holding("every refund") == []


def test_a_summary_that_is_reworded_and_marked_at_once_goes(indexed):
    indexed.commit().write({"notes/refunds.md": f"# Refunds\n\nUse a key. {MARK}"}).commit()
    assert indexed.clone("--depth=1").build().holding("each refund") == []
    indexed.run("sync")
    assert "(notes/refunds.md)\n" in indexed.read("CLAUDE.md")


def test_escaped_markup_in_a_summary_stays_text(indexed):
    indexed.write({"notes/tax.md": r"Fold it in \<details\>, \*not\* in &lt;b&gt;."}).run("sync")
    assert r"— Fold it in \<details>, \*not* in \<b>." in indexed.read("CLAUDE.md")


def test_the_pre_commit_hooks_list_no_untracked_draft(indexed):
    indexed.commit().write({"notes/draft.md": "A draft.", "notes/new.md": "Staged."})
    indexed.git("add", "notes/new.md")
    indexed.run("sync")
    for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8")):
        assert hook["stages"] == ["pre-commit"]
        indexed.run(*shlex.split(hook["entry"])[1:])
    assert re.findall(r"notes/(\w+)", indexed.read("CLAUDE.md")) == ["new", "refunds", "tax"]


SETTINGS = [
    '{\n    "rate": 1.50,\n    "allow": ["a", "é"],\n    "n": 1e3\n}\n',
    '{\n  "hooks": {}\n}',
    '{\n\t"hooks": {\n\t\t"PreToolUse": [],\n\t\t"Stop": [{"hooks": []}]\n\t}\n}\n',
    '{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"x"}]}]},"a":1.50}',
    "{}\r\n",
]


@pytest.mark.parametrize("settings", SETTINGS)
def test_installing_and_uninstalling_the_hook_gives_the_same_bytes(repo, settings):
    repo.write({".claude/settings.json": settings.encode()}).run("hook", "install")
    assert repo.read(".claude/settings.json").count("learnsite hook run") == 3
    repo.run("hook", "uninstall")
    assert repo.read(".claude/settings.json") == settings


def test_a_hook_that_is_written_with_args_is_recognised(repo):
    ours = {"type": "command", "command": "learnsite", "args": ["hook", "run"]}
    groups = [{"hooks": [ours, {"command": "other"}]}]
    events = ("PreToolUse", "PostToolUseFailure", "SessionStart")
    repo.write({".claude/settings.json": {"hooks": dict.fromkeys(events, groups)}})
    assert repo.json("hook", "install")["changes"] == []
    repo.run("hook", "uninstall")
    assert "learnsite" not in repo.read(".claude/settings.json")
    assert repo.read(".claude/settings.json").count("other") == 3


def test_a_second_export_deletes_nothing_of_a_persons(repo):
    export = Repo(repo.write({".atl/wiki/a.md": "One.", ".atl/wiki/b.md": "Two."}).export().folder)
    (repo.root / ".atl/wiki/b.md").unlink()
    assert repo.export().holding("Two.") == []
    config = export.read("mkdocs.yml") + "copyright: Us\n"
    before = export.write({"docs/mine.md": "Mine.", "mkdocs.yml": config.encode()}).snapshot()
    assert "docs/mine.md, mkdocs.yml" in repo.run("export", "-d", export.root, status=3).stderr
    assert export.changed_since(before) == []


def sources_of(state):
    """Return the files of all four kinds of index, given each source's name and summary."""
    files = {KNOWLEDGE: "".join(f"## Topic {name}\n" for name in state)}
    for name, summary in state.items():
        files[f"notes/{name}.md"] = f"# Note {name}\n\n{summary}"
        files[f".atl/wiki/{name}.md"] = summary
        files[f"agents/a/children/{name}.md"] = child(summary)
    return files


def with_words(random, text, words):
    """Return a file with a person's words somewhere in one of its blocks."""
    lines = text.split("\n")
    at = random.choice([n for n, line in enumerate(lines[2:], 2) if not line.startswith("<!--")])
    line = lines[at]
    is_fixed = line.startswith("## ") or not line
    # Between any two words, but not inside a link's target or a list's bullet.
    spaces = [found.start() for found in re.finditer(r"(?<=\w) |(?<=[\w.)])$", line)]
    if is_fixed or not spaces or random.random() < 0.4:
        forms = ("Ask {}.", "<!-- {} -->", "  Below, {}.", "- A bullet of {}.", "\n**{}**\n")
        lines.insert(at + 1, random.choice(forms).format(words))
    else:
        cut = random.choice(spaces)
        said = random.choice((" {}", " **{}**", " <!-- {} -->", " (see {})")).format(words)
        lines[at] = line[:cut] + said + line[cut:]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(10 * int(os.environ.get("LEARNSITE_SEEDS", "3"))))
def test_a_persons_words_at_any_place_in_any_block_outlive_any_change(repo, seed):
    random = Random(seed)
    numbers = iter(range(1000))

    def summary():
        return f"Fact s{next(numbers)}x holds. It is s{next(numbers)}x too."

    def synced(state, **flags):
        for folder in ("notes", ".atl", "agents/a/children"):
            shutil.rmtree(repo.root / folder, ignore_errors=True)
        plan = sync(Options(repo.write(sources_of(state)).root), write=True, **flags)
        assert not plan.refused, plan.problems
        assert sync(Options(repo.root), write=True).changes == []
        return "\n".join(map(repo.read, HOMES))

    state = {f"n{next(numbers)}": summary() for _ in range(4)}
    repo.write({"CLAUDE.md": "# P\n\n", "agents/a/agent.md": "# A\n\n"})
    synced(state, new_index=("notes", None))
    own = []
    for _ in range(4):
        for home in (*HOMES, *HOMES, "CLAUDE.md"):
            own.append(f"own{next(numbers)}x")
            repo.write({home: with_words(random, repo.read(home), own[-1]).encode()})
        if seed % 2:
            repo.commit()
            stores.forget()
        edited, renamed, removed = random.sample(sorted(state), 3)
        state |= {edited: summary(), f"n{next(numbers)}": state.pop(renamed)}
        state[f"n{next(numbers)}"] = summary()
        state = {name: text for name, text in state.items() if name not in (renamed, removed)}
        text = synced(state)
        assert [words for words in own if words not in text] == []
        for name in state:
            assert text.count(f"/{name}.md)") == 3, text
