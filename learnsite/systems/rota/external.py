"""The shared knowledge folder that `knowledge.external` names: a README that lists one file for each topic."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from learnsite.edits.draft import Draft
from learnsite.errors import UsageError
from learnsite.source.tree import Tree
from learnsite.systems.rota import grammar
from learnsite.systems.rota.curation import one_line_field
from learnsite.systems.rota.layout import Project
from learnsite.text import blocks
from learnsite.text.outline import Outline
from learnsite.text.words import as_label


def folder(project: Project, root: Path) -> Path | None:
    named = project.setting("knowledge.external")
    return (root / Path(named).expanduser()).resolve() if isinstance(named, str) and named else None


def _as_topic(text: str) -> grammar.Topic:
    return grammar.topics("## -\n" + re.sub(r"(?m)^## ", "### ", text))[0]


def topics(tree: Tree) -> Iterator[grammar.Topic]:
    for path in tree.markdown(tree.folder("", "topics")):
        text = tree.text(path) or ""
        topic, heading = _as_topic(text), re.search(r"(?m)^# (.+)", text)
        topic.name = heading[1].strip() if heading else path.split("/")[1].removesuffix(".md")
        yield topic


def add(draft: Draft, topic: str, title: str, body: str, source: str) -> None:
    topic, title = one_line_field("--topic", topic), one_line_field("--title", title, "*")
    slug = re.sub(r"[^a-z0-9]+", "-", topic.lower()).strip("-")
    if not slug:
        raise UsageError(
            "--topic: a shared topic needs a Latin letter or a digit, to name its file."
        )
    path = (
        draft.tree.find("", f"topics/{slug}/README.md", f"topics/{slug}.md") or f"topics/{slug}.md"
    )
    source = re.sub(r"[^\w.]+", "-", source)
    line = (
        f"- **{title}** — {one_line_field('--body', body)} <!-- {date.today()} source:{source} -->"
    )
    text = draft.text(path) or f"# {topic}\n"
    bullets, outline = _as_topic(text).bullets, Outline(text)
    if not bullets:
        draft.set(path, blocks.insert(outline, [line]))
    elif title.lower() not in ((bullet.title or "").lower() for bullet in bullets):
        draft.set(path, outline.replaced(bullets[0].start - 1, bullets[0].start - 1, [line]))
    index = draft.tree.find("", "README.md", "INDEX.md") or "README.md"
    outline = Outline(draft.text(index) or "# Shared knowledge\n")
    if f"({path})" not in draft.text(index):
        listed = [number for number, typed in outline.prose() if "](topics/" in typed]
        entry = [f"- [{as_label(topic)}]({path}) — {title}"]
        draft.set(
            index,
            outline.replaced(listed[-1] + 1, listed[-1] + 1, entry)
            if listed
            else blocks.insert(outline, entry),
        )
