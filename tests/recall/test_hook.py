"""What the hook tells each agent about rules, reads and errors, and how it is installed."""

import json

import pytest

from tests.harness import Repo

RULES = {
    "src/pay.py": "",
    "CLAUDE.md": "# Claude\n\nclaude-root on src/pay.py.\n\n@tasks/lessons.md\n",
    "AGENTS.md": "# Agents\n\nagents-root on src/pay.py.\n",
    "src/AGENTS.md": "# Nested\n\nagents-nested.\n",
    "tasks/lessons.md": "# L\n\n- **Pay once.** imported-lesson on pay.py.\n- Log less.\n",
    ".claude/rules/pay.md": "---\npaths: src/**\n---\n# Claude's rule\n\nclaude-scoped.\n",
    ".claude/rules/web.md": "---\npaths: web/**\n---\n# Web\n\nclaude-elsewhere on pay.py.\n",
    ".cursor/rules/pay.mdc": "---\nglobs: src/**\n---\n# Cursor's rule\n\ncursor-scoped.\n",
}
ERRORS = {
    "docs/solutions/proxy.md": (
        '---\nproblem_type: x\nsymptoms: ["504 Gateway Timeout after 60 seconds"]\n---\n# Proxy\n'
    ),
    "LESSONS.md": """
        # Lessons

        - **Install yaml.** It says `ModuleNotFoundError: No module named 'yaml'` otherwise.
        - **Start the database.** On "connect ECONNREFUSED 127.0.0.1:5432", start it.
        - **Close cursors.** We saw the database table is locked by a reader in the tests.
        - **Mind rights.** A `Permission denied` or `No such file or directory` fails `make test all`.
        - **Install react.** See `Cannot find module 'react'` and `Cannot find module '@/lib/db'`.
        - **Install gcc.** It says ``error: linker `cc` not found``.
        - **Make the role.** It says:
          > FATAL: role "postgres" does not exist
        - **Wait a bit.** 见 `Error: 数据库连接超时`。
        - **Start it.** Будет `не удалось подключиться к серверу`.
        - **Old one.** It said `the widget cache is missing`.
          **Retired 2026-01-01:** Gone. <!-- learnsite:retired v1 -->
    """,
    "docs/build.md": """
        # Building

        ```
        error[E0502]: cannot borrow `ledger` as mutable
        error: could not compile `shop` (lib) due to 1 previous error
        ```
    """,
}
OUTPUTS = {
    "\x1b[31mHTTPError: 504 Gateway Timeout after 12 seconds\x1b[0m": "Proxy",
    "File \"/a/b.py\", line 3\nModuleNotFoundError: No module named 'yaml'": "Install yaml",
    "Error: connect ECONNREFUSED 127.0.0.1:5432": "Start the database",
    "sqlite3.OperationalError: x\nError: database table is locked by a reader": "Close cursors",
    "error[E0502]: cannot borrow `ledger` as mutable\n"
    "error: could not compile `shop` (lib) due to 1 previous error": "Building",
    "Error: Cannot find module 'react'": "Install react",
    "error: linker `cc` not found": "Install gcc",
    'psql: error: FATAL:  role "postgres" does not exist': "Make the role",
    "Error: 数据库连接超时": "Wait a bit",
    "psql: ошибка: не удалось подключиться к серверу": "Start it",
    "Error: Cannot find module 'react-dom'": None,
    "Error: Cannot find module '@/components/db'": None,
    "ModuleNotFoundError: No module named 'yaml_include'": None,
    "Error: connect ECONNREFUSED 127.0.0.1:6379": None,
    "error[E0308]: mismatched types\n"
    "error: could not compile `shop` (lib) due to 1 previous error": None,
    "cat: a.txt: No such file or directory\nbash: ./x: Permission denied": None,
    "Error: Command failed: make test all": None,
    "Error: the widget cache is missing": None,
    "The gateway had a timeout": None,
}


def ask(repo, agent="claude", **event):
    event = {"session_id": "s", "cwd": str(repo.root), **event}
    done = repo.run("hook", "run", "--agent", agent, input=json.dumps(event))
    assert done.stderr == ""
    answer = json.loads(done.stdout or "{}")
    return answer.get("additional_context") or answer.get("hookSpecificOutput", {}).get(
        "additionalContext", ""
    )


def shell(command, **event):
    return {"tool_name": "Bash", "tool_input": {"command": command}, **event}


def by_cursor(repo, name, **event):
    fields = {"cursor_version": "3", "conversation_id": "c", "workspace_roots": [str(repo.root)]}
    return ask(repo, hook_event_name=name, cwd="", **fields, **event)


