"""Routing each learning to its files.

Every learning goes to the journal. It may also go to a topic file: a wiki page, an agent's child or
a skill's learning.
"""

from __future__ import annotations

import posixpath
from collections import Counter
from dataclasses import dataclass, field, replace

from learnsite.edits.draft import Draft
from learnsite.errors import UsageError
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems.atl import owners, privacy, proposals
from learnsite.systems.atl.capture import journal, other_wiki, proposing, topic_files
from learnsite.systems.atl.capture.journal import NO_TOPIC, REPLACED, Journal, Journalled
from learnsite.systems.atl.capture.learning import WIKI_KINDS, WORKFLOW_KINDS, Learning
from learnsite.systems.atl.proposals import Proposal
from learnsite.text import frontmatter
from learnsite.text.editing import appending, passages
from learnsite.text.paths import folder_of, is_local
from learnsite.text.privacy import marks
from learnsite.text.strings import one_line

_WIKI = "wiki"


@dataclass
class Outcome:
    """What routing a batch did, for the command's report."""

    journalled: int = 0
    created: dict[str, str] = field(default_factory=dict)  # path -> kind of entry
    updated: dict[str, str] = field(default_factory=dict)  # path -> kind of entry
    proposed: list[Proposal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Router:
    """Drafts the file changes for one batch of learnings."""

    def __init__(self, draft: Draft, today: str, agent: str, origin: str | None) -> None:
        """`origin` names the JSON input in error messages, and is None for markers.

        A learning that cannot be routed is an error in JSON input. A marker cannot be corrected
        afterwards, so it only gives a warning.
        """
        self._draft = draft
        self._agent = agent
        self._origin = origin
        self._journal = Journal(draft, today)
        self._other_wikis = other_wiki.find(draft.tree)
        self._outcome = Outcome()
        self._public_tree = draft.tree.fork(view=View.PUBLIC, declared=[privacy.PRIVACY])
        self._copy_finder = privacy.JournalCopyFinder(draft.tree)
        self._owners = _owners_by_name(draft.tree)
        self._known_proposals = proposals.known_ids(journal.texts(draft.tree))
        self._batch: list[Learning] = []
        self._journalled: set[Journalled] = set()  # filled once the whole batch is journalled

    def route_all(self, learnings: list[Learning]) -> Outcome:
        """Journal all the learnings, and then route each."""
        self._batch = learnings
        for learning in learnings:
            self._add_to_journal(learning)
        self._journalled = set(self._journal.learnings())
        workflows = (item for item in self._journalled if item.kind in (*WORKFLOW_KINDS, ""))
        workflow_counts = Counter(item.topic for item in workflows)
        for index, learning in enumerate(learnings):
            workflow_count = workflow_counts[learning.get("topic") or ""]
            try:
                self._route(learning)
                for proposal in proposing.proposals_for(learning, self._owners, workflow_count):
                    self._propose(learning, proposal)
            except (UsageError, passages.Ambiguous) as error:
                if self._origin:
                    raise type(error)(f"{self._origin}, field [{index}].{error}") from None
                self._outcome.warnings.append(f"Only journalled: {error}")
        return self._outcome

    # The journal

    def _author(self, learning: Learning) -> str:
        return learning.get("agent") or self._agent

    def _add_to_journal(self, learning: Learning) -> None:
        author = self._author(learning)
        topic = learning.get("topic") or NO_TOPIC
        kind = learning.get("kind") or ""
        mark = self._privacy_mark(learning)
        if self._journal.add_learning(author, topic, kind, learning["body"], mark):
            self._outcome.journalled += 1
        if learning.get("replaces"):
            self._journal.add_learning(author, topic, REPLACED, learning["replaces"], mark)

    def _propose(self, learning: Learning, proposal: Proposal) -> None:
        if proposal.id in self._known_proposals:
            return
        self._known_proposals.add(proposal.id)
        self._outcome.proposed.append(proposal)
        lines = replace(proposal, mark=self._privacy_mark(learning)).lines(proposals.DEFERRED)
        self._journal.add(self._author(learning), journal.STRUCTURAL, lines)

    def _privacy_mark(self, learning: Learning) -> str:
        """Return the privacy mark that a learning's journal lines need, or "".

        They need one if they concern an unpublished note or repeat hidden text, unless the journal
        file is itself unpublished.
        """
        journal_path = self._journal.path(self._author(learning))
        topic = learning.get("topic")
        if not topic or self._public_tree.policy.why_by_name(journal_path):
            return ""
        named = (self._owner(learning, owner_type) for owner_type in owners.OWNER_TYPES)
        topic_files = [owner.member_for(topic) for owner in named if owner]
        if not topic_files and learning.get("kind") in WIKI_KINDS:
            topic_files = [self._wiki_page(topic)]
        files = [*topic_files, *self._copy_finder.files_named(topic)]
        replaced = learning.get("replaces") or ""
        is_hidden = any(
            self._public_tree.gate.repeats_hidden_text(replaced, file) for file in files
        )
        return marks.PLAIN if is_hidden else self._privacy_mark_for(*files)

    def _privacy_mark_for(self, *paths: str) -> str:
        """Return the privacy mark for the first unpublished file, or "" if there is none.

        A file that does not exist yet counts if it would be unpublished.
        """
        return marks.mark(next(filter(self._public_tree.policy.why_was_withheld, paths), None))

    def _has_been_replaced(self, learning: Learning) -> bool:
        item = Journalled(learning["topic"], REPLACED, one_line(learning["body"]))
        return item in self._journalled

    # The topic's file

    def _owner(self, learning: Learning, owner_type: owners.OwnerType) -> owners.Owner | None:
        return self._owners.get((owner_type.kind, learning.get(owner_type.kind) or ""))

    def _wiki_page(self, topic: str) -> str:
        if self._other_wikis:
            return other_wiki.page_for(self._draft.tree, self._other_wikis, topic)
        return f"{self._journal.root}/wiki/{topic}.md"

    def _route(self, learning: Learning) -> None:
        topic = learning.get("topic")
        owner_types = [
            owner_type for owner_type in owners.OWNER_TYPES if learning.get(owner_type.kind)
        ]
        if not topic:
            if owner_types or learning.get("replaces") or learning.get("proposal"):
                raise UsageError("topic: it is needed to name the file.")
            return
        if topic == "index" or topic.endswith(".local"):
            raise UsageError(f"topic: '{topic}' is reserved.")
        for owner_type in owner_types:
            self._route_to_owner(learning, owner_type)
        if not owner_types and (learning.get("kind") in WIKI_KINDS or learning.get("replaces")):
            self._write(learning, self._wiki_page(topic), _WIKI)

    def _route_to_owner(self, learning: Learning, owner_type: owners.OwnerType) -> None:
        if owner := self._owner(learning, owner_type):
            self._write(learning, owner.member_for(learning["topic"]), owner_type.member_kind)
            return
        name = learning[owner_type.kind]
        if owner_type is owners.SKILL or self._draft.tree.find("", f".claude/agents/{name}.md"):
            reason = f"'{name}' has no {owner_type.container}/ folder to learn in."
            raise UsageError(f"{owner_type.kind}: {reason}")
        if not learning.get("proposal"):
            self._propose(learning, proposing.new_agent(name))

    def _write(self, learning: Learning, wanted_path: str, kind: str) -> None:
        """Add the learning to a topic file, then log a new file and update the wiki's index."""
        path = self._draft.tree.find("", wanted_path) or wanted_path
        before = self._draft.text(path)
        if learning.get("replaces"):
            text = self._with_replacement(learning, path, before)
        else:
            text = self._with_item(learning, path, kind, before)
        self._draft.set(path, text)
        if text != before and path not in self._outcome.created:
            changed = self._outcome.updated if before else self._outcome.created
            changed[path] = kind
        if text and not before and self._journal.has_sections:
            item = f"- `{path}`{self._privacy_mark(learning)}"
            self._journal.add(self._author(learning), journal.CREATED, [item])
        if text and kind == _WIKI and self._other_wikis:
            self._update_other_index(learning, path)
        elif text and kind == _WIKI:
            self._update_index(learning, path)

    def _with_item(self, learning: Learning, path: str, kind: str, text: str) -> str:
        if self._has_been_replaced(learning):
            return text
        if passages.is_stated(text, appending.escape_comments(learning["body"])):
            return text
        text = text or self._new_file(learning, path, kind)
        return topic_files.with_item(text, learning, is_wiki=kind == _WIKI)

    def _new_file(self, learning: Learning, path: str, kind: str) -> str:
        if kind != _WIKI:
            return topic_files.new_member(learning)
        journal_path = self._journal.path(self._agent)
        link = posixpath.relpath(journal_path, folder_of(path))
        is_journalled = bool(self._draft.text(journal_path))
        return topic_files.new_page(learning, self._journal.today, link if is_journalled else None)

    def _with_replacement(self, learning: Learning, path: str, text: str) -> str:
        if self._is_replaced_later_in_batch(learning, text):
            return text
        try:
            return topic_files.with_replacement(text, learning)
        except passages.Ambiguous as error:
            raise passages.Ambiguous(f"replaces: in {path}, {error}") from None
        except passages.Absent:
            if self._has_been_replaced(learning):
                return text  # this learning was applied earlier, and has since been replaced
            raise UsageError(f"replaces: that text is not in the current part of {path}.") from None

    def _is_replaced_later_in_batch(self, learning: Learning, text: str) -> bool:
        """Return whether the text already has a later learning that replaces part of this one.

        That happens when the same batch is captured twice.
        """
        later = self._batch[self._batch.index(learning) + 1 :]
        return any(
            passages.places(text, other["body"])
            for other in later
            if passages.places(learning["body"], other.get("replaces") or "")
        )

    def _update_index(self, learning: Learning, page: str) -> None:
        folder, _, name = page.rpartition("/")
        path = self._draft.tree.find(folder, "index.md") or f"{folder}/index.md"
        index = self._draft.text(path)
        # atl v2's own check fails on an index.md, so create none where the journal is in v2 format.
        if not index and not self._journal.has_sections:
            return
        if listed := other_wiki.Index(path, index).items_for([page]):
            self._draft.set(path, other_wiki.with_replacement(index, listed[0], learning))
        else:
            self._draft.set(path, topic_files.index_with_page(index, name, learning))

    def _update_other_index(self, learning: Learning, page: str) -> None:
        wiki = next(wiki for wiki in self._other_wikis if page.startswith(f"{wiki.folder}/"))
        if wiki.index_file is None or is_local(page):
            return
        index = other_wiki.Index(wiki.index_file, self._draft.text(wiki.index_file))
        mark = self._privacy_mark_for(page)
        text = other_wiki.index_with_page(self._draft.tree, index, page, learning, mark)
        self._draft.set(index.path, text)


def _owners_by_name(tree: Tree) -> proposing.Owners:
    """Return the owners by their folders' names, and by the names in their front matter."""
    found: dict[tuple[str, str], owners.Owner] = {}
    for owner in owners.find(tree):
        fields, _, _ = frontmatter.split(tree.text(owner.file) or "")
        for name in (owner.name, fields.text("name")):
            found.setdefault((owner.owner_type.kind, name.lower()), owner)
    return found
