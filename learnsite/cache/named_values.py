"""Values of which the store keeps only the last, such as a search index, which is large."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from contextlib import closing
from typing import Any, NamedTuple

from learnsite.cache import program
from learnsite.cache.store import Store


class Content(NamedTuple):
    facts: dict[str, Any]  # plain JSON
    data: memoryview


class NamedValue:
    """A value in the store that is found by a name. A new one replaces the last."""

    def __init__(self, *name: object, across_versions: bool = False) -> None:
        """With `across_versions`, other versions of learnsite may read the value too."""
        self._key = hashlib.sha256(ascii(name).encode()).digest()
        self._program = b"" if across_versions else program.digest()

    def fetch(self, inputs: object = None) -> Content | None:
        """Return the value, if it was made from these inputs."""
        with closing(Store()) as store:
            value = store.get(self._key)
        label = self._label(inputs)
        if value is None or not value.startswith(label):
            return None
        facts_end = value.index(b"\n", len(label))
        facts = json.loads(value[len(label) : facts_end])
        return Content(facts, memoryview(value)[facts_end + 1 :])

    def exists(self) -> bool:
        """Return whether there is a value, whatever it was made from."""
        with closing(Store()) as store:
            return store.has(self._key)

    def put(
        self, facts: dict[str, Any], data: Iterable[bytes | memoryview] = (), inputs: object = None
    ) -> None:
        with closing(Store()) as store:
            store.put(self._key, self._label(inputs), json.dumps(facts).encode(), b"\n", *data)

    def _label(self, inputs: object) -> bytes:
        return hashlib.sha256(self._program + ascii(inputs).encode()).digest()
