"""The loop through the real Claude Code and Codex programs, with a script in place of a model."""

import json

import pytest

from tests.agents.stand_ins import (
    Call,
    apply_patch,
    find_program,
    run_claude_code,
    run_codex,
    shell,
)
from tests.conftest import missing
from tests.platforms import not_on_windows

LESSON = "Always send the body in chunks."
BODY = f"The proxy answers `504 Gateway Timeout from upstream` otherwise. {LESSON}"
FAILS = "sh upload.sh"

pytestmark = not_on_windows("the scripts use a POSIX shell")


def set_up(repo, agent):
    if not find_program(agent):
        missing(f"{agent} is not installed")
    files = {
        "web/upload.py": "one\n",
        "upload.sh": "echo 'Error: 504 Gateway Timeout from upstream' >&2; exit 1",
        "tasks/lessons.md": "# Lessons\n\n- Round once.\n- Log less.\n",
    }
    repo.write(files).commit().run("hook", "install", "--agent", agent)
    return str(repo.root / "web/upload.py")


def test_claude_code_writes_a_lesson_gets_it_before_the_edit_and_retires_it(repo):
    file = set_up(repo, "claude")
    repo.write({".claude/rules/web.md": "---\npaths: web/**\n---\nIts own rule."})
    repo.run("init", "--agent", "claude")
    settings = json.loads(repo.read(".mcp.json"))
    settings["mcpServers"]["learnsite"]["args"].append("--write")
    repo.write({".mcp.json": settings})
    read = Call("Read", {"file_path": file})
    edit = Call("Edit", {"file_path": file, "old_string": "one", "new_string": "two"})
    fail = Call("Bash", {"command": FAILS})

    add = Call("mcp__learnsite__add_note", {"title": "Stream it", "body": BODY, "paths": ["web"]})
    assert LESSON in run_claude_code(repo.root, [add, fail])[2]

    retire = Call("mcp__learnsite__retire_note", {"id": "Stream it", "reason": "It streams now"})
    _, after_reading, after_editing, _ = run_claude_code(repo.root, [read, edit, retire])
    assert LESSON in after_reading
    assert after_reading.count("Its own rule.") == 1
    assert LESSON not in after_editing
    assert repo.read("web/upload.py") == "two\n"

    assert LESSON not in "".join(run_claude_code(repo.root, [read, fail]))


@pytest.mark.parametrize(
    "call",
    [
        shell("cat web/upload.py"),
        shell(FAILS),
        apply_patch("*** Update File: web/upload.py\n@@\n-one\n+two"),
    ],
    ids=["read", "failure", "patch"],
)
def test_codex_gets_the_lesson(repo, call):
    set_up(repo, "codex")
    repo.run("note", "add", "--title", "Stream it", "--body", BODY, "--path", "web")
    assert LESSON in run_codex(repo.root, [call])[1]
