import threading

from mkdocs.livereload import LiveReloadServer

from learnsite.engine import internals
from tests.harness import example_copy


def test_mkdocs_rebuilds_when_asked(tmp_path):
    built = threading.Event()
    server = LiveReloadServer(builder=built.set, host="127.0.0.1", port=0, root=str(tmp_path))
    threading.Thread(target=server.serve, daemon=True).start()
    try:
        internals.request_rebuild(server)
        assert built.wait(30)
    finally:
        server.shutdown()


def test_the_frame_that_is_rendered_once_is_what_material_would_render(example, tmp_path):
    repo = example_copy(tmp_path).write(
        {"theme/partials/unused.html": ""}
    )  # with any partial overridden, nothing is reused
    site = repo.configure(
        site={"theme": {"name": "material", "custom_dir": "theme"}, "repo_url": "https://git.example.invalid/a/b"}
    ).build()
    urls = [entry["url"] for entry in example.catalog.values()]
    assert [url for url in urls if site.text(url) != example.text(url)] == []
