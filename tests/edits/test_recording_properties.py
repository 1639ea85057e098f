"""Every recording command, on generated files.

No byte outside its entry changes, and no word inside it is lost.
"""

import json
import os
import re
import textwrap
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest
from click.testing import CliRunner

from learnsite.cli import main
from tests import samples
from tests.harness import Repo
from tests.recording import event, signal

SEEDS = int(os.environ.get("LEARNSITE_SEEDS", "30"))
NEW = "Fresh text."
KNOWLEDGE = ".rota/KNOWLEDGE.md"
PAGE = ".atl/wiki/queue.md"
NOTE = "wiki/concepts/retry.md"
_WORD = re.compile(r"word\d+x")


class Writer:
    """It writes as people do. Each word is used once, so that a lost one shows."""

    def __init__(self, seed):
        self.random = Random(seed)
        self._numbers = count()

    def words(self, most=4):
        return " ".join(f"word{next(self._numbers)}x" for _ in range(self.random.randint(2, most)))

    def maybe(self, text):
        return text if self.random.random() < 0.5 else ""

    def wrapped(self, text):
        return "\n".join(
            textwrap.wrap(text, self.random.choice([30, 60, 80, 1000]), subsequent_indent="  ")
        )

    def comment(self):
        space = self.random.choice([" ", "\n  "])
        return f"<!-- {self.words()}{space}{self.words()} -->"

    def below(self):
        """Return what may stand under a bullet's body."""
        lines = [
            f"  - {self.words()}\n",
            f"  {self.comment()}\n",
            f"\n  ```\n  {self.words()}\n  ```\n",
        ]
        return "".join(map(self.maybe, lines))

    def bullet(self, body=None, title=None):
        head = f"- **{title or self.words()}** — "
        stamp = self.maybe(f" <!-- {self.words()} -->") + self.maybe(" <!-- 2026-01-01 -->")
        return head + self.wrapped(body or self.words(20)) + stamp + "\n" + self.below()

    def bullets(self):
        return [self.bullet() + self.maybe("\n") for _ in range(self.random.randint(0, 3))]

    def preamble(self):
        return f"# Title\n\n{self.words()}  \n" + self.maybe(f"\n{self.comment()}\n") + "\n"

    def later_section(self):
        return self.maybe(f"\n## Zebra\n\n{self.bullet()}")


@dataclass
class Case:
    """A command, and the file that it changes.

    With no `entry`, the command may only add text between the other pieces.
    """

    arguments: list[str]
    path: str
    above: list[str]
    entry: str = ""
    below: list[str] = field(default_factory=list)
    replaced: str = ""
    new: str = NEW
    feed: object = None
    others: dict = field(default_factory=dict)


def in_topic(writer, arguments, entry="", topic="Caching", **more):
    above = [writer.preamble(), f"## {topic}\n", writer.maybe("\n"), *writer.bullets()]
    return Case(
        ["knowledge", *arguments],
        KNOWLEDGE,
        above,
        entry,
        [*writer.bullets(), writer.later_section()],
        **more,
    )


def knowledge_add(writer):
    topic = writer.random.choice(["Caching", "Apples", "Data", "Zoo"])
    return in_topic(writer, ["add", "--topic", topic, "--title", "New", "--body", NEW])


def knowledge_amend(writer):
    return in_topic(
        writer,
        ["amend", "--topic", "Caching", "--title", "It", "--body", NEW],
        writer.bullet(title="It"),
    )


def knowledge_amend_replace(writer):
    body = writer.words(20)
    arguments = ["amend", "--topic", "Caching", "--title", "It", "--body", NEW, "--replace"]
    return in_topic(writer, arguments, writer.bullet(body, "It"), replaced=body)


def knowledge_new_term(writer):
    name = writer.random.choice(["apple", "word5", "zoo"])
    return in_topic(writer, ["term", "--name", name, "--definition", NEW], topic="Glossary")


def knowledge_term(writer):
    definition = writer.words(20)
    redefines = writer.random.random() < 0.5
    lists = (f"  - **{label}:** {writer.words()}\n" for label in ("Aliases", "Example", "Not"))
    entry = writer.bullet(definition, "It") + "".join(map(writer.maybe, lists))
    arguments = ["term", "--name", "it", "--alias", NEW, "--not", "other"]
    if redefines:
        arguments += ["--definition", "Anew."]
    return in_topic(writer, arguments, entry, "Glossary", replaced=definition if redefines else "")


