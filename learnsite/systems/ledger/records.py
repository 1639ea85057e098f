"""The ledger's JSON objects: reading their fields, which may be of any type, and encoding them."""

from __future__ import annotations

import gzip
import hashlib
import io
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from learnsite.source.protocol import MEGABYTE

MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_PACKED_BYTES = MEGABYTE

Record = dict[str, Any]  # an event, or a summary of events


class Located(NamedTuple):
    """An event, with the path and line that it was read from."""

    event: Record
    path: str
    line: int


def text_at(record: Record, key: str) -> str:
    """Return a string or number field as one line of text, or "" for any other type."""
    value = record.get(key)
    return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""


def object_at(record: Record, key: str) -> Record:
    """Return a field if it is a JSON object, or else {}."""
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def objects_at(record: Record, key: str) -> list[Record]:
    """Return the JSON objects in a list field, or [] if the field is not a list."""
    value = record.get(key)
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def with_storage(record: Record, path: str) -> Record:
    """Return a record with the fields that say where it is stored."""
    return record | {
        "storage_scope": "project-local",
        "storage_location": path,
        "storage_compliance_result": "pass",
    }


def without_storage(record: Record) -> Record:
    return {key: value for key, value in record.items() if not key.startswith("storage_")}


def identity(event: Record) -> bytes:
    """Return a hash of an event. It leaves out the storage fields, which rotation rewrites."""
    return hashlib.blake2b(encoded(without_storage(event)), digest_size=12).digest()


def encoded(record: Record) -> bytes:
    """Return a record as one line of JSON, as the original script writes it."""
    text = json.dumps(record, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def packed(lines: Iterable[bytes]) -> bytes | None:
    """Gzip the lines with no file name or timestamp. Return None once a size limit is passed."""
    buffer = io.BytesIO()
    with gzip.GzipFile("", "wb", fileobj=buffer, mtime=0) as stream:
        for line in lines:
            stream.write(line)
            if buffer.tell() > MAX_PACKED_BYTES or stream.tell() > MAX_UNPACKED_BYTES:
                return None
    return buffer.getvalue() if buffer.tell() <= MAX_PACKED_BYTES else None
