"""What agents hand to the commands: checked against the published schemas, and without its credentials."""

from __future__ import annotations

import json
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from learnsite.cache import cached
from learnsite.errors import UsageError
from learnsite.schemas import FOLDER as SCHEMAS
from learnsite.source.options import Options
from learnsite.text import secrets


@cached
def _validator(name: str) -> Draft202012Validator:
    return Draft202012Validator(json.loads((SCHEMAS / f"{name}.schema.json").read_bytes()))


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is no JSON value")


def parse(data: bytes, where: str) -> Any:
    try:
        return json.loads(data, parse_constant=_no_constant)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{where} is not JSON: {error}") from None


def redacted(value: Any, options: Options) -> Any:
    if isinstance(value, str):
        clean = (
            value.encode(errors="replace")
            .decode()
            .replace("\r\n", "\n")
            .replace("\r", "\n")
            .replace("\0", "")
        )
        return secrets.redact(clean, options.allow_secrets)
    if isinstance(value, dict):
        return {key: redacted(item, options) for key, item in value.items()}
    return (
        type(value)(redacted(item, options) for item in value)
        if isinstance(value, list | tuple)
        else value
    )


def checked(value: Any, schema: str, where: str, options: Options) -> Any:
    """Redacted first, so that not even the error repeats a credential."""
    value = redacted(value, options)
    if error := best_match(_validator(schema).iter_errors(value)):
        field = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}" for part in error.absolute_path
        )
        raise UsageError(
            f"{where}{', field ' if field else ''}{field.lstrip('.')}: {error.message[:300]}"
        )
    return value
