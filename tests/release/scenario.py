"""An invented project with all five systems and `folders`, and the commands that are run in it."""

import json
import random
import string
from typing import NamedTuple

from tests.release.observe import date_transcript, run

CONFIG = """
    site_name: Orchard
    site_url: https://example.invalid/repo/
    theme: material
    plugins:
      - learnsite:
          folders:
            - {path: handbook}
            - {path: adr, kind: decision, prefix: records}
"""
MARKER = "<!-- learning\ntopic: frost\nkind: discovery\nbody: Frost settles in the low rows.\n-->"
# Rows move to the archive only when the block in LEARNINGS.md is longer than 80 lines.
PADDING = "Padding.\n" * 74


def _ticket(name, day, lesson):
    return {
        f".tickets/{name}/ticket.md": f"""
            ---
            id: {name}
            status: closed
            type: bug
            created: {day}T08:00:00Z
            tags: harvest
            ---
            # Job {name}
        """.rstrip(" "),
        f".tickets/{name}/learnings.md": f"""
            ---
            ticket: {name}
            generated: {day}T09:00:00Z
            status: UNPROMOTED
            ---
            # Learnings candidate — {name}: Job {name}

            ## Candidate lessons
            - [x] {lesson}
        """.rstrip(" "),
    }


FILES = {
    "mkdocs.yml": CONFIG.rstrip(" "),
    "docs/guide.md": "# Guide\n",
    "CLAUDE.md": "# Orchard\n",
    "AGENTS.md": "# Notes for agents\n",
    "src/crates.rb": "LIMIT = 18\n",
    "transcript.jsonl": {"message": {"role": "assistant", "content": MARKER}},
    # folders
    "handbook/tools/Long Ladders.md": "---\ntags: [safety]\n---\n# Ladders\n\nTie them on.\n",
    "adr/0001-wooden-crates.md": "---\nstatus: accepted\ndate: 2026-01-02\n---\n# Wooden crates\n",
    # atl
    ".atl/wiki/crates.md": "# Crates\n\nA crate holds 18 kg, as `src/crates.rb` says.\n",
    ".atl/docs/picking-day.md": "# Picking day\n\nStart with the [crates](../wiki/crates.md).\n",
    ".atl/brain-storms/cider.md": "# Cider\n\nWindfalls could be pressed.\n",
    ".claude/agents/picker/agent.md": "---\nname: picker\ndescription: Picks.\n---\n# Picker\n",
    ".claude/skills/grading/SKILL.md": "---\nname: grading\ndescription: Grades.\n---\n# Grading\n",
    # canon
    **_ticket("t-0001", "2026-01-05", "Weigh the empty crate first."),
    **_ticket("t-0002", "2026-01-06", "Label rows at both ends."),
    **_ticket("t-0003", "2026-01-07", "Wet fruit bruises."),
    **_ticket("t-0004", "2026-01-08", "Count the ladders at dusk."),
    ".tickets/t-0001/plan.md": "# Plan\n\nBuy scales.\n",
    "LEARNINGS.md": (
        "# Learnings\n\n<!-- canon:learnings:BEGIN -->\n"
        "| Date | Ticket | Finding | Status |\n|---|---|---|---|\n"
        f"\n{PADDING}<!-- canon:learnings:END -->\n"
    ),
    "DECISIONS.md": (
        "# Decisions\n\n| Date | Decision | Reason |\n|---|---|---|\n"
        "| 2026-01-09 | **Pick by hand** | Shakers bruise. |\n"
    ),
    # rota
    ".rota/config.json": {"knowledge": {"external": "shared"}},
    ".rota/KNOWLEDGE.md": "# Knowledge\n",
    ".rota/BACKLOG.md": "# TODO\n\n## Bugs\n\n- **[B01] [P2] The gate sticks.** Oil it.\n",
    "shared/README.md": "# Shared knowledge\n",
    # vault
    "wiki/concepts/grafting.md": "---\ntype: concept\n---\n# Grafting\n\nGraft in June.\n",
    "sources/survey.md": "---\ntype: source\n---\n# Survey\n\nMarch grafts took. ^ki-march\n",
    "maps/seasons.md": "---\ntype: map\n---\n# Seasons\n\n- [[grafting]]\n",
}

# These are written after the recording, so that reports have problems to list.
FAULTS = {
    "CLAUDE.md": "# Orchard\n\n<!-- wiki:index:start -->\n",
    ".learning-ledger/raw/2026-02-28.ndjson": '{"torn\n',
}

LEARNINGS = [
    {"topic": "crates", "kind": "convention", "body": "Stack them four high."},
    {"topic": "stems", "kind": "pattern", "agent": "picker", "body": "Twist them upwards."},
    {"topic": "russet", "kind": "workflow", "skill": "grading", "body": "Russet is no blemish."},
    {
        "topic": "pruning",
        "body": "Pruning follows the same steps each year.",
        "proposal": {
            "type": "new-skill",
            "path": ".claude/skills/pruning/SKILL.md",
            "text": "# Pruning\n\nCut dead wood first.\n",
        },
    },
    {
        "topic": "wasps",
        "body": "Someone should watch the wasps.",
        "proposal": {"type": "new-rule", "path": ".claude/rules/wasps.md", "text": "Watch.\n"},
    },
]

_EVIDENCE = {"evidence": ["[[survey#^ki-march]]"]}
SESSION = {
    "session_id": "spring",
    "objective": "Read the survey",
    "next_action": "Order rootstock.",
    "budget": 9,
    "signals": [
        {"type": "concept", "title": "Rootstock", "body": "It sets the height."} | _EVIDENCE,
        {"type": "entity", "title": "Nursery", "body": "It sells whips."} | _EVIDENCE,
        {"type": "decision", "title": "Dwarf trees", "body": "Plant only those."} | _EVIDENCE,
        {
            "type": "correction",
            "title": "grafting",
            "body": "Graft in March.",
            "old_belief": "Graft in June.",
        }
        | _EVIDENCE,
        {"type": "gap", "title": "Do pears graft as well?", "probe": "Try ten."},
    ],
}


