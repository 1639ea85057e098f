"""Which file defines each distinctive name, such as `compute_fee` or `RefundQueue`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from operator import itemgetter

from learnsite.cache import cached, in_batches, stored_each
from learnsite.catalog.claims.code import definitions
from learnsite.catalog.claims.code.paths import is_data, is_own
from learnsite.catalog.claims.code.words import is_code
from learnsite.source.code_files import CodeFiles
from learnsite.source.git.objects import Objects
from learnsite.source.old_content import Blob, data_of_each

_BATCH_SIZE = 128  # files
_NAME = rb"([A-Za-z_]\w{5,})"
# Each form starts a line, which keeps the search fast and leaves out comments and local variables.
_DEFINITION = re.compile(
    rb"\n(?:"
    rb"[ \t]*+(?:[a-z]++(?:\(\w+\))? )*?"
    rb"(?:defp?|fn|func?|function\*?|class|struct|enum|interface|type|trait|protocol|record|object)"
    rb" (?:\([^()\n]*\) |self\.)?%b"
    rb"|(?:export |pub )?(?:const|let|var|val|static) %b"
    rb"|[ \t]*+(?:public|private|protected|internal) [\w<>\[\],.? ]*?%b\("  # a method of Java or C#
    rb"|([A-Z][A-Z0-9_]{5,}) ?[:=]"
    rb"|\t([A-Z]\w{5,}) +(?:[\w.]+ +)?= "  # one of a group of Go's constants
    rb")" % (_NAME, _NAME, _NAME)
)
_HAS_PARTS = re.compile(rb"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z]")


def find(files: CodeFiles, objects: Objects) -> Mapping[str, str]:
    """Return each name that has several parts and that only one file defines, with that file."""
    written, removed = files.uncommitted
    committed = tuple(
        (path, Blob(blob, objects))
        for path, blob in files.committed.items()
        if blob and path not in written and path not in removed and _may_define(path)
    )
    edited = sorted(filter(_may_define, written))
    names = tuple(tuple(_names_in(files.read_uncommitted(path))) for path in edited)
    return _sole_definers(committed, tuple(zip(edited, names, strict=True)))


@cached
def _may_define(path: str) -> bool:
    return is_code(path) and is_own(path) and not (is_data(path) or definitions.is_test(path))


@cached
def _sole_definers(
    committed: tuple[tuple[str, Blob], ...], edited: tuple[tuple[str, Sequence[str]], ...]
) -> dict[str, str]:
    found: dict[str, str] = {}
    for path, names in (*_committed_names(committed), *edited):
        for name in names:
            found[name] = "" if name in found else path
    return {name: path for name, path in found.items() if path}


def _committed_names(files: Sequence[tuple[str, Blob]]) -> Iterator[tuple[str, Sequence[str]]]:
    batches = in_batches(files, itemgetter(0), _BATCH_SIZE)
    blobs = [[blob.id for _, blob in batch] for batch in batches]
    found = _of_batches(blobs, files[0][1].objects) if files else ()
    for batch, names in zip(batches, found, strict=True):
        yield from zip((path for path, _ in batch), names, strict=True)


@stored_each
def _of_batches(batches: Sequence[list[str]], objects: Objects) -> Iterator[list[list[str]]]:
    contents = data_of_each([blob for batch in batches for blob in batch], objects)
    return (list(map(_names_in, islice(contents, len(batch)))) for batch in batches)


def _names_in(data: bytes) -> list[str]:
    found: Iterable[tuple[bytes, ...]] = () if b"\0" in data else _DEFINITION.findall(b"\n" + data)
    names = {b"".join(groups) for groups in found}
    return sorted(name.decode() for name in names if _HAS_PARTS.search(name))
