"""Where a learning goes: always the journal, and then a wiki page, a child or a skill's learning."""

from __future__ import annotations

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from learnsite.edits.draft import Draft
from learnsite.errors import UsageError
from learnsite.systems.atl import copies, owners, proposals
from learnsite.systems.atl.journal import CREATED, NO_TOPIC, STRUCTURAL, Journal
from learnsite.systems.atl.proposals import Proposal
from learnsite.text import blocks, frontmatter, marks, passages, prose
from learnsite.text.outline import Outline
from learnsite.text.words import first_sentence, one_line, shorten, title_from_name

WIKI_KINDS = ("decision", "pattern", "anti-pattern", "convention", "discovery")
_WORKFLOW_KINDS = ("pattern", "workflow")
_CURRENT = ("Current State", "Current truth")
_SHAPES = (owners.AGENT, owners.SKILL)
_HISTORY = re.compile(r"history|timeline|changelog", re.IGNORECASE)
_COMMAND = re.compile(
    r"(^|[.;:!,—]\s+|\b(we|you|must|and|so|to)\s+)\W*(always|never)\b", re.IGNORECASE
)
_HEDGE = re.compile(
    r"\b(probably|maybe|perhaps|might|could|usually|almost|possibly|generally|mostly|seems?|think)\b|\?",
    re.I,
)

Learning = dict[str, Any]  # as schemas/learnings.schema.json has it


def _revised(text: str, outdated: str, body: str) -> str:
    """Return a page with a passage replaced; never in its front matter, nor in its own history."""
    outline = Outline(text)
    past = [
        section
        for section in outline.sections
        if section.level > 1 and _HISTORY.search(section.title)
    ]

    def is_current(line: int) -> bool:
        return line >= outline.first_line and not any(
            section.start <= line < section.end for section in past
        )

    return passages.replaced(text, outdated, prose.contained(body), is_current)


