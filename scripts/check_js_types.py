"""Type-check the JavaScript with tsc, except for the scripts that biome.jsonc excludes.

tsc's own `exclude` would not do: it still checks an excluded script that another one imports.
So tsc reads every script, and its errors in the excluded ones are dropped here.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[1]
_EXCLUDED = re.compile(r'"!([^"]+)"')
# An error starts with `path(line,column):`, and its further lines are indented.
_ERROR = re.compile(r"^\S.*(?:\n .*)*", re.MULTILINE)


def main() -> None:
    excluded = _EXCLUDED.findall((PROJECT / "biome.jsonc").read_text("utf-8"))
    command = [str(PROJECT / "node_modules/.bin/tsc"), "--pretty", "false"]
    tsc = subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, encoding="utf-8")
    errors = _ERROR.findall(tsc.stdout)
    if tsc.returncode and not errors:
        sys.exit("tsc failed without checking the scripts.")
    if reported := [error for error in errors if error.partition("(")[0] not in excluded]:
        sys.exit("\n".join(reported))


if __name__ == "__main__":
    main()
