"""Grouping problems into findings: one for each thing to fix, the worst first."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from learnsite.catalog.claims import drift
from learnsite.model.catalog import Catalog, Drift
from learnsite.model.entry import Entry
from learnsite.model.problem import SEVERITIES, Finding, Place, Problem
from learnsite.model.problem_codes import CODES, RANKS
from learnsite.text.strings import count

_MAX_LISTED = 3  # further places, in a message
_PLAIN_YAML = re.compile(r"[/A-Za-z][\w./-]*[./-][\w./-]*")  # needs no quotes in YAML


class _Ranked(NamedTuple):
    finding: Finding
    weight: tuple[int, ...]  # among findings with the same code, a higher weight comes first


def gather(problems: Iterable[Problem], catalog: Catalog) -> list[Finding]:
    """Group the problems into findings, the worst first. Pass the problems in file order."""
    drifts = {
        drift.problem(entry, one, entry in catalog.low_priority): (entry, one)
        for entry, some in catalog.drift.items()
        for one in some
    }
    groups: dict[Hashable, list[Problem]] = defaultdict(list)
    for problem in problems:
        groups[drifts[problem][0] if problem in drifts else _group_key(problem)].append(problem)
    ranked = [
        _of_drift(key, some, [drifts[problem][1] for problem in some])
        if isinstance(key, Entry)
        else _of_group(some)
        for key, some in groups.items()
    ]
    return [one.finding for one in sorted(ranked, key=_importance)]


def _importance(ranked: _Ranked) -> tuple[object, ...]:
    finding = ranked.finding
    heaviest_first = [-number for number in ranked.weight]
    return SEVERITIES.index(finding.severity), RANKS[finding.code], heaviest_first


def _group_key(problem: Problem) -> Hashable:
    """Return a key that is the same for all the problems of one finding."""
    grouped_by = CODES[problem.code].grouped_by
    if grouped_by == "code" and problem.severity == "info":
        return problem.code
    if grouped_by == "target" and problem.target:
        return problem.code, problem.target
    return problem


def _worst(problems: Sequence[Problem]) -> Problem:
    return min(problems, key=lambda problem: SEVERITIES.index(problem.severity))


def _of_drift(entry: Entry, problems: list[Problem], drifts: list[Drift]) -> _Ranked:
    """Return one finding for all of an entry's drift, weighted by removed paths, then commits."""
    gone = [problem for problem, one in zip(problems, drifts, strict=True) if one.gone]
    lead = _worst(gone or problems)
    rules = {problem.code: _ignore_rule(problem) for problem in (lead, *problems)}
    finding = _finding(lead, problems, drift.summary(entry, drifts), *rules.values())
    return _Ranked(finding, (len(gone), sum(one.total for one in drifts)))


def _of_group(problems: list[Problem]) -> _Ranked:
    lead = _worst(problems)
    others = [problem for problem in problems if problem is not lead]
    message = lead.message
    rule = {"code": lead.code, "target": lead.target} if lead.target else _ignore_rule(lead)
    if others and lead.code == "invalid-yaml":
        notes = count(len(problems), "note")
        message = f"{notes} have front matter that is not valid YAML. All of it was read."
        rule = {"code": lead.code}
    elif others:
        places = [f"{problem.path}:{problem.line}" for problem in others[:_MAX_LISTED]]
        more = f" and {len(others) - _MAX_LISTED:,} more" if others[_MAX_LISTED:] else ""
        message += f" Also at {', '.join(places)}{more}."
    return _Ranked(_finding(lead, problems, message, rule), (len(problems),))


def _finding(
    lead: Problem, problems: list[Problem], message: str, *rules: dict[str, str]
) -> Finding:
    places = dict.fromkeys(Place(problem.path, problem.line) for problem in (lead, *problems))
    where = (lead.severity, lead.code, lead.path, lead.line)
    line = f"ignore: [{', '.join(map(_as_yaml, rules))}]"
    return Finding(*where, message, lead.remedy, lead.target, tuple(places), line)


def _ignore_rule(problem: Problem) -> dict[str, str]:
    """Return the `ignore` rule that silences a problem's code in its file only."""
    if problem.path == ".":
        return {"code": problem.code}
    pattern = re.sub(r"[\\*?\[\]]| $", r"\\\g<0>", problem.path)
    return {"code": problem.code, "path": f"/{pattern}"}


def _as_yaml(rule: dict[str, str]) -> str:
    pairs = (
        f"{key}: {value if key == 'code' or _PLAIN_YAML.fullmatch(value) else _quoted(value)}"
        for key, value in rule.items()
    )
    return f"{{{', '.join(pairs)}}}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
