"""The cache's own rules. That it never changes a result is tested through builds."""

import os
import time

from learnsite import cache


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


def test_the_store_gives_a_result_back_only_for_the_same_inputs(tmp_path):
    cache.Store(tmp_path).put("result", "inputs", {"a": 1}, [b"da", b"ta\n"])
    kept = cache.Store(tmp_path).fetch("result", "inputs")
    assert kept.facts == {"a": 1}
    assert bytes(kept.data) == b"data\n"
    assert cache.Store(tmp_path).fetch("result", "other inputs") is None


def test_the_store_removes_what_no_one_has_used_for_a_month(tmp_path):
    forgotten = cache.Store(tmp_path / "forgotten")
    used = cache.Store(tmp_path / "used")
    for store in (forgotten, used):
        store.put("result", "", {})
    long_ago = time.time() - 31 * 86_400
    for store in (forgotten, used):
        os.utime(store.folder / "result", (long_ago, long_ago))
    used.fetch("result", "")
    used.put("other", "", {})
    assert not forgotten.folder.exists()
    assert sorted(file.name for file in used.folder.iterdir()) == ["other", "result"]
