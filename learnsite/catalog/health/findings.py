"""Grouping problems into findings: one for each thing to fix, the worst first."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from learnsite.catalog.claims import drift
from learnsite.model.catalog import Catalog
from learnsite.model.problem import SEVERITIES, Finding, Place, Problem
from learnsite.model.problem_codes import CLAIM_CODES, CODES, RANKS
from learnsite.text.strings import count

_MAX_LISTED = 3  # further places, in a message
_PLAIN_YAML = re.compile(r"[/A-Za-z][\w./-]*[./-][\w./-]*")  # needs no quotes in YAML


class _Ranked(NamedTuple):
    finding: Finding
    weight: int  # among findings with the same code, a higher weight comes first


def gather(problems: Iterable[Problem], catalog: Catalog) -> list[Finding]:
    """Group the problems into findings, the worst first. Pass the problems in file order."""
    commits = {
        drift.problem(entry, drifts): sum(one.total for one in drifts)
        for entry, drifts in catalog.drift.items()
    }
    groups: dict[Hashable, list[Problem]] = defaultdict(list)
    for problem in problems:
        groups[_group_key(problem)].append(problem)
    ranked = [_Ranked(of_group(some), commits.get(some[0], len(some))) for some in groups.values()]
    return [one.finding for one in sorted(ranked, key=_importance)]


def _importance(ranked: _Ranked) -> tuple[object, ...]:
    finding = ranked.finding
    return SEVERITIES.index(finding.severity), RANKS[finding.code], -ranked.weight


def _group_key(problem: Problem) -> Hashable:
    """Return a key that is the same for all the problems of one finding."""
    grouped_by = CODES[problem.code].grouped_by
    if grouped_by == "code" and problem.severity == "info":
        return problem.code
    if grouped_by == "target" and problem.target:
        return problem.code, problem.target
    if grouped_by == "claim":
        return problem.code, problem.path, problem.target
    return problem


def _worst(problems: Sequence[Problem]) -> Problem:
    return min(problems, key=lambda problem: SEVERITIES.index(problem.severity))


def of_group(problems: list[Problem]) -> Finding:
    """Return the finding for some problems that one action would fix."""
    lead = _worst(problems)
    others = [one for one in problems if (one.path, one.line) != (lead.path, lead.line)]
    message = lead.message
    rule = _ignore_rule(lead)
    if others and lead.code == "invalid-yaml":
        notes = count(len(problems), "note")
        message = f"{notes} have front matter that is not valid YAML. All of it was read."
        rule = {"code": lead.code}
    elif others:
        listed = [f"{problem.path}:{problem.line}" for problem in others[:_MAX_LISTED]]
        more = f" and {len(others) - _MAX_LISTED:,} more" if others[_MAX_LISTED:] else ""
        message += f" Also at {', '.join(listed)}{more}."
    places = dict.fromkeys(Place(problem.path, problem.line) for problem in (lead, *problems))
    where = (lead.severity, lead.code, lead.path, lead.line)
    line = f"ignore: [{_as_yaml(rule)}]"
    return Finding(*where, message, lead.remedy, lead.target, tuple(places), line)


def _ignore_rule(problem: Problem) -> dict[str, str]:
    """Return the `ignore` rule that silences the finding of a problem, and little else."""
    rule = {"code": problem.code}
    is_about_target = bool(problem.target) and problem.code != "code-changed"
    if problem.path != "." and (not is_about_target or problem.code in CLAIM_CODES):
        rule["path"] = "/" + re.sub(r"[\\*?\[\]]| $", r"\\\g<0>", problem.path)
    if is_about_target:
        rule["target"] = problem.target
    return rule


def _as_yaml(rule: dict[str, str]) -> str:
    pairs = (
        f"{key}: {value if key == 'code' or _PLAIN_YAML.fullmatch(value) else _quoted(value)}"
        for key, value in rule.items()
    )
    return f"{{{', '.join(pairs)}}}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
