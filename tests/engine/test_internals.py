import threading

from mkdocs.livereload import LiveReloadServer

from learnsite.engine import internals


def test_mkdocs_rebuilds_when_asked(tmp_path):
    built = threading.Event()
    server = LiveReloadServer(builder=built.set, host="127.0.0.1", port=0, root=str(tmp_path))
    threading.Thread(target=server.serve, daemon=True).start()
    try:
        internals.request_rebuild(server)
        assert built.wait(30)
    finally:
        server.shutdown()