def knowledge_decide(writer):
    """The new decision goes first in its topic, so the old one below it counts as the entry."""

    def decision(title):
        parts = (
            f"### {title}\n\n{writer.wrapped(writer.words(20))}\n\n",
            *writer.bullets(),
            f"\n{writer.comment()}\n",
        )
        return "".join(parts) + writer.maybe("\n<!-- 2026-01-01 -->\n")

    arguments = ["knowledge", "decide", "--topic", "Data", "--title", "New", "--supersedes", "Old"]
    for flag in ("--rule", "--why", "--forbids", "--permits"):
        arguments += [flag, NEW]
    below = ["\n", decision("Other"), writer.later_section()]
    return Case(
        arguments, ".rota/DECISIONS.md", [writer.preamble(), "## Data\n\n"], decision("Old"), below
    )


def knowledge_tiers(writer):
    """These write to rota's JSON files, so all of the Markdown stays."""
    action = writer.random.choice(
        [["hit"], ["promote"], ["deprecate"], ["contradict", "--text", "No."]]
    )
    case = in_topic(writer, [*action, "--topic", "Caching", "--title", "It"], new="")
    case.above.append(writer.bullet(title="It"))
    return case


def on_page(writer, entry="", replaced="", path=PAGE, **fields):
    learning = {
        "topic": "queue",
        "kind": "decision",
        "body": NEW,
        "replaces": replaced or None,
    } | fields
    above = [
        f"---\n# {writer.words()}\nowner: ops\n---\n",
        writer.preamble(),
        "## Current State\n\n",
        *writer.bullets(),
    ]
    arguments = ["capture", "--from", "-", "--state", "state.json"]
    below = [*writer.bullets(), writer.later_section()]
    return Case(
        arguments=arguments,
        path=path,
        above=above,
        entry=entry,
        below=below,
        replaced=replaced,
        feed=[learning],
        others={"agents/a/agent.md": "# A"},
    )


def capture_add(writer):
    return on_page(writer)


def capture_child(writer):
    return on_page(writer, path="agents/a/children/queue.md", agent="a")


def capture_replace(writer):
    outdated = writer.words(9)
    return on_page(
        writer, writer.bullet(f"{writer.words(9)} {outdated} {writer.words(9)}"), outdated
    )


def capture_journal(writer):
    case = on_page(writer, path=f".atl/journal/{samples.TODAY}_main.md", kind="bug-fix")
    case.above[2] = "## Learnings\n\n"
    return case


def review_approve(writer):
    outdated = writer.words(9)
    proposal = {"type": "agent-identity", "text": NEW, "replaces": outdated}
    entry = writer.bullet(f"{writer.words(9)} {outdated}")
    case = on_page(
        writer, entry, outdated, "agents/a/agent.md", replaces=None, agent="a", proposal=proposal
    )
    case.below.append(
        "\n## Knowledge Base\n\n### Queue\nFresh text.\n→ [Details](children/queue.md)\n"
    )
    return case


def in_vault(path, above, entry, below, given, new):
    others = {NOTE: "# Retries\n", "sources/outage.md": "It failed. ^ki-a\n"}
    feed = {"session_id": "s", "signals": [given]}
    return Case(
        arguments=["session", "close", "--from", "-"],
        path=path,
        above=above,
        entry=entry,
        below=below,
        new=new,
        feed=feed,
        others=others,
    )


def session_merge(writer):
    given = signal(writer.random.choice(["concept", "correction"]), "Retry", body=NEW)
    return in_vault(
        NOTE, [writer.preamble(), *writer.bullets(), writer.later_section()], "", [], given, NEW
    )


def session_alias(writer):
    """The note holds the signal already, so only its aliases change."""
    one = writer.words()
    other = writer.words()
    remark = writer.maybe(f" # {writer.words()}")
    forms = [
        f"[{one}, {other}]{remark}",
        f"{one}{remark}",
        f"\n  - {one}{remark}\n  # {writer.words()}\n  - {other}",
    ]
    above = [f"---\n# {writer.words()}\ntitle: Retries\n"]
    entry = f"aliases: {writer.random.choice(forms)}\n"
    below = [
        f"owner: {writer.words()} # {writer.words()}\n---\n",
        writer.preamble(),
        "Known.\n",
        *writer.bullets(),
    ]
    return in_vault(
        NOTE,
        above,
        entry,
        below,
        signal("idea", "Retries", body="Known.", aliases=[NEW], evidence=[]),
        NEW,
    )


def session_gap(writer):
    table = f"| Gap | Status |\n|-|-|\n| {writer.words()} | open |\n"
    pending = writer.random.choice([[table], writer.bullets()])
    below = ["\n## Completed\n\n", *writer.bullets()]
    above = [writer.preamble(), "## Pending\n\n", *pending]
    return in_vault(
        "system/review-queue.md", above, "", below, signal("gap", "Load", body=NEW), NEW
    )


