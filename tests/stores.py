"""Looking into learnsite's store on disk, and doing without it."""

import shutil
import sqlite3
from contextlib import closing

from learnsite.cache import store


def file():
    return store.folder() / "store.sqlite"


def forget():
    """Delete the store, as if on another machine."""
    shutil.rmtree(store.folder(), ignore_errors=True)


def checksums():
    """Return the checksum of each stored result, by its key."""
    with closing(sqlite3.connect(file())) as database:
        return dict(database.execute("SELECT key, checksum FROM results"))


def written_by(action):
    """Return how many results an action adds to the store, or changes."""
    before = checksums()
    action()
    return len(checksums().items() - before.items())
