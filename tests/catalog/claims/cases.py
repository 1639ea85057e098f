"""A small project, before and after a change, against which sentences are checked."""

import json

CLAIM_CODES = ("code-gone", "dead-path", "name-gone", "dead-command", "wrong-version", "line-moved")


def package(scripts, dependencies, node):
    fields = {"scripts": scripts, "dependencies": dependencies, "engines": {"node": node}}
    return json.dumps(fields, indent=2)


def numbered(start, end):
    return "".join(f"step_{number} = {number}\n" for number in range(start, end))


GLAZE = """
import os
from react import useReducer

MAX_CONE = 10
token = os.environ["KILN_TOKEN"], os.environ["OPENAI_API_KEY"]
parser.add_argument("--slow-cool")
run(["git", "commit", "--no-verify"])
FRAMEWORKS = ["SvelteKit"]
settings["soak_minutes"]

class KilnTimer:
    def anneal(self):
        local_total = useReducer()

def mix_glaze(recipe, water):
    pass

def still_here():
    pass
"""
LATER_GLAZE = """
# KilnTimer went with the old controller.
def blend_glaze(recipe, water):
    pass

def still_here():  # beside mix_glaze
    pass
"""
BEFORE = {
    ".gitignore": "logs/\n",
    "package.json": package(
        {"fire": "kiln fire --all", "lint": "biome", "build": "tsc", "test": "vitest"},
        {
            "react": "^18.2.0",
            "left-pad": "1.0.0",
            "vite": "5.1.0",
            "@biomejs/biome": "1.0.0",
            "zod": "^3.1.0",
        },
        ">=18",
    ),
    "web/package.json": {"scripts": {"dev": "vite"}},
    "pyproject.toml": '[project]\nrequires-python = ">=3.9"\ndependencies = ["click>=8.0"]\n',
    "go.mod": "module kiln\n\ngo 1.21\n",
    "Cargo.toml": '[dependencies]\nserde = { version = "1.0" }\ntokio = "0.2"\n',
    "Makefile": "CONE := 6\nbisque glost: clay\n\techo\nwedge:\n\techo\ntile-%:\n\techo\n",
    "justfile": "cone := '6'\nalias t := trim\ntrim foot='yes':\n  echo\nsoak:\n  echo\n",
    "Taskfile.yml": "tasks:\n  dry: {aliases: [d]}\n  wax: echo\n",
    "src/glaze.py": GLAZE,
    "src/steps.py": numbered(1, 30),
    "src/pugmill.py": "def pug(): pass\n" * 9,
    "src/wheel.py": "def spin(): pass\n" * 9,
    "src/wood/stoke.py": "def stoke(): pass\n" * 9,
    "src/salt/throw.py": "salt\n",
    "src/store.py": "open('state.json')\n",
    "state.json": "{}",
    "scripts/fire.sh": "echo fire\n",
    "scripts/cool.sh": "echo cool\n",
    "tests/test_glaze.py": "def test_runs_thin(): pass\ndef fake_bucket(): pass\n",
}
CHANGED = {
    "package.json": package(
        {"burn": "kiln fire --all", "build": "tsc"},
        {"react": "^19.1.0", "vite": "6.0.2", "zod": "^3.1.0"},
        ">=20",
    ),
    "pyproject.toml": '[project]\nrequires-python = ">=3.11"\ndependencies = ["click>=8.0"]\n',
    "go.mod": "module kiln\n\ngo 1.24.2\n",
    "Cargo.toml": '[dependencies]\nserde = { version = "1.0" }\ntokio = "1.40"\n',
    "Makefile": "CONE := 6\nbisque glost: clay\n\techo\ntile-%:\n\techo\n",
    "justfile": "cone := '6'\nalias t := trim\ntrim foot='yes':\n  echo\n",
    "Taskfile.yml": "tasks:\n  dry: {aliases: [d]}\n",
    "src/glaze.py": LATER_GLAZE,
    "src/steps.py": numbered(1, 5) + numbered(100, 110) + numbered(5, 20) + numbered(21, 30),
    "tests/test_glaze.py": "",
}


def change(repo):
    """Make the change in the work tree, and stage it."""
    repo.git("rm", "-qr", "src/pugmill.py", "src/salt", "scripts/fire.sh", "state.json")
    repo.git("mv", "src/wheel.py", "src/lathe.py")
    repo.git("mv", "src/wood", "src/anagama")
    repo.write(CHANGED).git("add", "-A")
    return repo


def outdated(repo, notes):
    """Commit the notes with the project, and then the change."""
    return change(repo.write(BEFORE | notes).commit("Start", "2026-01-01")).commit(
        "Rebuild", "2026-02-01"
    )


def failed(repo):
    """Return the code and the target of each failed claim."""
    return [(one.code, one.target) for one in repo.problems(*CLAIM_CODES)]
