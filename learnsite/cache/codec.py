"""Turning a function's arguments into a key, and its result into MessagePack and back.

A result is decoded as the type that the function declares. The stored bytes cannot bring in
any other class or function, so they cannot run code.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

from msgspec import Struct, msgpack, to_builtins

from learnsite.cache import program

_DIGEST_BYTES = 16


class Tagged(Struct, frozen=True, tag=True, array_like=True, gc=False):
    """A member of a union in a stored result. Its name is stored, to tell it from the others."""


class Codec:
    """The keys and the encoded results of one function."""

    def __init__(self, function: Callable[..., Any], result_type: Any) -> None:
        self._salt = program.digest() + _name_of(function).encode()
        self.decode: Callable[[bytes], Any] = msgpack.Decoder(result_type).decode

    def key(self, arguments: tuple[object, ...]) -> bytes:
        return digest((self._salt, *map(_as_bytes, arguments)))


def digest(value: object) -> bytes:
    """Return a short digest of some plain data, which is the same in every process."""
    try:
        data = _ARGUMENTS.encode(value)
    except UnicodeEncodeError:  # a file's name need not be UTF-8
        data = ascii(to_builtins(value, enc_hook=_as_data, order="deterministic")).encode()
    return hashlib.sha256(data).digest()[:_DIGEST_BYTES]


def encode(result: object) -> bytes | None:
    """Return a result's bytes, or None if it has text that is not Unicode."""
    try:
        return _RESULTS.encode(result)
    except UnicodeEncodeError:
        return None


def _name_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def _as_bytes(argument: object) -> object:
    """Encode a plain string. If msgspec did, Python would keep the bytes as long as the string."""
    return argument.encode(errors="surrogatepass") if type(argument) is str else argument


def _as_data(argument: Any) -> object:
    """Return what stands for an argument in a key, where MessagePack has no form for it."""
    if isinstance(argument, str):  # a subclass, such as text in one dialect
        return type(argument).__name__, str(argument)
    if isinstance(argument, re.Pattern):
        return argument.pattern, argument.flags
    if isinstance(argument, partial):
        return argument.func, argument.args, argument.keywords
    if isinstance(argument, FunctionType) and not argument.__closure__:
        return _name_of(argument)
    return argument.cache_key


_ARGUMENTS = msgpack.Encoder(enc_hook=_as_data, order="deterministic")
_RESULTS = msgpack.Encoder()
