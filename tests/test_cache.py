"""The cache's own rules. `test_warm.py` shows that it never changes a result."""

import os
import subprocess
import sys
import time

import pytest

from learnsite import cache
from learnsite.cache import store
from learnsite.text.markdown.dialects import VaultText
from tests import stores
from tests.harness import eventually

pytestmark = pytest.mark.usefixtures("own_store")
CALLS = []
WRITER = """
import sys
from learnsite.cache import Store
store = Store()
for number in range(int(sys.argv[2])):
    store.put(f"{sys.argv[1]} {number}".encode(), str(number).encode() * 5000)
    store.close()
"""


@cache.stored
def shout(text: str) -> tuple[str, int]:
    CALLS.append(text)
    if text == "missing":
        cache.mark_incomplete()
    return text.upper(), len(text)


def later(days, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + days * 86_400)


def counting():
    """Return a cached function, and the list of the arguments that it really ran for."""
    calls = []
    return cache.cached(lambda argument: calls.append(argument)), calls


def test_nothing_is_kept_outside_a_memory_or_between_two():
    function, calls = counting()
    function("a")
    for _ in range(2):
        with cache.using(cache.Memory()):
            function("a")
            function("a")
    function("a")
    assert calls == ["a"] * 4


def test_pruning_forgets_what_has_fallen_out_of_use_and_nothing_else():
    function, calls = counting()
    resting, resting_calls = counting()
    memory = cache.Memory()
    with cache.using(memory):
        function("old")
        resting("kept")
        for _ in range(3):
            function("used")
            memory.prune()
        function("old")
        resting("kept")
    assert calls == ["old", "used", "old"]
    assert resting_calls == ["kept"]


@pytest.mark.parametrize(("reloads", "expected"), [(False, ["a", "a"]), (True, ["a"])])
def test_only_a_server_keeps_what_is_cached_for_reloads(reloads, expected):
    calls = []
    function = cache.cached_for_reloads(lambda argument: calls.append(argument))
    with cache.using(cache.Memory(reloads=reloads)):
        function("a")
        function("a")
    assert calls == expected


def test_a_stored_result_serves_later_commands_unless_it_is_incomplete():
    texts = ["a", VaultText("a"), "missing", "not UTF-8: \udcff"]
    CALLS.clear()
    for _ in range(2):
        with cache.using(cache.Memory()):
            assert [shout(text) for text in texts] == [(one.upper(), len(one)) for one in texts]
    assert [*texts, *texts[2:]] == CALLS


def test_a_new_item_changes_only_its_own_batch():
    names = [f"src/{number:03}.py" for number in range(500)]
    before = cache.in_batches(names, str, 16)
    after = cache.in_batches(sorted([*names, "src/100a.py"]), str, 16)
    assert [name for batch in before for name in batch] == names
    assert len(before) > 10
    assert len([batch for batch in before if batch not in after]) == 1


def test_a_named_value_comes_back_only_for_the_same_inputs():
    cache.NamedValue("result").put({"a": 1}, [b"da", b"ta\n"], inputs="inputs")
    facts, data = cache.NamedValue("result").fetch("inputs")
    assert (facts, bytes(data)) == ({"a": 1}, b"data\n")
    assert cache.NamedValue("result").fetch("other inputs") is None


def test_the_store_removes_what_no_one_has_used_for_a_month(monkeypatch):
    forgotten, used = cache.NamedValue("forgotten"), cache.NamedValue("used")
    for value in (forgotten, used):
        value.put({})
    for _ in range(2):
        later(20, monkeypatch)
        assert used.fetch()
    assert forgotten.fetch() is None


def test_a_full_store_drops_its_oldest_results_and_shrinks(monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES", 10**6)
    for number in range(40):
        cache.NamedValue(number).put({}, [os.urandom(10**5)])
        assert stores.file().stat().st_size <= 1.05 * 10**6
    assert (bool(cache.NamedValue(0).fetch()), bool(cache.NamedValue(39).fetch())) == (False, True)


def test_a_store_with_a_damaged_header_or_schema_is_replaced():
    value = cache.NamedValue("result")
    value.put({})
    whole = stores.file().read_bytes()
    for place in (*range(100), *range(whole.index(b"CREATE TABLE"), whole.index(b"value BLOB"))):
        stores.file().write_bytes(whole[:place] + bytes([whole[place] ^ 0x80]) + whole[place + 1 :])
        value.fetch()
        for _ in range(2):
            value.put({"place": place})
        assert value.fetch().facts == {"place": place}


def test_parallel_and_killed_writers_leave_only_whole_results():
    def start(name, count):
        return subprocess.Popen([sys.executable, "-c", WRITER, name, str(count)])

    def found(name):
        reader = cache.Store()
        values = {number: reader.get(f"{name} {number}".encode()) for number in range(30)}
        reader.close()
        assert all(value in (None, str(key).encode() * 5000) for key, value in values.items())
        return sum(map(bool, values.values()))

    killed = start("killed", 10**9)
    eventually(lambda: found("killed"))
    others = {name: start(name, 30) for name in "abcd"}
    killed.kill()
    killed.wait()
    assert [other.wait() for other in others.values()] == [0] * 4
    assert [found(name) for name in others] == [30] * 4
