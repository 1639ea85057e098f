import json
import os

import pytest

from learnsite.recall import indexes
from learnsite.source.config.hub import Hub
from tests import stores
from tests.platforms import cache_at

SQLITE_PAGE_BYTES = 16_384


@pytest.fixture
def known(repo):
    return repo.write(
        {
            "web/key.py": "",
            ".atl/wiki/cache.md": (
                "# Cache\n\nIntro.\n\nWarming is slow in `web/key.py`. 连接池需要预热"
            ),
            ".atl/journal/2026-01-01.md": "# Monday\n\nWarm, warm, warm. `web/key.py`",
            ".rota/KNOWLEDGE.md": (
                "## T\n"
                '- **Live** — Yes. <!-- paths: ["web/**"] -->\n'
                '- **Old** — No. <!-- paths: ["web/**"] -->\n'
                '- **Root** — No. <!-- paths: ["*.py"] -->'
            ),
            ".rota/knowledge-tier.json": {"entries": {"T::Old": {"tier": "deprecated"}}},
            ".rota/DECISIONS.md": '## D\n\n### Rule\n\nKeep it.\n\n<!-- paths: ["web/*.py"] -->\n',
        }
    )


def places(hits):
    return [(hit["source"], hit["line"]) for hit in hits]


def found(repo, *arguments, **options):
    """Run `search`, and return the path and the line of each result."""
    return places(repo.json("search", *arguments, **options)["results"])


def edit(repo, session="s1", path="web/key.py", tool="Edit", **more):
    """Return the hook's answer when this tool is about to be used on a file, if it has one."""
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": session,
        "cwd": str(repo.root),
        "tool_name": tool,
        "tool_input": {"file_path": path},
        **more,
    }
    printed = repo.run("hook", "run", input=json.dumps(event)).stdout
    return json.loads(printed)["hookSpecificOutput"] if printed else None


def test_search_ranks_current_truth_first_and_gives_the_line(known):
    wiki = (".atl/wiki/cache.md", 5)
    journal = (".atl/journal/2026-01-01.md", 3)
    assert found(known, "warmed") == [wiki, journal]
    assert found(known, "预热") == [wiki]
    assert found(known, "warm", "--limit", "1") == [wiki]
    assert found(known, '"warm" OR (', "--kind", "wiki") == [wiki]


def test_the_index_refreshes_itself_and_a_bad_cache_only_costs_time(known, own_store):
    agent = "agents/a/agent.md"
    assert found(known, "quince") == []
    known.write({agent: "quince"})
    assert found(known, "quince") == [(agent, 1)]
    known.write({agent: "\n\n\nquince"})
    assert found(known, "quince") == [(agent, 3)]

    file = stores.file()
    file.write_bytes(file.read_bytes()[:5000])
    assert found(known, "quince") == [(agent, 3)]
    no_cache_folder = os.environ | cache_at(file)
    assert found(known, "quince", env=no_cache_folder) == [(agent, 3)]


def test_recall_gives_what_is_live_and_scoped_and_what_cites_the_file(known):
    hits = known.json("recall", "web/key.py")["results"]
    assert [(hit["title"], hit["relation"]) for hit in hits] == [
        ("Cache", "cites"),
        ("Rule", "scoped"),
        ("Live", "scoped"),
    ]


def test_of_a_long_note_recall_gives_the_passages_about_the_file(repo):
    note = """
        # Keys

        The summary is about something else.

        Never log in `web/key.py`, since it
        runs first. This is not about it.

        | File | Trap |
        |---|---|
        | `web/key.py` | It caches for a day |
        | `web/lock.py` | Another file's |

        See `.claude/skills/sign/SKILL.md` when rotating, and [its owner](owner.md).
    """
    repo.write(
        {
            "web/key.py": "",
            "web/lock.py": "",
            ".claude/skills/sign/SKILL.md": "# Sign",
            ".atl/wiki/keys.md": note + "\n        " + "Filler. " * 300,
            ".atl/wiki/owner.md": "# Owner",
        }
    )
    assert repo.run("recall", "web/key.py").stdout.splitlines() == [
        ".atl/wiki/keys.md:5: Keys (wiki)",
        "  line 5: Never log in `web/key.py`, since it runs first. This is not about it.",
        "  line 10: web/key.py | It caches for a day",
    ]
    (skill,) = repo.json("recall", ".claude/skills/sign/SKILL.md")["results"]
    assert [sentence["line"] for sentence in skill["sentences"]] == [13]
    assert repo.json("recall", ".atl/wiki/owner.md")["results"] == []


def test_a_subagent_is_told_apart_from_its_parent(known):
    first = edit(known, agent_id="a1")
    assert edit(known, agent_id="a1") is None
    assert edit(known) == first
    assert edit(known, agent_id="a2") == first
    assert "before" not in first["additionalContext"].lower()


@pytest.mark.parametrize(("source", "is_told_again"), [("compact", True), ("resume", False)])
def test_the_hook_tells_again_after_compaction(known, source, is_told_again):
    first = edit(known)
    edit(known, "other")
    event = {"hook_event_name": "SessionStart", "session_id": "s1", "source": source}
    known.run("hook", "run", input=json.dumps(event))
    assert edit(known) == (first if is_told_again else None)
    assert edit(known) is None
    assert edit(known, "other") is None


