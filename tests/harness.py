"""Repositories and built sites, driven the way users drive them."""

import gzip
import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from textwrap import dedent
from urllib.error import URLError
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

import lxml.html
import yaml
from bs4 import BeautifulSoup

import learnsite


class Repo:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text is dedented; bytes are written as they are; anything else as JSON."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = dedent(content).removeprefix("\n").encode()
            path.write_bytes(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def snapshot(self):
        files = (path for path in self.root.rglob("*") if path.is_file())
        named = {path.relative_to(self.root).as_posix(): path for path in files}
        return {
            name: path.read_bytes() for name, path in named.items() if not name.startswith(".git/")
        }

    def changed_since(self, snapshot):
        now = self.snapshot()
        return sorted(
            name for name in now.keys() | snapshot.keys() if now.get(name) != snapshot.get(name)
        )

    def configure(self, site=(), **options):
        (self.root / "docs").mkdir(exist_ok=True)
        config = {"site_name": "Test", "plugins": [{"learnsite": options}], **dict(site)}
        return self.write({"mkdocs.yml": yaml.safe_dump(config)})

    def call(self, *command, status=0, **options):
        done = subprocess.run(
            list(map(str, command)), cwd=self.root, capture_output=True, text=True, **options
        )
        assert status is None or done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def run(self, *arguments, **options):
        return self.call(sys.executable, "-m", "learnsite", "-C", self.root, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def git(self, *arguments, **options):
        return self.call("git", *arguments, **options).stdout

    def commit(self, message="Change", date=None):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        when = {f"GIT_{role}_DATE": f"{date}T12:00:00Z" for role in ("AUTHOR", "COMMITTER") if date}
        self.git("commit", "-q", "--allow-empty", "-m", message, env=os.environ | when)
        return self

    @property
    def head(self):
        return self.git("rev-parse", "HEAD").strip()

    def clone(self, *flags):
        target = self.root.with_name(f"{self.root.name}-clone")
        self.git("clone", "-q", *flags, self.root.as_uri(), target)
        return Repo(target)

    def worktree(self):
        """Return a new linked worktree of this repository."""
        target = self.root.with_name(f"{self.root.name}-worktree")
        self.git("worktree", "add", "-q", target)
        return Repo(target)

    def add_submodule(self, other, path):
        self.git(
            "-c", "protocol.file.allow=always", "submodule", "-q", "add", other.root.as_uri(), path
        )
        return self.commit()

    def export(self):
        folder = self.root.with_name(f"{self.root.name}-export")
        return Site(folder, self.run("export", "-d", folder).stdout)

    def entries(self, kind=None):
        return {
            entry.id: entry
            for entry in learnsite.load(self.root).entries
            if kind in (None, entry.kind)
        }

    def problems(self, *codes):
        return [
            problem
            for problem in learnsite.load(self.root).problems
            if not codes or problem.code in codes
        ]

    def build(self, *flags, status=0):
        """With real `mkdocs build`."""
        if not (self.root / "mkdocs.yml").exists():
            self.configure()
        folder = self.root.with_name(f"{self.root.name}-site")
        return Site(
            folder,
            self.call(
                sys.executable, "-m", "mkdocs", "build", "-d", folder, *flags, status=status
            ).stderr,
        )

    @contextmanager
    def serve(self, tool="mkdocs"):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        log = self.root.with_name("serve.log")
        with log.open("w") as stream:
            # A background job inherits "ignore Ctrl+C", which is how the server is stopped.
            interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
            command = [sys.executable, "-m", tool, "serve", "-a", address]
            process = subprocess.Popen(
                command, cwd=self.root, stderr=stream, preexec_fn=interruptible
            )
        try:
            live = Live(f"http://{address}/", log)
            eventually(lambda: "Serving on" in live.log)
            yield live
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(10)
            finally:
                process.kill()


def example_copy(folder):
    shutil.copytree(Path(__file__).parents[1] / "example", folder / "example")
    return Repo(folder / "example").configure(
        site={"theme": "material", "repo_url": "https://git.example.invalid/a/b"}
    )


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


class Live:
    def __init__(self, url, log_file):
        self.url, self.log_file = url, log_file

    @property
    def log(self):
        return self.log_file.read_text()

    def fetch(self, path):
        try:
            return build_opener(ProxyHandler({})).open(self.url + path, timeout=30).read()
        except URLError:
            return None

    def get(self, path):
        return (self.fetch(path) or b"").decode()


class Site:
    def __init__(self, folder, log=""):
        self.folder, self.log = Path(folder), log

    def has(self, url):
        return self._file(url).is_file()

    def _file(self, url):
        path = self.folder / unquote(url.partition("#")[0])
        return path / "index.html" if path.is_dir() else path

    def text(self, url):
        return self._file(url).read_text()

    def page(self, url):
        return BeautifulSoup(self.text(url), "lxml")

    def content(self, url):
        return self.page(url).select_one("article")

    def note(self, url):
        return self.page(url).select_one("[data-source]")

    @property
    def catalog(self):
        return {entry["id"]: entry for entry in json.loads(self.text("catalog.json"))["entries"]}

    def holding(self, text):
        """The files that hold this text in their name or their bytes, compressed or not."""
        found = []
        for path in filter(Path.is_file, self.folder.rglob("*")):
            data = path.read_bytes()
            data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
            name = path.relative_to(self.folder).as_posix()
            if text.lower().encode() in data.lower() or text.lower() in name.lower():
                found.append(name)
        return found

    def dead_links(self):
        """Every link, anchor and asset of every page, as if the site were served under /repo/."""
        names = (path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*.html"))
        pages = {name: lxml.html.parse(self.folder / name) for name in names if name != "404.html"}
        assert "index.html" in pages
        ids = {self._file(name): set(page.xpath("//@id")) for name, page in pages.items()}
        links = [
            (name, link) for name, page in pages.items() for link in page.xpath("//@href | //@src")
        ]
        if self.has("catalog.json"):
            links += [("catalog.json", entry["url"]) for entry in self.catalog.values()]
        dead = []
        for name, link in links:
            url = urlsplit(urljoin(f"http://site/repo/{name}", link))
            if url.netloc == "site":
                file = self._file(url.path.removeprefix("/repo/"))
                anchored = not url.fragment or unquote(url.fragment) in ids.get(file, ())
                if not (url.path.startswith("/repo/") and file.is_file() and anchored):
                    dead.append((name, link))
        return dead


class _UnderSubPath(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(
            path.removeprefix("/repo") if path.startswith("/repo/") else "/not-under-repo"
        )

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_UnderSubPath, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/repo/"
    finally:
        server.shutdown()
        server.server_close()


def search(page, words):
    """Types into the header's search box, and returns the links of the results."""
    page.keyboard.press("Escape")
    page.evaluate("document.querySelector('.ls-search output').value = ''")
    page.keyboard.press("/")
    page.keyboard.insert_text(words)
    page.wait_for_function("document.querySelector('.ls-search output').value.includes('result')")
    return page.locator(".ls-search__results a")


def child(summary, body="# Child\n"):
    return f'---\nknowledge-base-summary: "{summary}"\n---\n{body}'


_KILLER = """
import os, runpy, sys

steps = int(sys.argv.pop(1))

def count(event, arguments):
    global steps
    writing = event == "open" and isinstance(arguments[2], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writing or event in ("os.rename", "os.remove", "os.chmod", "os.truncate"):
        steps -= 1
        if steps < 0:
            os._exit(137)

sys.dont_write_bytecode = True
sys.addaudithook(count)
runpy.run_module("learnsite", run_name="__main__")
"""


def killed_at_each_step(repo, *arguments, every=1):
    """Yields a copy of the repository for each write step of this command, with the command killed just before it."""
    for step in count(0, every):
        copy = Repo(repo.root.with_name(f"killed-{step}"))
        shutil.copytree(repo.root, copy.root, symlinks=True, dirs_exist_ok=True)
        done = copy.call(
            sys.executable, "-c", _KILLER, step, "-C", copy.root, *arguments, status=None
        )
        if done.returncode != 137:
            assert (done.returncode, step > 1) == (0, True), done.stderr
            return
        yield copy


def at_once(repo, commands):
    with ThreadPoolExecutor(len(commands)) as pool:
        return list(pool.map(lambda command: repo.run(*command), commands))


def with_room_for(size):
    """Return the options for a command in which a write fails once a file has this many bytes."""
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))
    return {"preexec_fn": limit, "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}}


def project_copy(folder):
    """What it takes to install learnsite, as a repository of its own."""
    project = Path(__file__).parents[1]
    shutil.copytree(
        project / "learnsite", folder / "learnsite", ignore=shutil.ignore_patterns("__pycache__")
    )
    return Repo(folder).write(
        {name: (project / name).read_bytes() for name in ("pyproject.toml", "README.md", "LICENSE")}
    )
