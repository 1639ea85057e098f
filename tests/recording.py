"""Inputs for the commands that record, and short ways to hand them in."""

import json
from datetime import date, timedelta

STATE = ("--state", "state.json")
START = date(2026, 1, 5)  # a Monday


def said(text, role="assistant", part="text"):
    """Return one line of a transcript."""
    message = {"role": role, "content": [{"type": part, "text": text}]}
    return json.dumps({"message": message}) + "\n"


def marker(topic, kind, body, extra=""):
    return f"<!-- learning\ntopic: {topic}\nkind: {kind}\n{extra}body: {body}\n-->"


def give(repo, *learnings, flags=(), status=0):
    """Hand these learnings to `capture`."""
    given = json.dumps(learnings)
    return repo.run("capture", "--from", "-", *STATE, *flags, input=given, status=status)


def signal(kind, title, **fields):
    """Return a signal for `session close` that has evidence."""
    defaults = {
        "type": kind,
        "title": title,
        "body": f"About {title}.",
        "evidence": ["[[outage#^ki-a]]"],
    }
    return defaults | fields


def close(repo, *signals, status=0, **fields):
    """Close a session with these signals."""
    session = {"session_id": "s1", "signals": signals} | fields
    return repo.run("session", "close", "--from", "-", input=json.dumps(session), status=status)


def event(day=0, kind="test", **fields):
    """Return a ledger event, this many days after START."""
    defaults = {
        "session_id": "s",
        "role": "assistant",
        "text": "Raw.",
        "reason_summary": "Why.",
        "context_track": "execution",
        "ts_utc": f"{START + timedelta(days=day)}T10:00:00Z",
        "event_type": kind,
    }
    return defaults | fields
