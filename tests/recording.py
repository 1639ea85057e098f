"""Inputs for the commands that record, and short ways to hand them in."""

import json
from datetime import date, timedelta

STATE = ("--state", "state.json")
START = date(2026, 1, 5)  # a Monday


def said(text, role="assistant", part="text"):
    return json.dumps({"message": {"role": role, "content": [{"type": part, "text": text}]}}) + "\n"


def marker(topic, kind, body, extra=""):
    return f"<!-- learning\ntopic: {topic}\nkind: {kind}\n{extra}body: {body}\n-->"


def give(repo, *learnings, flags=(), status=0):
    return repo.run(
        "capture", "--from", "-", *STATE, *flags, input=json.dumps(learnings), status=status
    )


def signal(kind, title, **fields):
    return {
        "type": kind,
        "title": title,
        "body": f"About {title}.",
        "evidence": ["[[outage#^ki-a]]"],
    } | fields


def close(repo, *signals, status=0, **fields):
    session = {"session_id": "s1", "signals": signals} | fields
    return repo.run("session", "close", "--from", "-", input=json.dumps(session), status=status)


def event(day=0, kind="test", **fields):
    base = {
        "session_id": "s",
        "role": "assistant",
        "text": "Raw.",
        "reason_summary": "Why.",
        "context_track": "execution",
    }
    return base | {"ts_utc": f"{START + timedelta(day)}T10:00:00Z", "event_type": kind} | fields
