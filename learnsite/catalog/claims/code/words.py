"""Which words today's code has, and in which file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from operator import itemgetter

from learnsite.cache import cached, in_batches, stored_each
from learnsite.source.code_files import CodeFiles
from learnsite.source.git.objects import Objects
from learnsite.source.old_content import Blob, data_of_each
from learnsite.source.protocol import Source
from learnsite.text import code_words
from learnsite.text.paths import IMAGES, is_note

# Prose, records and lock files go on naming what the code has dropped.
_NOT_CODE = re.compile(
    r"\.(rst|adoc|jsonl|ndjson|log|lock|lockb|sum|patch|diff|map|min\.js|csv|tsv|cast|golden)$"
    r"|[-.]lock\.(json|ya?ml)$|(?<!requirements)(?<!cmakelists)\.txt$"
    r"|(^|/)(change(log|s)|history|news)(\.json|\.ya?ml)?$"
    r"|(^|/)(node_modules|\.beads|\.taskmaster|\.tickets|\.rota|\.atl|\.learning-ledger)/",
    re.IGNORECASE,
)
_BINARY = (
    *IMAGES,
    *(".pdf", ".zip", ".gz", ".tgz", ".jar", ".exe", ".dll", ".so", ".dylib", ".wasm", ".bin"),
    *(".woff", ".woff2", ".ttf", ".otf", ".mp3", ".mp4", ".mov", ".wav", ".webm", ".icns", ".db"),
)
_BATCH_SIZE = 128  # files


def is_code(path: str) -> bool:
    return not (is_note(path) or path.lower().endswith(_BINARY) or _NOT_CODE.search(path))


def _first_holders(contents: Iterable[bytes]) -> dict[bytes, int]:
    """Return the words of some files, each with the number of the first file that has it."""
    found: dict[bytes, int] = {}
    for number, data in enumerate(contents):
        if b"\0" not in data:
            new = code_words.compounds(data).difference(found)
            found.update(dict.fromkeys(code_words.with_parts(new).difference(found), number))
    return found


@stored_each
def _of_batches(batches: Sequence[list[str]], objects: Objects) -> Iterator[dict[bytes, int]]:
    contents = data_of_each([blob for batch in batches for blob in batch], objects)
    return (_first_holders(islice(contents, len(batch))) for batch in batches)


@cached
def _committed_words(files: tuple[tuple[str, Blob], ...]) -> dict[bytes, str]:
    batches = in_batches(files, itemgetter(0), _BATCH_SIZE)
    blobs = [[blob.id for _, blob in batch] for batch in batches]
    words: dict[bytes, str] = {}
    for batch, holders in zip(batches, _of_batches(blobs, files[0][1].objects), strict=True):
        paths = [path for path, _ in batch]
        words.update(zip(holders, map(paths.__getitem__, holders.values()), strict=True))
    return words


class CodeWords:
    """The words of a source's code. Each answer is recorded, so that `serve` notices a change."""

    def __init__(self, files: CodeFiles, source: Source) -> None:
        self._files = files
        self._objects = source.objects
        self._answers: dict[str, bool] = {}

    def has(self, word: str) -> bool:
        if word not in self._answers:
            key = word.encode(errors="replace")
            path = self._committed.get(key) or self._uncommitted.get(key)
            self._answers[word] = path is not None
            if path:
                self._files.rely_on(path, [word])
            else:
                self._files.rely_on_missing([word])
        return self._answers[word]

    @property
    def is_complete(self) -> bool:
        """Whether git could give the files. A partial clone may lack them."""
        return bool(self._committed or self._uncommitted) and not self._objects.has_given_up

    @cached_property
    def _committed(self) -> dict[bytes, str]:
        """The words of the files that are as they were committed, each with a file that has it."""
        written, removed = self._files.uncommitted
        files = tuple(
            (path, Blob(blob, self._objects))
            for path, blob in _code_among(self._files.committed)
            if path not in written and path not in removed
        )
        return _committed_words(files) if files else {}

    @cached_property
    def _uncommitted(self) -> dict[bytes, str]:
        paths = sorted(filter(is_code, self._files.uncommitted.written))
        holders = _first_holders(map(self._files.read_uncommitted, paths))
        return {word: paths[number] for word, number in holders.items()}


def _code_among(files: Mapping[str, str | None]) -> list[tuple[str, str]]:
    return [(path, blob) for path, blob in files.items() if blob and is_code(path)]
