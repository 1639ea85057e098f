"""A bullet's effective tier: its record in the sidecar, plus the hits that are still buffered."""

from __future__ import annotations

import base64
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from learnsite.cache import cached
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems.rota import contradictions
from learnsite.systems.rota.contradictions import Queue
from learnsite.systems.rota.layout import HIT_BUFFER, SIDECAR, Project, Scope
from learnsite.text import numbers
from learnsite.text.strings import count, shorten

PROVISIONAL = "provisional"
CONFIRMED = "confirmed"
DEPRECATED = "deprecated"
TIERS = (PROVISIONAL, CONFIRMED, DEPRECATED)

VERSIONS = (None, 1, 2)
KEY_SEPARATOR = "::"  # between the topic and the title, before version 2

_BUFFER_BEING_FOLDED = re.compile(rf".*/{re.escape(HIT_BUFFER)}\.\w+\.folding")
_ORPHANS_NAMED = 3
_ORPHAN_TITLE_LENGTH = 60

Record = dict[str, Any]
HitCounts = Mapping[tuple[str, str], int]  # by topic and title


@dataclass
class Sidecar:
    """The whole JSON object of the tier file, so that unknown fields survive a rewrite."""

    data: dict[str, Any]

    @classmethod
    def empty(cls) -> Sidecar:
        return cls({"version": 1, "entries": {}})

    @property
    def has_encoded_keys(self) -> bool:
        """Whether a key is the topic and the title in base64, with a dot between them."""
        return self.data.get("version") == 2

    def key(self, topic: str, title: str) -> str:
        if self.has_encoded_keys:
            return f"{_base64(topic)}.{_base64(title)}"
        return f"{topic}{KEY_SEPARATOR}{title}"

    def title_in(self, key: str) -> str:
        """Return the title part of a key, or the key itself if it cannot be decoded."""
        if not self.has_encoded_keys:
            return key.rpartition(KEY_SEPARATOR)[2]
        try:
            return base64.urlsafe_b64decode(key.rpartition(".")[2] + "==").decode()
        except ValueError:
            return key

    def get(self, key: str) -> Record | None:
        record = self.data["entries"].get(key)
        return record if isinstance(record, dict) else None

    def put(self, key: str, record: Record) -> None:
        self.data["entries"][key] = record

    def add_hits(self, topic: str, title: str, hits: int, threshold: int, queue: Queue) -> Record:
        """Add hits to a bullet's record, and return the record.

        A provisional bullet is confirmed at `threshold` hits, unless it has a queued contradiction.
        """
        key = self.key(topic, title)
        record: Record = dict(self.get(key) or {"tier": PROVISIONAL})
        record["hits"] = hits_of(record) + hits
        is_due = tier_of(record) == PROVISIONAL and record["hits"] >= threshold
        if is_due and contradictions.key(topic, title) not in queue:
            record["tier"] = CONFIRMED
        self.put(key, record)
        return record


def _base64(text: str) -> str:
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def known_tier(typed: str) -> str | None:
    """Return the tier that `typed` names, ignoring case, or None."""
    tier = typed.strip().lower()
    return tier if tier in TIERS else None


def tier_of(record: Record) -> str:
    return known_tier(str(record.get("tier"))) or PROVISIONAL


def hits_of(record: Record) -> int:
    return numbers.whole(record.get("hits"))


def effective(tree: Tree, project: Project, scope: Scope, queue: Queue) -> Sidecar:
    """Return a scope's sidecar as it will be once rota has folded (merged) the hit buffers in."""
    # Read unpublished files too. The buffer is git-ignored by design, counts reveal nothing
    # private, and skipping them would give the wrong tier.
    state = tree.fork(view=View.ALL, shares_problems=True)
    sidecar = _read_sidecar(state, scope)
    threshold = project.threshold
    for counts in _buffered_hits(state, scope, sidecar.data.get("foldedBuffer")):
        for (topic, title), hits in counts.items():
            with suppress(UnicodeError):  # a lone surrogate in a title cannot be encoded
                sidecar.add_hits(topic, title, hits, threshold, queue)
    return sidecar


def report_orphans(tree: Tree, scope: Scope, sidecar: Sidecar, used: AbstractSet[str]) -> None:
    """Report the records that match no bullet, as one problem, since there may be hundreds."""
    orphans = [key for key in sidecar.data["entries"] if key not in used]
    if not orphans:
        return
    path = tree.find(scope.folder, SIDECAR)
    text = tree.text(path)
    if not path or not text:
        return
    position = max(0, text.find(json.dumps(orphans[0])))
    line = text.count("\n", 0, position) + 1
    titles = map(sidecar.title_in, orphans[:_ORPHANS_NAMED])
    named = [f"'{shorten(title, _ORPHAN_TITLE_LENGTH)}'" for title in titles]
    if len(orphans) > _ORPHANS_NAMED:
        named.append("…")
    message = f"No bullet matches {count(len(orphans), 'tier record')}: {', '.join(named)}."
    remedy = "Re-key those whose bullet moved, and delete the rest."
    tree.report("info", "orphan-tier", path, line, message, remedy)


def _read_sidecar(tree: Tree, scope: Scope) -> Sidecar:
    path = tree.find(scope.folder, SIDECAR)
    data = tree.json(path)
    if not path or not data:
        return Sidecar.empty()
    records = data.get("entries", {})
    if data.get("version") not in VERSIONS or not isinstance(records, dict):
        message = "This is not a tier file of version 1 or 2, so its bullets read as provisional."
        remedy = contradictions.UNKNOWN_VERSION_REMEDY
        tree.report("error", "unknown-version", path, 1, message, remedy)
        return Sidecar.empty()
    return Sidecar({**data, "entries": dict(records)})


def _buffered_hits(tree: Tree, scope: Scope, folded: object) -> Iterator[HitCounts]:
    """Yield the hits that are not yet in the sidecar's records, one buffer at a time.

    `folded` is the sidecar's `foldedBuffer` value: the name of the buffer that is already counted.
    It may also be an object with that `name` and a `pending` list of hits that rota has deferred.
    """
    folded_name = folded
    if isinstance(folded, dict):
        folded_name = folded.get("name")
        if isinstance(folded.get("pending"), list):
            yield _count_hits(folded["pending"])
    for path in _buffers(tree, scope):
        if path.rpartition("/")[2] != folded_name:
            yield _hits_in_buffer(tree.text(path) or "")


def _buffers(tree: Tree, scope: Scope) -> list[str]:
    """Return the paths of the buffers that rota is folding in, and then of the live buffer."""
    paths = [path for path in tree.files(scope.folder) if _BUFFER_BEING_FOLDED.fullmatch(path)]
    if live := tree.find(scope.folder, HIT_BUFFER):
        paths.append(live)
    return paths


@cached
def _hits_in_buffer(text: str) -> HitCounts:
    hits = []
    for line in text.split("\n"):
        with suppress(ValueError, RecursionError):  # rota also skips a partly written line
            hits.append(json.loads(line))
    return _count_hits(hits)


def _count_hits(hits: Iterable[object]) -> HitCounts:
    counts: Counter[tuple[str, str]] = Counter()
    for hit in hits:
        if not isinstance(hit, dict):
            continue
        topic = hit.get("topic")
        title = hit.get("title")
        if isinstance(topic, str) and isinstance(title, str) and topic and title:
            counts[topic, title] += 1
    return counts
