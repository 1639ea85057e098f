"""What the tests must do otherwise on Windows and macOS."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"
_NO_PRIVILEGE = 1314  # the number of an error of Windows


def not_on_windows(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


needs_fork = not_on_windows("Windows cannot fork")
needs_read_only_folders = not_on_windows("no mode protects a folder on Windows")


def home_at(folder):
    """Return the variables that make this the home folder."""
    return {"HOME": str(folder), "USERPROFILE": str(folder)}


def cache_at(folder):
    """Return the variables that make this the user's cache folder."""
    return {"XDG_CACHE_HOME": str(folder), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder)}


def settle_in(home):
    """Furnish an empty home folder, and return the variables that lead there."""
    # Chrome on Windows does not start without this folder.
    local = home / "AppData/Local"
    local.mkdir(parents=True)
    # Git's maintenance goes on in the background, where it would race with a test's copying.
    settings = "[core]\nsymlinks = true\nlongpaths = true\n[maintenance]\nauto = false\n"
    (home / ".gitconfig").write_text(settings, "utf-8")
    return home_at(home) | {"WIN_PD_OVERRIDE_LOCAL_APPDATA": str(local)}


def allowed(path):
    """Return a file's path, on Windows less the characters that no name there can hold."""
    return re.sub(r'[<>:"|?*]', "_", path) if IS_WINDOWS else path


def symlink(link, target):
    """Make a symlink, or skip the test where this user may make none."""
    try:
        link.symlink_to(Path(target))  # Windows follows no forward slash in a target
    except OSError as error:
        if getattr(error, "winerror", None) != _NO_PRIVILEGE:
            raise
        pytest.skip("symlinks need Windows' Developer Mode")


def link_folder(link, target):
    """Link to a folder in the system's usual way, which on Windows is a junction."""
    if IS_WINDOWS:
        subprocess.run(["cmd", "/c", "mklink", "/J", link, target], check=True)
    else:
        link.symlink_to(target)


def python_program(folder, source):
    """Write a program that runs this Python, and return its path."""
    script = folder / "program.py"
    script.write_text(source, "utf-8")
    command = f'"{sys.executable}" "{script}"'
    program = folder / ("program.cmd" if IS_WINDOWS else "program")
    text = f"@{command} %*\n" if IS_WINDOWS else f'#!/bin/sh\nexec {command} "$@"\n'
    program.write_text(text, "utf-8")
    program.chmod(0o755)
    return program
