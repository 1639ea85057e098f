"""Random changes to a repository's notes, for tests that compare a kept result with a fresh one."""

import random
import re


class Changes:
    """Each kind of change is a method, which takes a note that was chosen at random."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.random = random.Random(seed)

    def notes(self):
        return sorted(path for path in self.repo.root.rglob("*.md") if path.parent.name != "docs")

    def make(self, *kinds):
        """Make one change of these kinds, or of any kind, and return words that describe it."""
        kind = self.random.choice(kinds or EDITS * 2 + REARRANGEMENTS)
        note = self.random.choice(self.notes())
        getattr(self, kind)(note)
        return f"{kind} {note.relative_to(self.repo.root)}"

    def _append(self, note, text):
        note.write_text(f"{note.read_text('utf-8')}\n\n{text}\n", "utf-8")

    def _replace_one(self, note, pattern, new):
        text = note.read_text("utf-8")
        if matches := list(re.finditer(pattern, text, re.MULTILINE)):
            match = self.random.choice(matches)
            note.write_text(
                text[: match.start()] + match.expand(new) + text[match.end() :], "utf-8"
            )

    def _add_to_front_matter(self, note, line):
        text = note.read_text("utf-8")
        if text.startswith("---"):
            note.write_text(text.replace("\n", f"\n{line}\n", 1), "utf-8")
        else:
            note.write_text(f"---\n{line}\n---\n{text}", "utf-8")

    def write_on(self, note):
        texts = ["More on seat holds.", "See t-4c1e and `src/holds.py`.", "topic: refunds"]
        self._append(note, self.random.choice(texts))

    def link(self, note):
        name = self.random.choice(self.notes()).stem
        links = [f"[[{name}]]", f"![[{name}]]", f"[[{name}#Later]]", "[[refunds#Later]]"]
        self._append(note, self.random.choice(links))

    def add_heading(self, note):
        linked_to = [path for path in self.notes() if path.stem == "refunds"]
        self._append(self.random.choice([note, *linked_to]), "## Later\n\nText.")

    def reword(self, note):
        self._replace_one(note, r"\b[a-z]{4,}\b", "quince")

    def retitle(self, note):
        self._replace_one(note, r"^(#+ .*)$", r"\1 again")

    def drop_line(self, note):
        self._replace_one(note, r"^.+\n", "")

    def set_field(self, note):
        lines = ["status: retired", "tags: [quince]", "updated: 2026-01-02", "supersedes: refunds"]
        self._add_to_front_matter(note, self.random.choice(lines))

    def hide(self, note):
        self._add_to_front_matter(note, "private: true")

    def show_again(self, note):
        for path in self.notes():
            text = path.read_text("utf-8")
            if "private: true\n" in text:
                path.write_text(text.replace("private: true\n", ""), "utf-8")

    def copy(self, note):
        note.with_name(f"copy-{self.random.randrange(3)}.md").write_text(
            note.read_text("utf-8"), "utf-8"
        )

    def rename(self, note):
        note.rename(note.with_name(f"moved-{note.name}"))

    def delete(self, note):
        note.unlink()

    def commit(self, note):
        self.repo.write({"src/holds.py": str(self.random.random())}).commit()


EDITS = ("write_on", "link", "add_heading", "reword", "retitle", "drop_line", "set_field")
REARRANGEMENTS = ("hide", "show_again", "copy", "rename", "delete", "commit")
