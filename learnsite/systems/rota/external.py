"""Reading and adding to the shared knowledge folder that `knowledge.external` names.

The folder has a README, and one file for each topic.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from learnsite.edits.draft import Draft
from learnsite.errors import FieldError
from learnsite.source.tree import Tree
from learnsite.systems.rota import knowledge_parser
from learnsite.systems.rota.editing.validation import one_line_field
from learnsite.systems.rota.layout import Project
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.strings import as_label

_TITLE = re.compile(r"^# (?P<title>.+)", re.MULTILINE)
_SUBHEADING = re.compile(r"^## ", re.MULTILINE)


def folder(project: Project, root: Path) -> Path | None:
    """Return the shared folder's path, or None if the project configures none."""
    named = project.setting("knowledge.external")
    if not isinstance(named, str) or not named:
        return None
    return (root / Path(named).expanduser()).resolve()


def topics(tree: Tree) -> Iterator[tuple[str, list[knowledge_parser.Bullet]]]:
    """Yield the name and the bullets of each topic in the shared folder."""
    for path in tree.markdown(tree.folder("", "topics")):
        note = tree.note(path)
        text = note.text if note else ""
        if heading := _TITLE.search(text):
            name = heading["title"].strip()
        else:  # the path is `topics/name.md`, or starts with `topics/name/`
            name = path.split("/")[1].removesuffix(".md")
        yield name, _bullets(text)


def add(draft: Draft, topic: str, title: str, body: str, repository: str) -> None:
    """Add a bullet that names `repository` as its source, and list its topic in the README."""
    topic = one_line_field("topic", topic)
    title = one_line_field("title", title, forbidden="*")
    path = _topic_path(draft.tree, topic)
    body = one_line_field("body", body)
    source = re.sub(r"[^\w.]+", "-", repository)
    line = f"- **{title}** — {body} <!-- {date.today()} source:{source} -->"
    draft.set(path, _with_bullet(draft.text(path) or f"# {topic}\n", title, line))

    readme = draft.tree.find("", "README.md", "INDEX.md") or "README.md"
    if f"({path})" not in draft.text(readme):
        item = f"- [{as_label(topic)}]({path}) — {title}"
        draft.set(readme, _with_topic_link(draft.text(readme) or "# Shared knowledge\n", item))


def _bullets(text: str) -> list[knowledge_parser.Bullet]:
    """Return all of a file's bullets, by reading it as one topic whatever headings it has."""
    heading = "## -\n"
    topic = knowledge_parser.topics(heading + _SUBHEADING.sub("### ", text))[0]
    # That heading has moved every line down by one.
    return [knowledge_parser.Bullet(bullet.start - 1, bullet.lines) for bullet in topic.bullets]


def _topic_path(tree: Tree, topic: str) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", topic.lower()).strip("-")
    if not slug:
        reason = "a shared topic needs a Latin letter or a digit, to name its file."
        raise FieldError("topic", reason)
    usual = f"topics/{slug}.md"
    return tree.find("", f"topics/{slug}/README.md", usual) or usual


def _with_bullet(text: str, title: str, line: str) -> str:
    """Return a topic's text with `line` as its first bullet, unless the title already exists."""
    bullets = _bullets(text)
    if not bullets:
        return blocks.insert(Outline(text), [line])
    if any(bullet.has_title(title) for bullet in bullets):
        return text
    at = bullets[0].start
    return Outline(text).replaced(at, at, [line])


def _with_topic_link(text: str, item: str) -> str:
    """Return the README's text with `item` added after the last link to a topic."""
    outline = Outline(text)
    listed = [number for number, line in outline.prose() if "](topics/" in line]
    if not listed:
        return blocks.insert(outline, [item])
    at = listed[-1] + 1
    return outline.replaced(at, at, [item])
