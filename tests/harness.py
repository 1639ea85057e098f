"""Repositories and built sites, driven the way users drive them."""

import gzip
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from textwrap import dedent
from urllib.error import URLError
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

import lxml.html
import pytest
import yaml
from bs4 import BeautifulSoup

import learnsite
from tests import warm
from tests.platforms import IS_WINDOWS

PROJECT = Path(__file__).parents[1]
GZIP_MAGIC = b"\x1f\x8b"
KILLED_STATUS = 137  # what a shell reports after SIGKILL
_WITHOUT_PROXY = build_opener(ProxyHandler({}))
_SERVING = re.compile(r"Serving on (http://[^/]+/)")


class Repo:
    """A folder in which a test writes files, and runs git, learnsite and MkDocs."""

    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def _beside(self, suffix):
        return self.root.with_name(f"{self.root.name}-{suffix}")

    def write(self, files):
        """Write text dedented, bytes as they are, and anything else as JSON."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_as_bytes(content))
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def snapshot(self):
        """Return the bytes of every file outside .git/, by its name."""
        files = {}
        for folder, folders, names in os.walk(self.root):
            if folder == str(self.root) and ".git" in folders:
                folders.remove(".git")
            for path in filter(Path.is_file, (Path(folder, name) for name in names)):
                files[path.relative_to(self.root).as_posix()] = path.read_bytes()
        return files

    def changed_since(self, snapshot):
        """Return the names of the files that were added, changed or removed."""
        now = self.snapshot()
        names = now.keys() | snapshot.keys()
        return sorted(name for name in names if now.get(name) != snapshot.get(name))

    def configure(self, site=(), **options):
        """Write a mkdocs.yml with these settings of the site and these options of the plugin."""
        (self.root / "docs").mkdir(exist_ok=True)
        config = {"site_name": "Test", "plugins": [{"learnsite": options}], **dict(site)}
        return self.write({"mkdocs.yml": yaml.safe_dump(config)})

    def call(self, *command, status=0, **options):
        """Run a program here. It must end with this status, unless that is None."""
        command = list(map(str, command))
        if options.keys() <= {"input"} and _is_warm(command):
            done = warm.run(command, self.root, **options)
        else:
            as_text = {"encoding": "utf-8", "errors": "replace"}  # MkDocs logs in a code page
            done = subprocess.run(command, cwd=self.root, capture_output=True, **as_text, **options)
        if status is not None:
            assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def run(self, *arguments, **options):
        """Run a learnsite command."""
        return self.call(sys.executable, "-m", "learnsite", "-C", self.root, *arguments, **options)

    def json(self, *arguments, **options):
        """Run a learnsite command with `--json`, and return its report."""
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def git(self, *arguments, **options):
        return self.call("git", *arguments, **options).stdout

    def commit(self, message="Change", date=None):
        """Commit every file, after making this a git repository if it is none yet."""
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        environment = dict(os.environ)
        if date:
            environment["GIT_AUTHOR_DATE"] = f"{date}T12:00:00Z"
            environment["GIT_COMMITTER_DATE"] = f"{date}T12:00:00Z"
        self.git("commit", "-q", "--allow-empty", "-m", message, env=environment)
        return self

    @property
    def head(self):
        return self.git("rev-parse", "HEAD").strip()

    def clone(self, *flags):
        target = self._beside("clone")
        self.git("clone", "-q", *flags, self.root.as_uri(), target)
        return Repo(target)

    def worktree(self):
        """Return a new linked worktree of this repository."""
        target = self._beside("worktree")
        self.git("worktree", "add", "-q", target)
        return Repo(target)

    def add_submodule(self, other, path):
        allow_local = ("-c", "protocol.file.allow=always")
        self.git(*allow_local, "submodule", "-q", "add", other.root.as_uri(), path)
        return self.commit()

    def export(self):
        folder = self._beside("export")
        return Site(folder, self.run("export", "-d", folder).stdout)

    def entries(self, kind=None):
        """Return the entries of this kind, or all of them, by id."""
        entries = learnsite.load(self.root).entries
        return {entry.id: entry for entry in entries if kind in (None, entry.kind)}

    def problems(self, *codes):
        """Return the problems that have one of these codes, or all of them."""
        problems = learnsite.load(self.root).problems
        return [problem for problem in problems if not codes or problem.code in codes]

    def build(self, *flags, status=0):
        """Build the site with the real `mkdocs build`."""
        if not (self.root / "mkdocs.yml").exists():
            self.configure()
        folder = self._beside("site")
        command = [sys.executable, "-m", "mkdocs", "build", "-d", folder, *flags]
        return Site(folder, self.call(*command, status=status).stderr)

    @contextmanager
    def serve(self, tool="mkdocs", *flags, at_own_address=False):
        """Run this tool's `serve` on a free port, and yield it once it is ready."""
        address = [] if at_own_address else ["-a", _free_address()]
        log = self.root.with_name("serve.log")
        log.write_bytes(b"")
        command = [sys.executable, "-m", tool, "serve", *address, *flags]
        start = warm.Background if tool == "mkdocs" and _is_warm(command) else _in_background
        process = start(command, self.root, log)
        try:
            eventually(lambda: _SERVING.search(log.read_text("utf-8")))
            yield Live(_SERVING.search(log.read_text("utf-8"))[1], log)
        finally:
            process.send_signal(signal.SIGTERM if IS_WINDOWS else signal.SIGINT)
            try:
                process.wait(timeout=10)
            finally:
                process.kill()


