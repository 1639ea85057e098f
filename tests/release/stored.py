"""Opening the data in data/, which earlier versions of learnsite wrote."""

import json
import shlex
import shutil
from pathlib import Path

from tests.harness import Repo

DATA = Path(__file__).with_name("data")


def recorded(version, name):
    """Return a JSON file that was recorded with a version."""
    return json.loads((DATA / version / f"{name}.json").read_text(encoding="utf-8"))


def repository(version, folder):
    """Return a copy of the repository that a version wrote into."""
    return Repo(shutil.copytree(DATA / version / "repository", folder / "repository"))


def run(repo, command, **options):
    """Run a command with `--json`, and return its report."""
    return repo.json(*shlex.split(command), **options)


def without_additions(now, before):
    """Return today's report without the fields that the earlier one did not have."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {name: without_additions(now[name], before[name]) for name in before if name in now}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return list(map(without_additions, now, before))
    return now
