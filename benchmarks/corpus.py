"""Generating repositories from a seed.

Each has notes of about 3 KB in all five systems, with links, code and git history.
"""

from __future__ import annotations

import json
import os
import posixpath
import random
import subprocess
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

_SYLLABLES = [
    f"{start}{vowel}{end}"
    for start in (*"bcdfglmnprst", "st", "pr")
    for vowel in "aeiou"
    for end in ("", "n", "r")
]
_PERCENT_BY_KIND = {
    "wiki": 25,
    "journal": 15,
    "child": 20,
    "ticket": 20,
    "concept": 15,
    "detail": 5,
}
_CODE_FILES, _COMMITS = 200, 20


class Writer:
    """A seeded generator of nonsense words, sentences and notes."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        words = (
            "".join(self.random.choices(_SYLLABLES, k=self.random.randint(1, 3)))
            for _ in range(30_000)
        )
        self.vocabulary = list(dict.fromkeys(words))
        ranks = range(1, len(self.vocabulary) + 1)
        self.weights = list(accumulate(1 / rank for rank in ranks))  # Zipf's law

    def words(self, count: int) -> str:
        return " ".join(self.random.choices(self.vocabulary, cum_weights=self.weights, k=count))

    def title(self) -> str:
        return " ".join(self.random.sample(self.vocabulary, 3)).capitalize()

    def sentences(self, count: int) -> str:
        return " ".join(
            f"{self.words(self.random.randint(8, 16)).capitalize()}." for _ in range(count)
        )

    def note(self, path: str, others: list[str]) -> str:
        targets = (
            posixpath.relpath(other, posixpath.dirname(path))
            for other in self.random.sample(others, 3)
        )
        links = ", ".join(f"[{self.words(2)}]({target})" for target in targets)
        name, cited = self.words(1), f"`src/module{self.random.randrange(_CODE_FILES)}.py`"
        body = f"    total = sum(item.{self.words(1)} for item in items)\n    return total / 2"
        code = f"```python\ndef {name}(items):\n{body}\n```"
        items = "\n".join(f"- **{self.words(2)}**: {self.sentences(1)}" for _ in range(4))
        parts = [
            f"# {self.title()}",
            self.sentences(2),
            f"## {self.words(2)}",
            f"{self.sentences(9)} See {links} and {cited}.",
        ]
        return "\n\n".join([*parts, items, f"## {self.words(3)}", code, self.sentences(11)]) + "\n"


def _day(number: int) -> str:
    return (date(2026, 1, 1) + timedelta(number % 330)).isoformat()


def _path(kind: str, number: int) -> str:
    return {
        "wiki": f".atl/wiki/topic-{number}.md",
        "journal": f".atl/journal/{_day(number)}_agent-{number // 330}.md",
        "child": f"agents/agent-{number // 100}/children/child-{number}.md",
        "ticket": f".tickets/t-{number:04x}/ticket.md",
        "concept": f"wiki/concepts/area-{number % 10}/concept-{number}.md",
        "detail": f".rota/bugs/B{number:02}.md",
    }[kind]


def event_line(writer: Writer, day: str, number: int) -> str:
    kind = "decision" if number % 50 == 0 else writer.random.choice(["prompt", "response", "test"])
    time = f"{day}T{number // 3600 % 24:02}:{number // 60 % 60:02}:{number % 60:02}Z"
    fields = {
        "ts_utc": time,
        "session_id": f"s-{number // 500}",
        "role": "assistant",
        "event_type": kind,
        "context_track": "execution",
        "text": writer.words(12),
        "reason_summary": writer.words(6),
    }
    return json.dumps(fields) + "\n"


def _bullet(writer: Writer, number: int) -> str:
    """Return a rota bullet. Every twentieth starts a topic."""
    topic = writer.title()
    heading = f"\n## {topic}\n\n" if number % 20 == 0 else ""
    comments = f'<!-- paths: ["src/module{number % _CODE_FILES}.py"] --> <!-- {_day(number)} -->'
    return f"{heading}- **{writer.title()}** — {writer.sentences(2)} {comments}\n"


def _files(writer: Writer, size: int) -> Iterator[tuple[str, str]]:
    kinds = writer.random.choices(list(_PERCENT_BY_KIND), list(_PERCENT_BY_KIND.values()), k=size)
    paths = [_path(kind, number) for number, kind in enumerate(kinds)]
    for number, (kind, path) in enumerate(zip(kinds, paths, strict=True)):
        tag = writer.vocabulary[100 + number % 40]
        head = f"tags: [{tag}]\ncreated: {_day(number)}\nstatus: open\n"
        summary = writer.sentences(1)
        if kind == "child":
            head += f'knowledge-base-summary: "{summary}"\n'
        yield path, f"---\n{head}---\n{writer.note(path, paths)}"
    for folder in sorted(
        {path.rpartition("/children")[0] for path in paths if "/children" in path}
    ):
        yield f"{folder}/agent.md", f"# {writer.title()}\n\n{writer.sentences(5)}\n"
    details = [number for number, kind in enumerate(kinds) if kind == "detail"]
    yield (
        ".rota/BACKLOG.md",
        "## Bugs\n"
        + "".join(f"- **[B{n:02}] {writer.title()}.** {writer.sentences(1)}\n" for n in details),
    )
    bullets = (_bullet(writer, number) for number in range(size // 10))
    yield ".rota/KNOWLEDGE.md", "# Knowledge\n" + "".join(bullets)
    for day in map(_day, range(7)):
        yield (
            f".learning-ledger/raw/{day}.ndjson",
            "".join(event_line(writer, day, n) for n in range(size // 20)),
        )
    yield from ((f"src/module{number}.py", "") for number in range(_CODE_FILES))
    yield "CLAUDE.md", "# Project\n"


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def generate(folder: Path, size: int, seed: int = 1) -> None:
    writer = Writer(seed)
    files = list(_files(writer, size))
    for number in range(_COMMITS):
        changed = {
            f"src/module{writer.random.randrange(_CODE_FILES)}.py": f"# {number}\n"
            for _ in range(3)
        }
        write(folder, dict(files[number::_COMMITS]) | changed)
        commit(folder, writer.words(5), _day(number * 16))


def revise(folder: Path, seed: int = 2) -> None:
    """Make twenty more commits, each of which rewords one note in forty, and one bullet."""
    writer = Writer(seed)
    notes = _notes_in(folder)
    knowledge = folder / ".rota/KNOWLEDGE.md"
    for number in range(_COMMITS):
        for file in (*writer.random.sample(notes, len(notes) // 40), knowledge):
            _reword(file, writer)
        commit(folder, writer.words(5), _day((_COMMITS + number) * 16))


def _notes_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*.md") if "```python" in file.read_text())


def _reword(file: Path, writer: Writer) -> None:
    """Put a few more words at the end of one sentence."""
    lines = file.read_text().split("\n")
    number = writer.random.choice([n for n, line in enumerate(lines) if ". " in line])
    lines[number] = lines[number].replace(". ", f" {writer.words(3)}. ", 1)
    file.write_text("\n".join(lines))


def commit(folder: Path, subject: str, day: str) -> None:
    who_and_when = {"NAME": "bench", "EMAIL": "bench", "DATE": f"{day}T12:00:00Z"}
    environment = os.environ | {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in who_and_when.items()
    }
    for command in (["init", "-q"], ["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", subject]):
        subprocess.run(["git", *command], cwd=folder, env=environment, check=True)
