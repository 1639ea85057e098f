"""Random changes to a repository's notes, for tests that compare a kept result with a fresh one."""

import random
import re


class Changes:
    def __init__(self, repo, seed):
        self.repo, self.random = repo, random.Random(seed)

    def notes(self):
        return sorted(path for path in self.repo.root.rglob("*.md") if path.parent.name != "docs")

    def make(self, *kinds):
        """Returns what it did."""
        kind, note = (
            self.random.choice(kinds or EDITS * 2 + REARRANGEMENTS),
            self.random.choice(self.notes()),
        )
        getattr(self, kind)(note)
        return f"{kind} {note.relative_to(self.repo.root)}"

    def _add(self, note, text):
        note.write_text(f"{note.read_text()}\n\n{text}\n")

    def _replace(self, note, pattern, new):
        text = note.read_text()
        if found := list(re.finditer(pattern, text, re.MULTILINE)):
            one = self.random.choice(found)
            note.write_text(text[: one.start()] + one.expand(new) + text[one.end() :])

    def write_on(self, note):
        self._add(
            note,
            self.random.choice(
                ["More on seat holds.", "See t-4c1e and `src/holds.py`.", "topic: refunds"]
            ),
        )

    def link(self, note):
        name = self.random.choice(self.notes()).stem
        self._add(
            note,
            self.random.choice(
                [f"[[{name}]]", f"![[{name}]]", f"[[{name}#Later]]", "[[refunds#Later]]"]
            ),
        )

    def add_heading(self, note):
        self._add(
            self.random.choice([note, *(n for n in self.notes() if n.stem == "refunds")]),
            "## Later\n\nText.",
        )

    def reword(self, note):
        self._replace(note, r"\b[a-z]{4,}\b", "quince")

    def retitle(self, note):
        self._replace(note, r"^(#+ .*)$", r"\1 again")

    def drop_line(self, note):
        self._replace(note, r"^.+\n", "")

    def set_field(self, note):
        line = self.random.choice(
            ["status: retired", "tags: [quince]", "updated: 2026-01-02", "supersedes: refunds"]
        )
        self._in_front(note, line)

    def _in_front(self, note, line):
        text = note.read_text()
        note.write_text(
            text.replace("\n", f"\n{line}\n", 1)
            if text.startswith("---")
            else f"---\n{line}\n---\n{text}"
        )

    def hide(self, note):
        self._in_front(note, "private: true")

    def show_again(self, note):
        for path in self.notes():
            if "private: true\n" in (text := path.read_text()):
                path.write_text(text.replace("private: true\n", ""))

    def copy(self, note):
        note.with_name(f"copy-{self.random.randrange(3)}.md").write_text(note.read_text())

    def rename(self, note):
        note.rename(note.with_name(f"moved-{note.name}"))

    def delete(self, note):
        note.unlink()

    def commit(self, note):
        self.repo.write({"src/holds.py": str(self.random.random())}).commit()


EDITS = ("write_on", "link", "add_heading", "reword", "retitle", "drop_line", "set_field")
REARRANGEMENTS = ("hide", "show_again", "copy", "rename", "delete", "commit")
