"""Turn printed departure times into instants."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

PORT_ZONE = ZoneInfo("Europe/London")


def departure(day: date, printed: time) -> datetime:
    """Return the UTC instant at which the port clock shows the printed time."""
    return datetime.combine(day, printed, PORT_ZONE).astimezone(UTC)
