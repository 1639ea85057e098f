"""Boarding passes that a gate can check without a network."""

from collections.abc import Callable

MAX_QR_BYTES = 120


def encode(booking_id: str, sailing_id: str, sign: Callable[[bytes], bytes]) -> bytes:
    """Return the signed contents of the QR code."""
    body = f"{booking_id}:{sailing_id}:".encode()
    code = body + sign(body)
    if len(code) > MAX_QR_BYTES:
        message = f"a pass of {len(code)} bytes is too dense for the gate scanners"
        raise ValueError(message)
    return code
