"""A small hub: three repositories that know of each other."""

import yaml

from tests.harness import Repo

PRIVATE = "---\nprivate: true\nproblem_type: bug\n---\n# Outage\n\nThe canary sang.\n"
SAME_IN_ALL = "# Release\n\nTag the release before the changelog is frozen.\n"
_LINKS = """
    # Checkout

    See [refunds](https://github.com/Acme/API/blob/main/docs/solutions/refunds.md#the-fix),
    [the lesson](https://github.com/acme/api/blob/0123abc/tasks/lessons.md?plain=1#L9),
    [the outage](https://github.com/acme/api/blob/main/docs/solutions/outage.md),
    [the code](https://github.com/acme/api/blob/main/src/pay.py) and
    [a runbook](https://gitlab.com/acme/ops/infra/-/tree/main/docs/).

    A refund is shown in `src/cart.js`.
"""
_FILES = {
    "api": {
        "README.md": "# API\n\nTakes the payments.\n",
        "CLAUDE.md": "# Rules\n\nRead `src/gone.py` first.\n",
        "docs/solutions/refunds.md": (
            "# Refunds\n\nA refund was paid twice by `src/pay.py`.\n\n## The fix\n\nUse a key.\n"
        ),
        "tasks/lessons.md": (
            "# Lessons\n\n## Round once\n\nRound the total.\n\n## Log the key\n\nLog it always.\n"
        ),
        "src/pay.py": "",
        "src/main.py": "",
    },
    "web": {"docs/solutions/checkout.md": _LINKS, "src/cart.js": "", "src/main.py": ""},
    "infra": {"docs/README.md": "# Runbook\n\nDrain the kubernetes node first.\n"},
}
_REMOTES = {
    "api": "git@github.com:acme/api.git",
    "web": "https://github.com/acme/web",
    "infra": "https://gitlab.com/acme/ops/infra.git",
}


def team(folder):
    """Return a folder of the three clones, with no configuration."""
    for name, files in _FILES.items():
        shared = {"docs/solutions/outage.md": PRIVATE, "docs/solutions/release.md": SAME_IN_ALL}
        member = Repo(folder / name).write(files | shared).commit()
        member.git("remote", "add", "origin", _REMOTES[name])
    return Repo(folder)


def member(hub, name):
    return Repo(hub.root / name)


def configure(repo, site=(), **options):
    """Write a mkdocs.yml whose own pages, if any, are not in `docs/`."""
    (repo.root / "pages").mkdir(exist_ok=True)
    config = {"site_name": "Acme", "docs_dir": "pages", "plugins": [{"learnsite": options}]}
    return repo.write({"mkdocs.yml": yaml.safe_dump(config | dict(site))})