def texts_in(told):
    return {
        word.rstrip(".")
        for word in told.split()
        if word.startswith(("claude-", "agents-", "cursor-", "imported-"))
    }


def test_an_agent_gets_no_rule_that_it_loads_and_only_the_titles_of_anothers(repo):
    repo.write(RULES)
    read = {"tool_name": "Read", "tool_input": {"file_path": "src/pay.py"}}
    claude = ask(repo, hook_event_name="PreToolUse", **read)
    assert texts_in(claude) == {"claude-elsewhere"}
    assert "- .cursor/rules/pay.mdc:1: Cursor's rule" in claude
    assert "Claude's rule" not in claude

    codex = ask(
        repo, "codex", session_id="t", **shell("cat src/pay.py", hook_event_name="PostToolUse")
    )
    assert texts_in(codex) == {"agents-nested", "imported-lesson"}

    # Cursor runs Claude Code's hook too, at a moment when it takes no context.
    assert by_cursor(repo, "preToolUse", **read) == ""
    assert texts_in(by_cursor(repo, "postToolUse", **read)) == {"imported-lesson"}
    assert by_cursor(repo, "postToolUse", **read) == by_cursor(repo, "preCompact") == ""
    assert "Claude's rule" in by_cursor(repo, "postToolUse", **read)


@pytest.mark.parametrize(
    ("command", "is_read"),
    [
        ("cd src && sed -n '1,40p' pay.py | head", True),
        ("nl -ba src/pay.py", True),
        ("cat > src/pay.py", False),
        ("python src/pay.py", False),
        ("cat 'src/pay.py", False),
    ],
)
def test_a_command_that_prints_a_file_is_a_read(repo, command, is_read):
    repo.write({"src/pay.py": "", "docs/a.md": "Mind pay.py."})
    assert bool(ask(repo, hook_event_name="PreToolUse", **shell(command))) == is_read


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("errors") / "repo").write(ERRORS)


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_failure_brings_up_only_the_note_that_quotes_it(errors, output):
    failure = shell("make", hook_event_name="PostToolUseFailure", error=f"Exit code 1\n{output}")
    told = ask(errors, session_id=output, **failure)
    titles = [
        line.split(": ")[1].split(" (")[0] for line in told.splitlines()[2:] if line[:1] > " "
    ]
    assert titles == list(filter(None, [OUTPUTS[output]]))


def test_codex_and_cursor_are_told_of_an_error_but_not_of_a_printed_note(errors):
    output = "504 Gateway Timeout after 60 seconds"
    for command, is_told in (("cat docs/solutions/proxy.md", False), ("./upload", True)):
        event = shell(command, hook_event_name="PostToolUse", tool_response=output)
        assert ("Proxy" in ask(errors, "codex", **event)) == is_told
    for status in (0, 1):
        result = json.dumps({"output": output, "exitCode": status})
        event = shell("./upload", tool_output=result) | {"tool_name": "Shell"}
        assert ("Proxy" in by_cursor(errors, "postToolUse", **event)) == bool(status)


def test_a_flood_of_notes_stays_under_the_agents_limit(repo):
    notes = {f"docs/{number}.md": f"# {'長い題' * 30}\n\nMind pay.py." for number in range(120)}
    repo.write(notes | {"pay.py": ""})
    told = ask(repo, hook_event_name="PreToolUse", **shell("cat pay.py"))
    assert len(told.encode()) < 10_000
    assert told.endswith("others, which `learnsite recall` lists")


def test_install_brings_the_last_releases_hook_up_to_date(repo):
    hook = {"type": "command", "command": "uv run learnsite hook run", "timeout": 9}
    old = {"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [hook]}]}}
    repo.write({".claude/settings.json": old}).run("hook", "install")
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    assert hooks["PreToolUse"] == [{"matcher": "Read|Edit|Write|Bash", "hooks": [hook]}]
    assert hooks["PostToolUseFailure"][0]["matcher"] == "Bash"


def test_cursors_hooks_are_installed_once_and_leave_the_others(repo):
    theirs = '{"version": 1, "hooks": {"postToolUse": [{"command": "./audit"}]}}'
    repo.write({".cursor/hooks.json": theirs})
    for _ in range(2):
        repo.run("hook", "install", "--agent", "cursor")
    ours = {"command": "learnsite hook run --agent cursor", "matcher": "Read|Write|Shell"}
    assert json.loads(repo.read(".cursor/hooks.json"))["hooks"]["postToolUse"][1:] == [ours]
    repo.run("hook", "uninstall", "--agent", "cursor")
    assert repo.read(".cursor/hooks.json") == theirs
