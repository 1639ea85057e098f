"""Which words today's code has, and in which file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from learnsite.cache import cached
from learnsite.source.code_files import CodeFiles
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


def is_code(path: str) -> bool:
    return not (is_note(path) or path.lower().endswith(_BINARY) or _NOT_CODE.search(path))


class WordIndex:
    """The words of some files, each with the first file that has it."""

    def __init__(self, files: Iterable[tuple[str, bytes]]) -> None:
        self.files: dict[bytes, str] = {}
        for path, data in files:
            if b"\0" not in data:
                new = code_words.compounds(data).difference(self.files)
                self.files.update(
                    dict.fromkeys(code_words.with_parts(new).difference(self.files), path)
                )


@cached
def _index_of(files: tuple[tuple[str, Blob], ...]) -> WordIndex:
    contents = data_of_each([blob for _, blob in files])
    return WordIndex(zip((path for path, _ in files), contents, strict=True))


class CodeWords:
    """The words of a source's code. Each answer is recorded, so that `serve` notices a change."""

    def __init__(self, files: CodeFiles, source: Source) -> None:
        self._files = files
        self._objects = source.objects
        self._answers: dict[str, bool] = {}

    def has(self, word: str) -> bool:
        if word not in self._answers:
            key = word.encode(errors="replace")
            path = self.committed.files.get(key) or self._uncommitted.files.get(key)
            self._answers[word] = path is not None
            if path:
                self._files.rely_on(path, [word])
            else:
                self._files.rely_on_missing([word])
        return self._answers[word]

    @property
    def is_complete(self) -> bool:
        """Whether git could give the files. A partial clone may lack them."""
        return (
            bool(self.committed.files or self._uncommitted.files) and not self._objects.has_given_up
        )

    @cached_property
    def committed(self) -> WordIndex:
        """The words of the files that are as they were committed."""
        written, removed = self._files.uncommitted
        files = (
            (path, Blob(blob, self._objects))
            for path, blob in _code_among(self._files.committed)
            if path not in written and path not in removed
        )
        return _index_of(tuple(files))

    @cached_property
    def _uncommitted(self) -> WordIndex:
        paths = sorted(filter(is_code, self._files.uncommitted.written))
        return WordIndex((path, self._files.read_uncommitted(path)) for path in paths)


def _code_among(files: Mapping[str, str | None]) -> list[tuple[str, str]]:
    return [(path, blob) for path, blob in files.items() if blob and is_code(path)]
