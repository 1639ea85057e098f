"""Running `python -m` in a fork of a process that has run learnsite and MkDocs already.

Importing them and compiling the templates take most of a short command's time. The fork is a
process of its own, with the test's folder and environment. `learnsite serve`, installs and commands
with special options start afresh.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import runpy
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import chdir
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import jinja2
from mkdocs.commands.build import build
from mkdocs.config import load_config

EXAMPLE = Path(__file__).parents[1] / "example"
# Forks share their parent's hash seed. With two parents, output in a set's order still differs.
PARENTS = 2
_turns = count()


def run(command, cwd, input=""):
    """Run `python -m` or `python -c`, and return what `subprocess.run` would."""
    with TemporaryDirectory() as folder:
        streams = [f"{folder}/{name}" for name in ("stdin", "stdout", "stderr")]
        Path(streams[0]).write_text(input)
        status = _ask(command, cwd, streams, waits=True)
        stdout, stderr = (Path(output).read_text() for output in streams[1:])
    return subprocess.CompletedProcess(command, status, stdout, stderr)


class Background:
    """A command that goes on beside the test, with what the tests use of `subprocess.Popen`."""

    def __init__(self, command, cwd, log):
        self._pid = _ask(command, cwd, [os.devnull, os.devnull, str(log)], waits=False)

    def send_signal(self, number):
        os.kill(self._pid, number)  # its parent never reaps it, so the id stays its own

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def wait(self, timeout):
        deadline = time.monotonic() + timeout
        while "(zombie)" not in Path(f"/proc/{self._pid}/status").read_text("utf-8"):
            assert time.monotonic() < deadline, "it did not end"
            time.sleep(0.02)


def _ask(command, cwd, streams, *, waits):
    """Start a command. Return its exit status if its parent `waits`, and else its process id."""
    parent = _parent(next(_turns) % PARENTS)
    job = {"argv": command[1:], "cwd": str(cwd), "env": dict(os.environ), "streams": streams}
    print(json.dumps(job | {"waits": waits}), file=parent.stdin, flush=True)
    return int(parent.stdout.readline())


@cache
def _parent(_number):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-P", __file__, templates_folder().name]
    process = subprocess.Popen(command, text=True, **pipes)
    atexit.register(process.communicate)
    return process


@cache
def templates_folder():
    folder = TemporaryDirectory()
    atexit.register(folder.cleanup)
    return folder


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Jinja's own cache knows a template by its text, and not by the settings that compiled it."""

    def get_bucket(self, environment, name, filename, source):
        spacing = environment.trim_blocks, environment.lstrip_blocks
        settings = bool(environment.autoescape), spacing, sorted(environment.extensions)
        return super().get_bucket(environment, f"{name} {settings}", filename, source)


def share_compiled_templates(folder):
    start = jinja2.Environment.__init__

    def start_with_cache(environment, *arguments, **options):
        start(environment, *arguments, **options)
        environment.bytecode_cache = _CompiledTemplates(folder)

    jinja2.Environment.__init__ = start_with_cache


def _warm_up():
    """Import all of learnsite, and build a site, which compiles patterns and loads the rest."""
    own = pkgutil.walk_packages(importlib.import_module("learnsite").__path__, "learnsite.")
    for module in own:
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    importlib.import_module("mkdocs.__main__")
    with TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(EXAMPLE, "root")
        os.mkdir("docs")  # noqa: PTH102
        settings = "site_name: Warm\nplugins: [learnsite: {root: root, layouts: auto}]"
        Path("mkdocs.yml").write_text(settings, "utf-8")
        with patch.dict(os.environ, XDG_CACHE_HOME=folder):
            config = load_config()
            build(config)
            config.plugins.on_shutdown()
    gc.collect()
    gc.freeze()  # so that a fork's collector does not copy their memory


def _fork_for_each_job():
    """Return a job in the fork that is to do it. The parent ends when its input does."""
    for line in sys.stdin:
        job = json.loads(line)
        fork = os.fork()
        if fork == 0:
            return job
        answer = os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]) if job["waits"] else fork
        print(answer, flush=True)
    sys.exit()


def _do(job):
    """Do the job as `python` would, and return its exit status."""
    os.chdir(job["cwd"])
    os.environ.clear()
    os.environ.update(job["env"])
    for number, path in enumerate(job["streams"]):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    option, program, *arguments = job["argv"]
    sys.argv = [program, *arguments]
    try:
        if option == "-m":
            runpy.run_module(program, run_name="__main__", alter_sys=True)
        else:
            exec(program, {})
    except SystemExit as ending:
        if not isinstance(ending.code, int | None):
            raise
        return ending.code or 0
    return 0


def _end(status):
    """End without taking the modules apart, which takes longer than a short command."""
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    share_compiled_templates(sys.argv[1])
    _warm_up()
    _end(_do(_fork_for_each_job()))
