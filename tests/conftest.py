import gc
import os
import shutil
import sys
import tarfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests import warm
from tests.harness import Repo, example_copy, serving
from tests.platforms import cache_at, settle_in

# Describing each element that passes would take most of axe's time.
AXE_RUN = """
axe.run({include: ['.ls-page, .ls-search, .ls-tree']}, {resultTypes: ['violations']})
   .then(results => results.violations)
"""

NO_MERMAID = "window.mermaid = {initialize() {}, render: async () => ({svg: ''})}"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    """Spare the tests that run learnsite in this process what its own commands are spared."""
    warm.share_compiled_templates(warm.templates_folder().name)
    gc.set_threshold(100_000, 20, 100)


@pytest.fixture(scope="session", autouse=True)
def _own_home(tmp_path_factory):
    """Keep the tests away from the user's own settings, cache and git identity."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in (
            "ROTA_CONFIG_DIR",
            "CLAUDE_CONFIG_DIR",
            "GITHUB_ACTIONS",
            "GITHUB_BASE_REF",
            "XDG_CONFIG_HOME",
            "XDG_CACHE_HOME",
        ):
            patch.delenv(name, raising=False)
        # Without bytecode, each command would compile learnsite again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        for name, value in settle_in(home).items():
            patch.setenv(name, value)
        patch.setenv("NO_MKDOCS_2_WARNING", "1")
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "committer@example.invalid")
        yield


@pytest.fixture
def own_store(tmp_path, monkeypatch):
    """Give the test an empty store. The other tests share one."""
    for name, value in cache_at(tmp_path / "cache").items():
        monkeypatch.setenv(name, value)


def missing(reason):
    """Skip the test, or fail it where every tool is expected to be there."""
    if os.environ.get("LEARNSITE_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def corpus(tmp_path):
    """Return a function that unpacks a corpus by its name."""

    def unpack(name):
        top = name.partition("/")[0]
        archive = Path(os.environ.get("LEARNSITE_CORPORA", "no-corpora"), f"{top}.tar.gz")
        if not archive.is_file():
            missing(f"$LEARNSITE_CORPORA does not hold {archive.name}")
        with tarfile.open(archive) as packed:
            packed.extractall(tmp_path, filter="data")
        found = Repo(tmp_path / name)
        if name == "21ideas-wiki":
            found.configure(
                folders=[{"path": "wiki-en", "prefix": "en"}, {"path": "wiki-ru", "prefix": "ru"}]
            )
        return found

    return unpack


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """Return the site of `example/`, which is built once."""
    return example_copy(tmp_path_factory.mktemp("example")).build("--strict")


@pytest.fixture
def program():
    """Return a function that finds an optional program, beside this Python or on PATH."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def find(name):
        found = shutil.which(name, path=path)
        if found is None:
            missing(f"{name} is not installed")
        return found

    return find


@pytest.fixture
def materialx(monkeypatch):
    """Make the commands that a test starts find the MaterialX theme.

    Its package is called `material`, like Material's, so it is installed in a folder of its own.
    """
    folder = Path(os.environ.get("LEARNSITE_MATERIALX", "no-materialx"))
    if not (folder / "material").is_dir():
        missing("$LEARNSITE_MATERIALX does not name a folder with mkdocs-materialx installed")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


@pytest.fixture(scope="session")
def chromium():
    # The shell has no window of its own to draw, and takes half the time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    executable = next(filter(None, map(shutil.which, names)), None)
    from playwright.sync_api import Error, sync_playwright

    # Playwright knows where each system keeps Google Chrome.
    which = {"executable_path": executable} if executable else {"channel": "chrome"}

    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(args=quiet, **which)
        except Error as error:
            if executable or "is not found" not in error.message:
                raise
            missing("there is no chromium on PATH, and no Google Chrome")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def axe(tmp_path_factory):
    """Return a function that lists serious accessibility faults in learnsite's part of a page."""
    script = Path(os.environ.get("LEARNSITE_AXE", "no-axe"))
    if not script.is_file():
        missing("$LEARNSITE_AXE does not name axe-core's axe.min.js")
    folder = tmp_path_factory.mktemp("axe")
    Repo(folder).write({"assets/axe.js": script.read_bytes()})

    def faults(page):
        # By its address, the browser compiles it once for all pages.
        if page.evaluate("typeof axe") == "undefined":
            page.add_script_tag(url=f"{address}assets/axe.js")
        found = page.evaluate(AXE_RUN)
        return [
            (page.url, rule["id"], rule["nodes"][0]["html"])
            for rule in found
            if rule["impact"] in ("serious", "critical")
        ]

    with serving(folder) as address:
        yield faults


@pytest.fixture
def browse(chromium, request):
    """Return a function that opens a built site under /repo/.

    The test fails on a script error, or on a request to any other host.
    """
    faults = []

    def on_request(sent):
        is_elsewhere = sent.url.startswith("http") and not sent.url.startswith("http://127.0.0.1")
        if is_elsewhere and "mermaid" not in sent.url:
            faults.append(f"requested {sent.url}")

    def on_console(message):
        if message.type == "error":
            faults.append(message.text)

    def open_site(site, path="", before=None, draws_diagrams=False, **options):
        """Open a page. `before` gets the server's address, for a site that is built with it."""
        cleanup = ExitStack()
        request.addfinalizer(cleanup.close)
        base = site.url or cleanup.enter_context(serving(site.folder))
        if before:
            before(base)
        context = chromium.new_context(base_url=base, **options)
        cleanup.callback(context.close)
        context.on("request", on_request)
        if not draws_diagrams:  # Material's own loader would ask a CDN for the script
            context.add_init_script(NO_MERMAID)

        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", on_console)
        page.goto(base + path)
        return page

    yield open_site
    assert faults == []
