import json
import os

import pytest

from learnsite.cache import Store
from learnsite.recall.index import Index


@pytest.fixture
def known(repo):
    return repo.write(
        {
            "web/key.py": "",
            ".atl/wiki/cache.md": "# Cache\n\nIntro.\n\nWarming is slow in `web/key.py`. 连接池需要预热",
            ".atl/journal/2026-01-01.md": "# Warming\n\nWarm, warm, warm. `web/key.py`",
            ".rota/KNOWLEDGE.md": '## T\n- **Live** — Yes. <!-- paths: ["web/**"] -->\n- **Old** — No. <!-- paths: ["web/**"] -->\n- **Root** — No. <!-- paths: ["*.py"] -->',
            ".rota/knowledge-tier.json": {"entries": {"T::Old": {"tier": "deprecated"}}},
            ".rota/DECISIONS.md": '## D\n\n### Rule\n\nKeep it.\n\n<!-- paths: ["web/*.py"] -->\n',
        }
    )


def found(repo, *arguments, **options):
    return [
        (hit["path"], hit["line"]) for hit in repo.json("search", *arguments, **options)["results"]
    ]


def edit(repo, session="s1", path="web/key.py", tool="Edit"):
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": session,
        "cwd": str(repo.root),
        "tool_name": tool,
        "tool_input": {"file_path": path},
    }
    printed = repo.run("hook", "run", input=json.dumps(event)).stdout
    return json.loads(printed)["hookSpecificOutput"] if printed else None


def test_search_ranks_current_truth_first_and_gives_the_line(known):
    assert found(known, "warmed") == [(".atl/wiki/cache.md", 5), (".atl/journal/2026-01-01.md", 1)]
    assert (
        found(known, "预热")
        == found(known, "warm", "--limit", "1")
        == found(known, '"warm" OR (', "--kind", "wiki")
        == [(".atl/wiki/cache.md", 5)]
    )


def test_the_index_refreshes_itself_and_a_bad_cache_only_costs_time(known):
    assert found(known, "quince") == []
    assert found(known.write({"agents/a/agent.md": "quince"}), "quince") == [
        ("agents/a/agent.md", 1)
    ]
    assert found(known.write({"agents/a/agent.md": "\n\n\nquince"}), "quince") == [
        ("agents/a/agent.md", 3)
    ]
    (file,) = Store(known.root).folder.glob("index")
    file.write_bytes(file.read_bytes()[:5000])
    assert (
        found(known, "quince")
        == found(known, "quince", env=os.environ | {"XDG_CACHE_HOME": str(file)})
        == [("agents/a/agent.md", 3)]
    )


def test_recall_gives_what_is_live_and_scoped_and_what_cites_the_file(known):
    hits = known.json("recall", "web/key.py")["results"]
    assert [(hit["title"], hit["relation"]) for hit in hits] == [
        ("Live", "scoped"),
        ("Rule", "scoped"),
        ("Cache", "cites"),
    ]


def test_the_hook_tells_each_entry_once_a_session(known):
    first = edit(known)
    assert list(first) == ["hookEventName", "additionalContext"]
    assert (
        "Knowledge: T\n- **Live** — Yes.\n\nDecision (hard boundary): D"
        in first["additionalContext"]
    )
    assert [
        edit(known),
        edit(known, "s2", tool="Read"),
        edit(known, "s2", "../web/key.py"),
        edit(known, "s2", tool="Write"),
    ] == [None, None, None, first]


def test_what_does_not_fit_comes_with_the_next_edit(repo):
    repo.write(
        {
            ".rota/KNOWLEDGE.md": "## T\n"
            + "".join(f'- **B{n}** — {"word " * 300}<!-- paths: ["**"] -->\n' for n in range(10))
        }
    )
    texts = [edit(repo)["additionalContext"] for _ in range(2)]
    assert (max(map(len, texts)) < 10_000, "".join(texts).count("- **B")) == (True, 10)


@pytest.mark.parametrize("event", ["", "[]", '{"tool_name": "Edit", "session_id": "s"}'])
def test_the_hook_never_fails(known, event):
    assert (
        known.write({"mkdocs.yml": "plugins: [{learnsite: {wrong: 1}}]"})
        .run("hook", "run", input=event)
        .stdout
        == ""
    )


def test_a_session_starts_with_what_is_unprocessed_and_waiting(known, tmp_path):
    folder = "".join(character if character.isalnum() else "-" for character in str(known.root))
    known.write(
        {
            f"../claude/projects/{folder}/a.jsonl": {
                "message": {"role": "assistant", "content": "<!-- learning: One. -->"}
            }
        }
    )
    known.write(
        {".rota/knowledge-contradictions.json": {"pending": [{"topic": "T", "title": "Live"}]}}
    )
    printed = known.run(
        "hook",
        "run",
        input='{"hook_event_name": "SessionStart"}',
        env=os.environ | {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude")},
    )
    assert (
        "1 unprocessed learning marker" in printed.stdout,
        "1 item waiting" in printed.stdout,
    ) == (True, True)


def test_install_and_uninstall_touch_nothing_else_in_the_settings(repo):
    theirs = {
        "model": "é",
        "hooks": {
            "PreToolUse": [
                {
                    "matcher": "Bash",
                    "hooks": [{"type": "command", "command": "rota hook guard # rota-hook"}],
                }
            ]
        },
    }
    text = json.dumps(theirs, indent=4, ensure_ascii=False) + "\n"
    repo.write({".claude/settings.json": text})
    for _ in range(2):
        repo.run("hook", "install")
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    assert ([group["matcher"] for group in hooks["PreToolUse"]], len(hooks["SessionStart"])) == (
        ["Bash", "Edit|Write"],
        1,
    )
    repo.run("hook", "uninstall")
    assert repo.read(".claude/settings.json") == text
    repo.write({".claude/settings.json": "{,"}).run("hook", "install", status=3)
    assert repo.read(".claude/settings.json") == "{,"


def test_init_installs_the_skill_alone(repo):
    repo.run("init", "--skill")
    assert (list(repo.snapshot()), list(repo.entries())) == (
        [".claude/skills/learnsite/SKILL.md"],
        ["skill:learnsite"],
    )


def test_a_zeroed_page_of_the_index_gives_no_wrong_answer(known):
    right = found(known, "warm")
    (file,) = Store(known.root).folder.glob("index")
    for page in range(1, file.stat().st_size // 4096):
        whole = file.read_bytes()
        file.write_bytes(whole[: page * 4096] + bytes(4096) + whole[(page + 1) * 4096 :])
        assert [
            (hit["path"], hit["line"]) for hit in Index(known.root).search("warm", (), 10)
        ] == right


def test_the_hook_answers_with_a_damaged_record_or_no_cache_at_all(known, monkeypatch):
    first = edit(known)
    (record,) = Store(known.root).folder.glob("told-*")
    record.write_bytes(b"not a database" * 100)
    assert [edit(known), edit(known)] == [first, None]
    monkeypatch.setenv("XDG_CACHE_HOME", str(record))
    assert edit(known) == first
