import numpy as np

from quadrat.io.array_cache import ArrayCache


def test_it_stays_within_its_bound_and_keeps_the_newest(tmp_path):
    cache = ArrayCache(tmp_path / "cache", 100_000)
    for number in range(40):
        cache.put(f"array{number}", np.full(10_000, number, np.int8))
    assert sum(path.stat().st_size for path in (tmp_path / "cache").iterdir()) <= 100_000
    assert cache.get("array39")[0] == 39 and cache.get("array0") is None


def test_a_damaged_array_is_a_miss(tmp_path):
    cache = ArrayCache(tmp_path)
    cache.put("key", np.zeros(1000, np.int8))
    [path] = tmp_path.iterdir()
    sound = path.read_bytes()
    for damaged in (sound[:500], sound[:500] + b"\1" + sound[501:], b""):
        path.write_bytes(damaged)
        assert cache.get("key") is None


def test_a_folder_that_cannot_be_made_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    cache = ArrayCache(tmp_path / "file" / "cache")
    cache.put("key", np.zeros(3))
    assert cache.get("key") is None
