"""Amounts and keys for the payment provider. Money is whole pence."""

CHANGE_OF_MIND_FEE = 300


def refund_key(booking_id: str, sailing_id: str) -> str:
    """Return a key that is the same for every attempt at one refund."""
    return f"refund:{booking_id}:{sailing_id}"


def refund_amount(paid: int, *, cancelled_by_us: bool) -> int:
    """Return what the passenger gets back for one sailing."""
    return paid if cancelled_by_us else max(paid - CHANGE_OF_MIND_FEE, 0)