@dataclass
class Outcome:
    journalled: int = 0
    created: dict[str, str] = field(default_factory=dict)  # path -> wiki, child or skill-learning
    updated: dict[str, str] = field(default_factory=dict)
    proposed: list[Proposal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Router:
    """With `strict`, a learning that cannot be routed is an error. A marker cannot be corrected, so it only warns."""

    def __init__(self, draft: Draft, today: str, agent: str, *, strict: bool) -> None:
        self.draft, self.agent, self.strict = draft, agent, strict
        self.journal, self.outcome = Journal(draft, today), Outcome()
        self._built, self._copies = draft.tree.as_built(), copies.Copies()
        self.owners: dict[tuple[str, str], owners.Owner] = {}
        for owner in owners.find(draft.tree):
            named = frontmatter.split(draft.tree.text(owner.file) or "")[0].text("name")
            for name in (owner.folder.rpartition("/")[2], named):
                self.owners.setdefault((owner.shape.kind, name.lower()), owner)
        texts = (draft.tree.text(path) or "" for path in self.journal.files)
        self.known = {proposal.id for text in texts for proposal, _ in proposals.logged(text)}

    def take(self, learnings: list[Learning]) -> Outcome:
        self.batch = learnings
        for learning in learnings:
            agent, topic = learning.get("agent") or self.agent, learning.get("topic") or NO_TOPIC
            kind, mark = learning.get("kind") or "", self._mark(learning)
            self.outcome.journalled += self.journal.learn(
                agent, topic, kind, learning["body"], mark
            )
            if learning.get("replaces"):
                self.journal.learn(agent, topic, "replaced", learning["replaces"], mark)
        told = self.journal.learnings()
        replaced = {(topic, body) for topic, kind, body in told if kind == "replaced"}
        sightings = Counter(topic for topic, kind, _ in set(told) if kind in (*_WORKFLOW_KINDS, ""))
        for index, learning in enumerate(learnings):
            outdated = (
                learning.get("topic"),
                one_line(learning["body"]),
            ) in replaced and not learning.get("replaces")
            try:
                self._route(learning, outdated)
                self._propose(learning, sightings[learning.get("topic") or ""])
            except (UsageError, passages.Ambiguous) as error:
                if self.strict:
                    raise type(error)(f"--from, field [{index}].{error}") from None
                self.outcome.warnings.append(f"Only journalled: {error}")
        return self.outcome

    def _mark(self, learning: Learning) -> str:
        """Return the mark for what the journal says of this learning, if that tells of an unpublished note."""
        journal, topic = (
            self.journal.path(learning.get("agent") or self.agent),
            learning.get("topic"),
        )
        if not topic or self._built.policy.why_by_name(journal):
            return ""
        owned = [
            (shape, self.owners.get((shape.kind, learning.get(shape.kind) or "")))
            for shape in _SHAPES
        ]
        homes = [
            f"{owner.folder}/{shape.form.folder}/{topic}.md" for shape, owner in owned if owner
        ]
        if not homes and learning.get("kind") in WIKI_KINDS:
            homes = [f"{self.journal.root}/wiki/{topic}.md"]
        sources = [
            copies.unpublished_file(self._built, home) for home in homes
        ]  # which may be yet to be made
        return marks.mark(
            next(filter(None, sources), None) or self._copies.unpublished_named(self._built, topic)
        )

    def _route(self, learning: Learning, outdated: bool) -> None:
        topic, shapes = learning.get("topic"), [s for s in _SHAPES if learning.get(s.kind)]
        if not topic and (shapes or learning.get("replaces") or learning.get("proposal")):
            raise UsageError("topic: it is needed to name the file.")
        if topic == "index" or (topic or "").endswith(".local"):
            raise UsageError(f"topic: '{topic}' is reserved.")
        for shape in shapes:
            if owner := self.owners.get((shape.kind, learning[shape.kind])):
                self._write(
                    learning,
                    f"{owner.folder}/{shape.form.folder}/{topic}.md",
                    shape.member_kind,
                    outdated,
                )
            elif shape is owners.SKILL or self.draft.tree.find(
                "", f".claude/agents/{learning['agent']}.md"
            ):
                raise UsageError(
                    f"{shape.kind}: '{learning[shape.kind]}' has no {shape.container}/ folder to learn in."
                )
            elif not learning.get("proposal"):
                self._log(learning, Proposal(f"New agent: {learning['agent']}", {}))
        if (
            not shapes
            and topic
            and (learning.get("kind") in WIKI_KINDS or learning.get("replaces"))
        ):
            self._write(learning, f"{self.journal.root}/wiki/{topic}.md", "wiki", outdated)

    def _write(self, learning: Learning, wanted: str, kind: str, outdated: bool) -> None:
        path, body = self.draft.tree.find("", wanted) or wanted, learning["body"]
        before = text = self.draft.text(path)
        if learning.get("replaces"):
            text = self._with_replacement(learning, path, text)
        elif not (outdated or passages.is_stated(text, prose.contained(body))):
            text = self._with_item(text or self._new(learning, kind), kind, prose.as_item(body))
        self.draft.set(path, text)
        if text != before and path not in self.outcome.created:
            (self.outcome.updated if before else self.outcome.created)[path] = kind
        if text and not before and self.journal.has_sections:
            self.journal.add(
                learning.get("agent") or self.agent, CREATED, [f"- `{path}`{self._mark(learning)}"]
            )
        if text and kind == "wiki":
            self._index(path, learning)

    def _with_replacement(self, learning: Learning, path: str, text: str) -> str:
        if self._overtaken(learning, text):
            return text
        try:
            return _revised(text, learning["replaces"], learning["body"])
        except passages.Ambiguous as error:
            raise passages.Ambiguous(f"replaces: in {path}, {error}") from None
        except passages.Absent:
            if (
                learning["topic"],
                "replaced",
                one_line(learning["body"]),
            ) in self.journal.learnings():
                return text  # it was there, and has been replaced in its turn
            raise UsageError(f"replaces: that text is not in the current part of {path}.") from None

    def _overtaken(self, learning: Learning, text: str) -> bool:
        """On a second run: a later learning of the batch has already replaced a part of this one."""
        later = self.batch[self.batch.index(learning) + 1 :]
        revising = (
            other
            for other in later
            if passages.places(learning["body"], other.get("replaces") or "")
        )
        return any(passages.places(text, other["body"]) for other in revising)

    def _with_item(self, text: str, kind: str, lines: list[str]) -> str:
        if kind == "wiki" or any(Outline(text).named(title) for title in _CURRENT):
            return prose.add_under(text, _CURRENT, lines, before=("Related",))
        return prose.add_under(text, ("Learned",), lines)

    def _summary(self, learning: Learning) -> str:
        return blocks.inert(
            learning.get("summary") or shorten(first_sentence(learning["body"]), 200)
        )

    def _new(self, learning: Learning, kind: str) -> str:
        title = f"# {title_from_name(learning['topic'])}\n"
        if kind != "wiki":
            return f"---\n{owners.SUMMARY_KEY}: {json.dumps(self._summary(learning), ensure_ascii=False)}\n---\n\n{title}"
        source = self.journal.path(self.agent).rpartition("/")[2]
        cited = (
            f"> Sources: [journal](../journal/{source})\n"
            if self.draft.text(self.journal.path(self.agent))
            else ""
        )
        return f"{title}\n> Last updated: {self.journal.today}\n{cited}\n## {_CURRENT[0]}\n\n## Related\n"

    def _index(self, page: str, learning: Learning) -> None:
        folder, _, name = page.rpartition("/")
        path = self.draft.tree.find(folder, "index.md") or f"{folder}/index.md"
        text = self.draft.text(path)
        listed = re.search(rf"(?m)\({re.escape(name)}\) — (.*)", text)
        if listed and learning.get("replaces"):
            with suppress(
                passages.Absent, passages.Ambiguous
            ):  # then the line is someone's own summary
                summary = passages.replaced(
                    listed[1], learning["replaces"], blocks.inert(learning["body"])
                )
                self.draft.set(path, text[: listed.start(1)] + summary + text[listed.end(1) :])
        # atl's newer check fails on an index.md, so a repository of that generation gets none.
        if f"{name})" not in text and (text or self.journal.has_sections):
            line = f"- [{learning['topic']}]({name}) — {self._summary(learning)}"
            self.draft.set(path, prose.add_under(text or "# Project Wiki\n", ("Pages",), [line]))

    def _propose(self, learning: Learning, sightings: int) -> None:
        topic, given = learning.get("topic"), learning.get("proposal")
        words = learning["body"]
        if given:
            self._log(learning, self._given(learning, given))
        elif _COMMAND.search(words) and not _HEDGE.search(words):
            self._log(
                learning, Proposal(f"New rule: {blocks.inert(shorten(one_line(words), 200))}", {})
            )
        repeated = (
            sightings >= 2
            and learning.get("kind") in _WORKFLOW_KINDS
            and not learning.get("replaces")
        )
        if (
            topic
            and repeated
            and not given
            and not learning.get("skill")
            and ("skill", topic) not in self.owners
        ):
            self._log(learning, Proposal(f"New skill: {topic}", {}))

    def _given(self, learning: Learning, given: dict[str, str]) -> Proposal:
        label, default = proposals.TYPES[given["type"]]
        kind = "agent" if "agent" in given["type"] else "skill"
        name = (
            learning["topic"]
            if given["type"] == "new-rule"
            else learning.get(kind) or learning["topic"]
        )
        owner = self.owners.get((kind, name))
        if not default and not (owner and owner.file):
            raise UsageError(
                f"{kind}: a {given['type']} proposal needs the name of an existing {kind}."
            )
        path = given.get("path") or default.format(name) or (owner.file if owner else None) or ""
        change = {"path": proposals.checked_path(path, "proposal.path")} | {
            k: given[k] for k in ("text", "replaces") if k in given
        }
        reason = blocks.inert(shorten(one_line(learning["body"]), 200))
        return Proposal(f"{label}: {name} — {reason}", change if "text" in given else {})

    def _log(self, learning: Learning, proposal: Proposal) -> None:
        if proposal.id not in self.known:
            self.known.add(proposal.id)
            self.outcome.proposed.append(proposal)
            lines = replace(proposal, mark=self._mark(learning)).lines(proposals.DEFERRED)
            self.journal.add(learning.get("agent") or self.agent, STRUCTURAL, lines)
