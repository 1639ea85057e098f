"""Seats kept aside while a passenger pays."""

from dataclasses import dataclass
from datetime import datetime, timedelta

HOLD_TIME = timedelta(minutes=10)
PAYMENT_GRACE = timedelta(minutes=15)


@dataclass(frozen=True)
class Hold:
    """A claim on some seats of one sailing."""

    seats: int
    created_at: datetime
    payment_started_at: datetime | None = None

    def is_live(self, now: datetime) -> bool:
        """Say whether these seats still count as taken."""
        if self.payment_started_at is not None:
            return now < self.payment_started_at + PAYMENT_GRACE
        return now < self.created_at + HOLD_TIME
