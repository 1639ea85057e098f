"""Parsing, validating and redacting the JSON that agents pass to commands."""

from __future__ import annotations

import json
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from learnsite.cache import cached
from learnsite.errors import UsageError
from learnsite.schemas import FOLDER as SCHEMAS
from learnsite.source.config.options import Options
from learnsite.text import secrets
from learnsite.text.privacy import marks

_MAX_MESSAGE_LENGTH = 300  # a validator's message quotes the value, which may be long


@cached
def _validator(name: str) -> Draft202012Validator:
    return Draft202012Validator(json.loads((SCHEMAS / f"{name}.schema.json").read_bytes()))


def _refuse_constant(name: str) -> None:
    """Refuse NaN and Infinity, which Python's parser would accept."""
    raise ValueError(f"{name} is no JSON value")


def parse(data: bytes, where: str) -> Any:
    """Parse JSON, or raise UsageError. `where` names the input in the error message."""
    try:
        return json.loads(data, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{where} is not JSON: {error}") from None


def redacted(value: Any, options: Options) -> Any:
    """Return a copy of a value with every string in it, at any depth, cleaned and redacted."""
    if isinstance(value, str):
        return secrets.redact(_clean(value), options.allow_secrets)
    if isinstance(value, dict):
        return {key: redacted(item, options) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(redacted(item, options) for item in value)
    return value


def _clean(text: str) -> str:
    """Return a text that can be written as UTF-8, with LF line ends and no NUL."""
    encodable = text.encode(errors="replace").decode()
    return encodable.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def validate(value: Any, schema: str, where: str, options: Options) -> Any:
    """Return the redacted value, or raise UsageError if it does not match the named schema."""
    value = redacted(value, options)  # first, so that not even the error repeats a credential
    if schema != "ledger-event":  # an event's `text` is verbatim, and is never published
        marks.refuse(json.dumps(value, ensure_ascii=False).replace("\\n", "\n"), where)
    error = best_match(_validator(schema).iter_errors(value))
    if error is None:
        return value
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
    if field := "".join(steps):
        where = f"{where}, field {field.lstrip('.')}"
    raise UsageError(f"{where}: {error.message[:_MAX_MESSAGE_LENGTH]}")