def _event(day, kind, **fields):
    return {
        "ts_utc": f"{day}T10:00:00Z",
        "session_id": "harvest",
        "role": "assistant",
        "event_type": kind,
        "text": "Raw words.",
        "reason_summary": f"The {kind} of {day}",
        "context_track": "execution",
    } | fields


def _events():
    """Return JSON lines for a day past retention, a daily file, a compacted day and a raw day."""
    incompressible = "".join(random.Random(0).choices(string.ascii_lowercase + " ", k=8_000))
    events = [
        _event("2026-01-06", "test", outcome_tag="accepted"),
        _event("2026-02-10", "commit", checkpoint_type="commit", checkpoint_ref="abc1234"),
        _event(
            "2026-02-10",
            "decision",
            context_track="reflection",
            classification_basis="A lesson",
            delta_link_id="abc1234",
            leakage_audit_result="pass",
            text="Smaller steps.",
        ),
        _event("2026-02-24", "response", text=incompressible),
        _event("2026-02-24", "feedback", role="user", feedback_tag="correct", turn_id=2),
        _event("2026-03-02", "prompt", role="user"),
    ]
    return "".join(f"{json.dumps(event)}\n" for event in events)


class Step(NamedTuple):
    command: str
    input: str = ""
    status: int = 0


def _bullet(action, title, rest=""):
    return Step(f"knowledge {action} --topic Storage --title {title} {rest}".strip())


_BOUNDARY = "--why Safety. --forbids Haste. --permits Care. --path 'src/*.rb'"
CAPTURE_TRANSCRIPT = "capture --transcripts transcript.jsonl --state state.json"
CLOSE_SESSION = Step("session close --from -", json.dumps(SESSION))
MAINTAIN = "ledger maintain --now 2026-03-02T12:00:00Z"

RECORDING = [
    Step(f"{CAPTURE_TRANSCRIPT} --pending"),
    Step(CAPTURE_TRANSCRIPT),
    Step("capture --from - --state state.json", json.dumps(LEARNINGS)),
    Step("review --reject {proposal}"),
    Step("sweep t-0001"),
    Step("sweep t-0002"),
    Step("review dismiss t-0001"),
    Step("review promote t-0002 --to PROMOTED.md"),
    Step("sweep t-0003 --finding 'Dry the fruit.'"),
    Step("sweep --full"),
    _bullet("add", "Cold", "--body 'Keep at 2 degrees.' --path 'src/*.rb'"),
    _bullet("add", "Dark", "--body 'Close the door.'"),
    _bullet("add", "Straw", "--body 'Pack in straw.'"),
    _bullet("add", "Mice", "--body 'Set traps.' --external"),
    _bullet("hit", "Cold"),
    _bullet("promote", "Dark"),
    _bullet("amend", "Cold", "--body 'Pears like it colder.'"),
    _bullet("deprecate", "Straw"),
    _bullet("contradict", "Dark", "--body 'Light did no harm.'"),
    _bullet("resolve", "Dark", "keep"),
    _bullet("contradict", "Cold", "--body 'Some froze.'"),
    Step("knowledge term --name windfall --definition 'Fallen fruit.' --alias drop --not cull"),
    _bullet("decide", "Five", f"--rule 'Stack five high.' {_BOUNDARY}"),
    _bullet("decide", "Four", f"--rule 'Stack four high.' {_BOUNDARY} --supersedes Five"),
    CLOSE_SESSION,
    Step("ledger log", _events()),
    Step(f"{MAINTAIN} --keep-raw-days 14 --reason 'An open question.'"),
    Step("hook install"),
    Step("sync"),
]

_EDIT = {
    "hook_event_name": "PreToolUse",
    "session_id": "harvest",
    "tool_name": "Edit",
    "tool_input": {"file_path": "src/crates.rb"},
}
HOOK_EVENTS = {"PreToolUse": _EDIT, "SessionStart": {"hook_event_name": "SessionStart"}}

READING = [
    Step("list"),
    Step("check"),
    Step("review"),
    Step("search crate"),
    Step("recall src/crates.rb"),
    Step("knowledge query Storage"),
    Step("ledger query"),
    Step("review --approve {proposal} --dry-run"),
    Step("init --skill --dry-run"),
    Step("hook uninstall --dry-run"),
]

WITH_FAULTS = [
    Step("sync --dry-run", status=3),
    Step("ledger audit", status=1),
    Step(f"{MAINTAIN} --dry-run"),
]


def start(repo):
    """Write the project as it is before any command has run."""
    return date_transcript(repo.write(FILES))


def waiting_proposals(repo):
    """Return the ids of the proposals that `review` offers to approve."""
    waiting = run(repo, "review --json")["waiting"]
    commands = [command for item in waiting for command in item["commands"]]
    return [command.split()[-1] for command in commands if "--approve" in command]


def perform(repo, steps):
    """Run each step with `--json`, and return the reports by command."""
    reports = {}
    for step in steps:
        command = step.command
        if "{proposal}" in command:
            command = command.format(proposal=waiting_proposals(repo)[-1])
        reports[step.command] = run(repo, f"{command} --json", step.input, step.status)
    return reports


def hook_answers(repo):
    """Return the hook's answer to each kind of event."""
    return {
        f"hook run: {name}": run(repo, "hook run", json.dumps(event))
        for name, event in HOOK_EVENTS.items()
    }