def test_a_rule_is_told_again_once_it_is_reworded(known):
    edit(known)
    known.write({".rota/DECISIONS.md": known.read(".rota/DECISIONS.md").replace("Keep", "Drop")})
    told = edit(known)["additionalContext"]
    assert "Drop it." in told
    assert "Live" not in told


def test_the_hook_knows_a_note_as_soon_as_it_is_written(known):
    assert "Mind" not in edit(known)["additionalContext"]
    known.write({".atl/wiki/new.md": "Mind `web/key.py`."})
    assert "Mind" in edit(known)["additionalContext"]


def test_what_a_note_says_of_another_file_is_still_news(repo):
    note = "# N\n\nBoth `a.py` and `b.py` run at night, on the batch host.\n\nNever edit `c.py` by hand."
    repo.write({"a.py": "", "b.py": "", "c.py": "", "docs/n.md": note})
    assert "run at night" in edit(repo, path="a.py")["additionalContext"]
    assert edit(repo, path="b.py") is None
    assert "by hand" in edit(repo, path="c.py")["additionalContext"]


def test_the_hook_tells_each_entry_once_a_session(known):
    first = edit(known)
    assert list(first) == ["hookEventName", "additionalContext"]
    told = ".rota/KNOWLEDGE.md:2: Live (knowledge, provisional, for web/**)\n  Yes."
    assert told in first["additionalContext"]
    assert edit(known) is None
    assert edit(known, "s2", tool="Glob") is None
    assert edit(known, "s2", "../web/key.py") is None
    assert edit(known, "s2", tool="Write") == first


def test_a_lesson_that_only_fits_by_title_comes_whole_the_next_time(repo):
    body = "word " * 220
    bullets = [f'- **B{number}** — {body}<!-- paths: ["**"] -->\n' for number in range(6)]
    repo.write({".rota/KNOWLEDGE.md": "## T\n" + "".join(bullets)})
    texts = [edit(repo)["additionalContext"] for _ in range(2)]
    assert [text.count(body.strip()) for text in texts] == [3, 3]
    assert texts[0].endswith("- .rota/KNOWLEDGE.md:7: B5")
    assert edit(repo) is None


@pytest.mark.parametrize("event", ["", "[]", '{"tool_name": "Edit", "session_id": "s"}'])
def test_the_hook_never_fails(known, event):
    known.write({"mkdocs.yml": "plugins: [{learnsite: {wrong: 1}}]"})
    assert known.run("hook", "run", input=event).stdout == ""


def test_a_session_starts_with_what_is_unprocessed_and_waiting(known, tmp_path):
    folder = "".join(character if character.isalnum() else "-" for character in str(known.root))
    message = {"role": "assistant", "content": "<!-- learning: One. -->"}
    known.write(
        {
            f"../claude/projects/{folder}/a.jsonl": {"message": message},
            ".rota/knowledge-contradictions.json": {"pending": [{"topic": "T", "title": "Live"}]},
        }
    )
    event = '{"hook_event_name": "SessionStart"}'
    environment = os.environ | {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude")}
    printed = known.run("hook", "run", input=event, env=environment).stdout
    assert "1 unprocessed learning marker" in printed
    assert "1 item waiting" in printed


def test_install_and_uninstall_touch_nothing_else_in_the_settings(repo):
    their_hook = {"type": "command", "command": "rota hook guard # rota-hook"}
    theirs = {"model": "é", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [their_hook]}]}}
    text = json.dumps(theirs, indent=4, ensure_ascii=False) + "\n"
    repo.write({".claude/settings.json": text})
    for _ in range(2):
        repo.run("hook", "install")
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    assert [group["matcher"] for group in hooks["PreToolUse"]] == ["Bash", "Read|Edit|Write|Bash"]
    assert len(hooks["SessionStart"]) == 1

    repo.run("hook", "uninstall")
    assert repo.read(".claude/settings.json") == text

    repo.write({".claude/settings.json": "{,"}).run("hook", "install", status=3)
    assert repo.read(".claude/settings.json") == "{,"


def test_a_zeroed_page_of_the_store_gives_no_wrong_answer(known, own_store):
    right = found(known, "warm")
    file = stores.file()
    whole = file.read_bytes()
    for page in range(len(whole) // SQLITE_PAGE_BYTES):
        start = page * SQLITE_PAGE_BYTES
        end = start + SQLITE_PAGE_BYTES
        file.write_bytes(whole[:start] + bytes(SQLITE_PAGE_BYTES) + whole[end:])
        opened = indexes.open_each(Hub.at(known.root))
        assert places(indexes.search(opened, "warm", (), 10).hits) == right


def test_the_hook_answers_with_a_damaged_record_or_no_cache_at_all(known, own_store, monkeypatch):
    first = edit(known)
    record = stores.file().with_name("told.sqlite")
    record.write_bytes(b"not a database" * 100)
    assert edit(known) == first
    assert edit(known) is None
    for name, value in cache_at(record).items():
        monkeypatch.setenv(name, value)
    assert edit(known) == first
