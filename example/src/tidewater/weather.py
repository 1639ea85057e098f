"""Advice for the harbour office, which alone can cancel a sailing."""

GUST_LIMIT_KNOTS = {"inner-sound": 45, "north-isle": 38, "outer-skerry": 32}
WATCH_MARGIN_KNOTS = 5


def advice(route: str, gust_knots: float) -> str:
    """Return "sail", "watch" or "cancel" for the strongest forecast gust."""
    limit = GUST_LIMIT_KNOTS[route]
    if gust_knots >= limit:
        return "cancel"
    return "watch" if gust_knots >= limit - WATCH_MARGIN_KNOTS else "sail"