def _is_warm(command):
    """Return whether a command can run in a fork."""
    if sys.platform != "linux":  # Windows cannot fork, and the libraries of macOS do not survive it
        return False
    # An interpreter reads PYTHONPATH only as it starts.
    return command[:3] in _WARM_COMMANDS and "PYTHONPATH" not in os.environ


def _in_background(command, folder, log):
    # A background job inherits "ignore Ctrl+C", which is how a server is stopped.
    interruptible = None if IS_WINDOWS else partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with log.open("wb") as stream:
        return subprocess.Popen(command, cwd=folder, stderr=stream, preexec_fn=interruptible)


def _as_bytes(content):
    if isinstance(content, bytes):
        return content
    if isinstance(content, str):
        return dedent(content).removeprefix("\n").encode()
    return json.dumps(content).encode()


def _free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


def example_copy(folder):
    """Return a copy of `example/` with a mkdocs.yml."""
    shutil.copytree(PROJECT / "example", folder / "example")
    settings = {"theme": "material", "repo_url": "https://git.example.invalid/a/b"}
    return Repo(folder / "example").configure(site=settings)


def eventually(condition, seconds=60):
    """Wait until the condition holds, and fail if that takes too long."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Live:
    """A running server and its console output."""

    def __init__(self, url, log_file):
        self.url = url
        self.log_file = log_file

    @property
    def log(self):
        return self.log_file.read_text("utf-8", "replace")

    def fetch(self, path):
        """Return the bytes at this path, or None if the server does not give any."""
        try:
            return _WITHOUT_PROXY.open(self.url + path, timeout=30).read()
        except URLError:
            return None

    def get(self, path):
        return (self.fetch(path) or b"").decode()


class Site:
    """A built site and the console output of its build."""

    def __init__(self, folder, log="", url=None):
        self.url = url  # where it is being served, if it is
        self.folder = Path(folder)
        self.log = log

    def has(self, url):
        return self._file(url).is_file()

    def _file(self, url):
        path = self.folder / unquote(url.partition("#")[0])
        return path / "index.html" if path.is_dir() else path

    def text(self, url):
        return self._file(url).read_text("utf-8")

    def page(self, url):
        return BeautifulSoup(self.text(url), "lxml")

    def content(self, url):
        return self._part(url, "//article")

    def note(self, url):
        return self._part(url, "//*[@data-source]")

    def _part(self, url, xpath):
        """Return the first such element. Beautiful Soup is slow, so it gets no more of the page."""
        found = lxml.html.fromstring(self.text(url)).xpath(xpath)
        if not found:
            return None
        html = lxml.html.tostring(found[0], encoding="unicode", with_tail=False)
        return BeautifulSoup(html, "lxml").find(found[0].tag)

    @property
    def catalog(self):
        return {entry["id"]: entry for entry in json.loads(self.text("catalog.json"))["entries"]}

    def holding(self, text):
        """Return the files that hold this text in their name or their bytes, compressed or not."""
        found = []
        for path in filter(Path.is_file, self.folder.rglob("*")):
            data = path.read_bytes()
            if data.startswith(GZIP_MAGIC):
                data = gzip.decompress(data)
            name = path.relative_to(self.folder).as_posix()
            if text.lower().encode() in data.lower() or text.lower() in name.lower():
                found.append(name)
        return found

    def dead_links(self):
        """Return each link, anchor or asset that fails when the site is served under /repo/."""
        names = (path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*.html"))
        anchors = {}
        links = []
        for name in names:
            if name != "404.html":
                page = lxml.html.parse(self.folder / name)
                anchors[self._file(name)] = set(page.xpath("//@id", smart_strings=False))
                typed = page.xpath("//@href | //@src", smart_strings=False)
                links += [(name, link) for link in dict.fromkeys(typed)]
        assert self._file("index.html") in anchors
        if self.has("catalog.json"):
            links += [("catalog.json", entry["url"]) for entry in self.catalog.values()]

        @cache
        def is_dead(page, link):
            return self._is_dead(page, link, anchors)

        return [(name, link) for name, link in links if is_dead(*_seen_from_above(name, link))]

    def _is_dead(self, page, link, anchors):
        url = urlsplit(urljoin(f"http://site/repo/{page}", link))
        if url.netloc != "site":
            return False
        if not url.path.startswith("/repo/"):
            return True
        file = self._file(url.path.removeprefix("/repo/"))
        if not file.is_file():
            return True
        return url.fragment != "" and unquote(url.fragment) not in anchors.get(file, ())


def _seen_from_above(page, link):
    """Return a page and a link that lead to the same place, and that many pages share."""
    folders = page.split("/")[:-1]
    if not (folders and link.startswith("../")):
        return page, link
    while folders and link.startswith("../"):
        folders.pop()
        link = link.removeprefix("../")
    return "/".join([*folders, "index.html"]), f"./{link}"


class _UnderSubPath(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        if not path.startswith("/repo/"):
            return super().translate_path("/not-under-repo")
        return super().translate_path(path.removeprefix("/repo"))

    def end_headers(self):
        # A browser that keeps the scripts and styles need not compile them for each page.
        self.send_header("Cache-Control", "max-age=600" if "/assets/" in self.path else "no-store")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder):
    """Serve a folder under /repo/, and yield its URL."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_UnderSubPath, directory=folder))
    serve = partial(server.serve_forever, poll_interval=0.02)
    threading.Thread(target=serve, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/repo/"
    finally:
        server.shutdown()
        server.server_close()


def search(page, words):
    """Type into the header's search box, and return the links of the results."""
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    page.keyboard.insert_text(words)
    page.locator(".ls-search__results:not([aria-busy])").wait_for(state="attached")
    return page.locator(".ls-search__results a")


def child(summary, body="# Child\n"):
    """Return the text of an agent's child with this summary."""
    return f'---\nknowledge-base-summary: "{summary}"\n---\n{body}'


# This runs learnsite, and ends it abruptly once it has made the given number of write steps.
_KILLER = f"""
import os, runpy, sys

steps = int(sys.argv.pop(1))

def is_write(event, arguments):
    if event == "open":
        flags = arguments[2]
        return isinstance(flags, int) and flags & (os.O_WRONLY | os.O_RDWR)
    return event in ("os.rename", "os.remove", "os.chmod", "os.truncate")

def count(event, arguments):
    global steps
    if is_write(event, arguments):
        steps -= 1
        if steps < 0:
            os._exit({KILLED_STATUS})

sys.dont_write_bytecode = True
sys.addaudithook(count)
runpy.run_module("learnsite", run_name="__main__")
"""

_WARM_COMMANDS = [
    [sys.executable, "-m", "learnsite"],
    [sys.executable, "-m", "mkdocs"],
    [sys.executable, "-c", _KILLER],
]


def killed_at_each_step(repo, *arguments, every=1):
    """Yield, for each write step of a command, a copy in which it was killed before that step."""
    for step in count(0, every):
        copy = Repo(repo.root.with_name(f"killed-{step}"))
        shutil.copytree(repo.root, copy.root, symlinks=True, dirs_exist_ok=True)
        command = [sys.executable, "-c", _KILLER, step, "-C", copy.root, *arguments]
        done = copy.call(*command, status=None)
        if done.returncode != KILLED_STATUS:
            assert done.returncode == 0, done.stderr
            assert step > 1, done.stderr
            return
        yield copy


def at_once(repo, commands):
    """Run these learnsite commands at the same time, each in a new interpreter."""
    with ThreadPoolExecutor(len(commands)) as pool:
        return list(pool.map(lambda command: repo.run(*command, env=os.environ), commands))


def with_room_for(size):
    """Return the options for a command in which a write fails once a file has this many bytes."""
    resource = pytest.importorskip("resource", reason="Windows cannot limit a file's size")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))
    return {"preexec_fn": limit, "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}}


def project_copy(folder):
    """Return the files that it takes to install learnsite, as a repository of their own."""
    without_bytecode = shutil.ignore_patterns("__pycache__")
    shutil.copytree(PROJECT / "learnsite", folder / "learnsite", ignore=without_bytecode)
    names = ("pyproject.toml", "README.md", "LICENSE")
    return Repo(folder).write({name: (PROJECT / name).read_bytes() for name in names})
