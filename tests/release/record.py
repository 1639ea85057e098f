"""Write data/ with the code of the release. README.md says how to run this."""

import datetime
import json
import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.harness import Repo
from tests.release import observe, scenario
from tests.release.observe import DATA

COMPACTION_BYTES = 4_000
READ_BACK = ("ledger query", "knowledge query Storage", "review", "recall src/crates.rb")


class FixedDate(datetime.date):
    @classmethod
    def today(cls):
        return cls(2026, 3, 2)


class FixedTime(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return cls(2026, 3, 2, 12, tzinfo=tz)


def fix_the_clock():
    """Replace the classes of `datetime`, before the commands import them."""
    datetime.date = FixedDate
    datetime.datetime = FixedTime


def compact_small_days():
    import_module("learnsite.workflows.ledger")  # only the release has this module
    for name, module in sys.modules.items():
        if name.startswith("learnsite.") and hasattr(module, "MAX_PACKED_BYTES"):
            module.MAX_PACKED_BYTES = COMPACTION_BYTES


def option_settings():
    """Return settings that between them use every option, key and choice of the release."""
    options = import_module("learnsite.repo.options")
    settings = [
        {"root": "."},
        *({"sync": mode} for mode in ("write", "check", "never")),
        {"blocks": options.BLOCKS},
        {"sections": options.SECTIONS},
        {"sections": ["current", "history"]},
        {"exclude": ["drafts/"]},
        {"exclude": "drafts/\n*.old.md\n"},
        {"include_ignored": True},
        {"ignore": ["orphan", {"code": "dead-link", "path": "old/"}, {"path": "older/"}]},
        {"allow_secrets": ["^example-"]},
        {"folders": ["notes", {"path": "more", "prefix": "other"}]},
        {"folders": [{"path": kind, "kind": kind} for kind in options.FOLDER_KINDS]},
    ]
    used = {name for setting in settings for name in setting}
    assert used == set(options.Options.__dataclass_fields__) - {"typed"}
    return settings


def one_row_a_line(value, depth, indent=""):
    """Return JSON in which whatever lies deeper than `depth` stays on one line."""
    if depth == 0 or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    inner = f"{indent} "
    if isinstance(value, list):
        rows = [inner + one_row_a_line(item, depth - 1, inner) for item in value]
        return "[\n" + ",\n".join(rows) + f"\n{indent}]"
    rows = [
        f"{inner}{json.dumps(name)}: {one_row_a_line(member, depth - 1, inner)}"
        for name, member in value.items()
    ]
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


def save(name, value, depth):
    (DATA / f"{name}.json").write_text(one_row_a_line(value, depth) + "\n", encoding="utf-8")


def save_repository(repo):
    files = repo.snapshot()
    state = repo.read("state.json").replace(observe.state_key(repo), observe.ROOT_PLACEHOLDER)
    Repo(DATA / "repository").write(files | {"state.json": state.encode()})


def record(folder):
    save("commands", observe.commands(), depth=2)
    save("options", option_settings(), depth=1)

    repo = scenario.start(Repo(folder / "orchard"))
    reports = scenario.perform(repo, scenario.RECORDING)
    save_repository(repo)

    repo = observe.released_repository(folder / "copy")
    reports |= scenario.perform(repo, scenario.READING)
    reports |= scenario.hook_answers(repo)
    reports["learnsite.load"] = observe.loaded(repo)
    save("entries", reports["list"]["entries"], depth=1)
    save("reports", {command: reports[command] for command in READ_BACK}, depth=3)

    site = repo.build("--strict")
    reports["catalog.json"] = json.loads(site.text("catalog.json"))
    save("urls", observe.urls(site), depth=1)
    repo.run("export", "-d", folder / "export")
    marker = folder / "export/.learnsite-export"
    Repo(DATA / "export").write({marker.name: marker.read_bytes()})

    reports |= scenario.perform(repo.write(scenario.FAULTS), scenario.WITH_FAULTS)
    save("fields", {name: observe.field_types(report) for name, report in reports.items()}, depth=2)


def main():
    fix_the_clock()
    compact_small_days()
    shutil.rmtree(DATA, ignore_errors=True)
    DATA.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "ROTA_CONFIG_DIR"):
            os.environ.pop(name, None)
        record(Path(folder).resolve())


if __name__ == "__main__":
    main()
