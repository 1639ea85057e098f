"""Claims that a package script, or a target of make, just or task, is defined: `dead-command`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, cast

from learnsite.catalog.claims.claim import Claim, Failure, Verdict, Words, changed
from learnsite.catalog.claims.code import manifests, past, renames
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.manifest_formats import Manifest, Runner
from learnsite.catalog.claims.code.manifests import Packages
from learnsite.catalog.claims.passages import Passage
from learnsite.text import intent
from learnsite.text.intent import Intent
from learnsite.text.paths import folder_of, join_link

_STARTS = r"(?:^\s*(?:[$>] +)?|(?:&&|\|\||;|\() *)(?:[A-Z_]+=\S* +)*(?:sudo +)?"
_FOLDER_OPTION = r"(?:-C|--prefix|--dir|--cwd|--directory)[ =](?P<folder>\S+)"
_OTHER_OPTION = r"(?:--filter|-F|--workspace)[ =]\S+|-j ?\d*|-[sw]|--silent"
_OPTIONS = rf"(?: +(?:{_FOLDER_OPTION}|{_OTHER_OPTION}))*"
_COMMAND = re.compile(
    rf"{_STARTS}(?P<command>(?P<program>npm|pnpm|yarn|bun|make|just|task){_OPTIONS}"
    r"(?P<run> +run(?:-script)?)? +(?P<target>[A-Za-z][\w:-]*\w))(?=$|[\s;)])(?P<rest>[^#&;|]*)"
)
_CD = re.compile(rf"{_STARTS}cd +(?P<folder>[^\s;&)]+)")
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_USUAL_SCRIPTS = ("build", "check", "clean", "dev", "format", "lint", "test", "typecheck")
_RUN_BY_NPM = ("test", "start")  # these need no `run`
# A package manager's own commands that are also usual as the names of scripts.
_BUILT_IN = {
    "pnpm": "add audit create deploy dlx doctor env exec fetch import init install link list ls "
    "outdated pack patch prune publish rebuild remove setup store update upgrade version why",
    "yarn": "add audit check create dlx exec info init install link list outdated pack publish "
    "rebuild remove set up upgrade version why workspace workspaces",
    "bun": "add audit build create info init install link outdated patch pm publish remove test "
    "update upgrade why",
}
_PROSE = re.compile(r"(sure|it|the|an?|this|that|use|your|one)\b|\w+( [a-z]+){2}")
_NAMES_A_PACKAGE = re.compile(r" (--filter|-F|-w|--workspace)\b")  # which may be anywhere
_ELSEWHERE = re.compile(r" (-f|--file|--justfile|--taskfile|-g|--global|--if-present)\b")


class Command(NamedTuple):
    runner: Runner
    target: str
    folder: str  # to which the note changes first, if it does
    is_surely_a_target: bool  # `yarn tsc` may instead run a program that a dependency brings


def find(passage: Passage, _: Packages) -> Iterator[Words[Command]]:
    folder = ""
    for offset, line in () if passage.is_source_code else passage.code_lines():
        if passage.is_prose or not line.strip():
            folder = ""
        changes = list(_CD.finditer(line)) if "cd " in line else []
        for match in _COMMAND.finditer(line):
            earlier = [one["folder"] for one in changes if one.start() < match.start()]
            if command := _command(match, match["folder"] or (earlier[-1] if earlier else folder)):
                start, end = match.span("command")
                yield Words(passage, offset + start, offset + end, command)
        if changes:  # after `cd a && make`, the next line often starts from the root again
            folder = "" if "&&" in line or "(" in line else changes[-1]["folder"]


def _command(match: re.Match[str], folder: str) -> Command | None:
    program, target = match["program"], match["target"]
    if _ELSEWHERE.search(match["rest"]) or (target == "run" and program in _PACKAGE_MANAGERS):
        return None
    if _NAMES_A_PACKAGE.search(match[0]):
        folder = "."
    if program not in _PACKAGE_MANAGERS:
        target = "run" if match["run"] else target
        is_prose = bool(_PROSE.match(target + match["rest"]))
        return Command(cast(Runner, program), target, folder, not is_prose)
    if not match["run"] and target not in _RUN_BY_NPM and program == "npm":
        return None
    if not match["run"] and target in _BUILT_IN.get(program, "").split():
        return None
    is_run = bool(match["run"]) and (program == "pnpm" or target in _USUAL_SCRIPTS)
    is_script = program == "npm" or ":" in target or is_run
    return Command("npm", target, folder, is_script and target != "start")


def judge(claims: Sequence[Claim[Command]], code: Codebase) -> list[Verdict]:
    return [_verdict(claim, code) for claim in claims]


def _verdict(claim: Claim[Command], code: Codebase) -> Verdict:
    command = claim.subject
    today = _in_scope(claim, code.manifests.today)
    if any(_defines(manifest, command.target) for manifest in today.values()):
        return True
    is_unreadable = any(manifest.is_damaged for manifest in today.values())
    if is_unreadable or claim.intent is Intent.ASIDE or _may_come_from_elsewhere(command, code):
        return None
    written = code.written(claim)
    then = {**code.manifests.today, **code.manifests.replaced_since(written)}
    for path, manifest in _in_scope(claim, then).items():
        if written and _defines(manifest, command.target):
            turn = code.manifests.turn(path, written, _defines, command.target)
            return _removed(command.target, path, turn, code)
    if not (today and command.is_surely_a_target and _is_meant(claim, code)):
        return None
    if any(manifest.is_open for manifest in today.values()):
        return None
    return Failure("dead-command", f"`{next(iter(today))}` does not define `{command.target}`")


def _is_meant(claim: Claim[Command], code: Codebase) -> bool:
    """Return whether a command that no history vouches for is one to run in this repository."""
    first_part = claim.subject.target.partition(":")[0]
    if claim.intent is Intent.UNSURE or intent.is_placeholder(first_part):
        return False
    # The note may say in words which other package it is run in.
    definers = (
        path for path, one in code.manifests.today.items() if _defines(one, claim.subject.target)
    )
    is_named = any(folder_of(path) in claim.speaker.entry.body for path in definers)
    return code.is_for_contributors(claim) and not is_named


def _defines(manifest: Manifest, target: str) -> bool:
    patterns = (one for one in manifest.targets if "*" in one)
    return target in manifest.targets or any(fnmatchcase(target, one) for one in patterns)


def _may_come_from_elsewhere(command: Command, code: Codebase) -> bool:
    """Return whether a dependency may bring a program of this name."""
    is_package = manifests.package_key(command.target) in code.manifests.packages.present
    return is_package and not command.is_surely_a_target


def _in_scope(claim: Claim[Command], some: Mapping[str, Manifest]) -> dict[str, Manifest]:
    """Return the manifests that may define a command, for the folder that it is run in."""
    command = claim.subject
    paths = [path for path, manifest in some.items() if manifest.runner == command.runner]
    if command.folder.strip("./"):
        tail = "/" + join_link("", command.folder).lstrip("./")
        named = [folder_of(path) for path in paths if f"/{folder_of(path)}".endswith(tail)]
        if not named:  # it may be the clone's own folder, or another project's
            return {path: some[path]._replace(is_open=True) for path in paths}
        return {path: some[path] for one in named for path in manifests.in_scope(one, paths)}
    folder = "" if command.folder else folder_of(claim.source)  # `cd ..` may lead anywhere
    return {path: some[path] for path in manifests.in_scope(folder, paths)}


def _removed(target: str, path: str, turn: past.Turn, code: Codebase) -> Failure:
    new_name = renames.new_name(turn, target) if code.may_quote else None
    if new_name and _defines(code.manifests.today.get(path, Manifest()), new_name):
        fact = f"`{target}` of `{path}` was renamed to `{new_name}`"
    else:
        fact = f"`{target}` was removed from `{path}`"
    return changed("dead-command", fact, turn)