def session_log(writer):
    days = writer.random.sample(["2026-01-01", "2026-01-02"], 2)
    entries = [f"## {day} - {writer.words()}\n\n{writer.bullet()}\n" for day in days]
    return in_vault(
        "system/log.md",
        [writer.preamble(), *entries],
        "",
        [],
        signal("concept", "Backoff"),
        "Backoff",
    )


def in_table(writer, arguments, new):
    def rows(*numbers):
        return [
            samples.row(f"t-{n:04}", f"{writer.words()} <!-- {writer.words()} -->") for n in numbers
        ]

    above = [
        writer.preamble(),
        *writer.bullets(),
        "\n<!-- canon:learnings:BEGIN -->\n",
        samples.TABLE,
        *rows(1, 2),
    ]
    below = [*rows(4), "<!-- canon:learnings:END -->\n\n", *writer.bullets()]
    return Case(arguments, "LEARNINGS.md", above, *rows(3), below, new=new)


def review_settle(writer):
    return writer.random.choice(
        [
            in_table(writer, ["review", "dismiss", "t-0003"], "dismissed"),
            in_table(writer, ["review", "promote", "t-0003", "--to", "LEARNINGS.md"], "promoted"),
        ]
    )


def sweep_finding(writer):
    case = in_table(writer, ["sweep", "t-0003", "--finding", NEW], NEW)
    case.above.insert(1, f"{samples.STAMP}\n\n")
    case.replaced = case.entry
    case.others = samples.candidate("t-0003", "2026-05-01")
    return case


def ledger_log(writer):
    lines = [json.dumps(event(text=writer.words())) + "\n" for _ in range(3)]
    return Case(
        ["ledger", "log"], ".learning-ledger/raw/2026-01-05.ndjson", lines, feed=event(text=NEW)
    )


def run(repo, *arguments, feed=None):
    arguments = [str(repo.root / part) if part == "state.json" else part for part in arguments]
    done = CliRunner().invoke(
        main, ["-C", str(repo.root), *arguments], json.dumps(feed), catch_exceptions=False
    )
    assert done.exit_code == 0, done.output
    return done.stdout


def in_order(pieces, text):
    return re.fullmatch(
        "(?s)" + "".join(f"(?>.*?{re.escape(piece)})" for piece in pieces) + ".*", text
    )


COMMANDS = [
    knowledge_add,
    knowledge_amend,
    knowledge_amend_replace,
    knowledge_new_term,
    knowledge_term,
    knowledge_decide,
    knowledge_tiers,
    capture_add,
    capture_child,
    capture_replace,
    capture_journal,
    review_approve,
    review_settle,
    session_merge,
    session_alias,
    session_gap,
    session_log,
    sweep_finding,
    ledger_log,
]


@pytest.mark.parametrize("make", COMMANDS)
def test_a_command_changes_only_its_entry_and_loses_no_word_of_it(tmp_path, make):
    for seed in range(SEEDS):
        case = make(Writer(seed))
        repo = Repo(tmp_path / str(seed))
        line_end = "\r\n" if seed % 2 else "\n"
        mark = "\ufeff" if seed % 3 == 0 else ""
        above = [piece.replace("\n", line_end) for piece in case.above]
        below = [piece.replace("\n", line_end) for piece in case.below]
        head = mark + "".join(above)
        entry = case.entry.replace("\n", line_end)
        tail = "".join(below)
        repo.write(case.others | {case.path: (head + entry + tail).encode()})

        run(repo, *case.arguments, feed=case.feed)
        if make is review_approve:
            (waiting,) = json.loads(run(repo, "review", "--json"))["waiting"]
            run(repo, "review", "--approve", waiting["commands"][0].split()[-1])
        text = re.sub(r"learnings-sweep last run: [\d :-]+", samples.STAMP, repo.read(case.path))

        assert case.new in text, seed
        if make is not ledger_log:  # whose format has LF alone
            assert text.count("\n") == text.count(line_end), seed
        if entry:
            assert text.startswith(head), seed
            assert text.endswith(tail), seed
            gone = _WORD.findall(case.replaced)
            expected = [word for word in _WORD.findall(entry) if word not in gone]
            assert _WORD.findall(text[len(head) : len(text) - len(tail)]) == expected, seed
        else:
            kept = len(os.path.commonprefix([head + tail, text]))  # noqa: RUF071 (texts, not paths)
            assert text.endswith((head + tail)[kept:]), seed
            assert in_order([piece.strip() for piece in above + below], text), seed
