"""The vectors of a repository's entries, and how near each entry is to a text."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from learnsite.cache import Content
from learnsite.recall.meaning import model
from learnsite.recall.meaning.model_files import ModelFiles

# A row for each piece: its `start` and `end` as in `Piece`, and its `vector`.
Rows = NDArray[np.void]

# What these resemble, they resemble by chance. So they show the scale of any model's similarities.
PROBES = (
    "how long do lentils need to simmer",
    "when do swallows return from the south",
    "which glue holds on wet leather",
    "who painted the ceiling of the chapel",
    "my tomato plants have yellow leaves",
    "is the ferry to the island running in winter",
    "how do I tune a cello",
    "what did the dentist say about the crown",
    "where can I rent skis for the weekend",
)
_DIGESTS = """
    SELECT entry, text_digest FROM ranks JOIN places USING (entry)
    WHERE ? OR kind IN (SELECT value FROM json_each(?)) ORDER BY place
"""
_SUMMARY_WEIGHT = 0.5  # beside 1 for each of the two nearest pieces
_COMPARED = 300  # for speed, only so many entries are looked at piece by piece


class Near(NamedTuple):
    """How near an entry is to a text: 0 for an unrelated one, and 1 for the same."""

    score: float  # of the entry as a whole
    best: float  # of its nearest piece
    start: int  # that piece's offsets in the body
    end: int


def row_type(dimensions: int) -> np.dtype[np.void]:
    return np.dtype([("start", "<i4"), ("end", "<i4"), ("vector", "i1", dimensions)])


def digests(database: sqlite3.Connection, kinds: tuple[str, ...] = ()) -> dict[int, str]:
    """Return the digest of each entry's text, by which its vectors are found."""
    return dict(database.execute(_DIGESTS, (not kinds, json.dumps(kinds))).fetchall())


def similarities(rows: Rows, vector: bytes) -> NDArray[np.float32]:
    """Return the cosine of each row with a vector."""
    scaled = np.frombuffer(vector, np.int8).astype(np.float32) / model.LENGTH**2
    found: NDArray[np.float32] = np.einsum("ij,j->i", rows["vector"], scaled)
    return found


class Vectors:
    """The vectors of some texts, as the store holds them."""

    def __init__(self, kept: Content) -> None:
        self.files = ModelFiles(*kept.facts["model"])
        self.chance: float = kept.facts["chance"]  # how near the nearest piece is to a probe
        self._floor: float = kept.facts["floor"]  # the cosine of unrelated texts
        self._rows: Rows = np.frombuffer(kept.data, row_type(kept.facts["dimensions"]))
        counts = kept.facts["pieces"]
        bounds = pairwise([0, *accumulate(counts.values())])
        self._spans = dict(zip(counts, bounds, strict=True))

    @staticmethod
    def pack(files: ModelFiles, rows: Mapping[str, Rows], probes: list[bytes]) -> Content:
        """Return what the store is to hold for some rows, given by the digest of their entry."""
        dimensions = len(probes[0])
        joined = np.concatenate([np.empty(0, row_type(dimensions)), *rows.values()])
        cosines = np.array([similarities(joined, probe) for probe in probes])
        floor = float(cosines.mean()) if rows else 0
        nearest = float(np.median(cosines.max(axis=1, initial=0)))
        facts: dict[str, Any] = {
            "model": files,
            "dimensions": dimensions,
            "pieces": {digest: len(some) for digest, some in rows.items()},
            "floor": floor,
            "chance": (nearest - floor) / (1 - floor),
        }
        return Content(facts, joined.view(np.uint8).data)

    def __contains__(self, digest: str) -> bool:
        return digest in self._spans

    def rows_of(self, digest: str) -> Rows:
        return self._rows[slice(*self._spans[digest])]

    def near(
        self, text: str, database: sqlite3.Connection, kinds: tuple[str, ...] = ()
    ) -> dict[int, Near]:
        """Return the entries that are nearest to a text. Empty `kinds` means every kind."""
        entries = digests(database, kinds)
        if not entries:
            return {}
        cosines = similarities(self._rows, model.load(self.files).embed(text))
        nearness = (cosines - self._floor) / (1 - self._floor)
        starts = [start for start, _ in self._spans.values()]
        best = dict(zip(self._spans, np.maximum.reduceat(nearness, starts).tolist(), strict=True))
        nearest = sorted(entries, key=lambda entry: best[entries[entry]], reverse=True)
        return {entry: self._near(entries[entry], nearness) for entry in nearest[:_COMPARED]}

    def _near(self, digest: str, nearness: NDArray[np.float32]) -> Near:
        of_pieces = nearness[slice(*self._spans[digest])].tolist()
        first, second, *_ = sorted([*of_pieces, of_pieces[0]], reverse=True)
        score = (first + second + _SUMMARY_WEIGHT * of_pieces[0]) / (2 + _SUMMARY_WEIGHT)
        piece = self.rows_of(digest)[of_pieces.index(first)]
        return Near(score, first, int(piece["start"]), int(piece["end"]))
