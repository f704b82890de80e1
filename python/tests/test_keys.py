import json
import multiprocessing
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import starmaze


def digits_of(text):
    order, number = text.split(":")
    count = int(order) << (int(order) - 1)
    return [int(digit) for digit in f"{int(number, 16):0{count}b}"]


@pytest.mark.parametrize("order", [1, 2, 3, 5, 9])
@pytest.mark.parametrize("family", [{"p": 0.9, "block": 2}, {"flips": 1}, {"slope": 0.1}])
def test_keys_and_their_scores_are_those_of_the_study(order, family):
    shared = {"order": order, "seed": 2**64 - 1, "first": 2**63, **family}
    rows = starmaze.sample(keys=20, keep="sinks>=0", **shared).table("keys")
    keys = starmaze.keys(count=20, **shared)
    assert keys.dtype == np.uint8 and keys.tolist() == [digits_of(key) for key in rows.key]
    for given in [keys, rows.key, list(rows.key), iter(rows.key), keys.tolist()]:
        scores = starmaze.score(given, measures=["sinks"])
        pd.testing.assert_frame_equal(scores, rows[["order", "coverage", "cycles", "sinks"]])


LAYOUTS = {
    "C": lambda array: array,
    "Fortran": np.asfortranarray,
    "backwards": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "strided": lambda array: np.repeat(np.repeat(array, 2, 0), 3, 1)[::2, ::3],
    "strided Fortran": lambda array: np.asfortranarray(np.repeat(array, 2, 0))[::2],
    "unaligned": lambda array: np.frombuffer(
        b"\0" + array.tobytes(), array.dtype, offset=1
    ).reshape(array.shape),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "i2", ">u2", "i4", "i8", ">i8", "u8", "f8"])
def test_any_type_and_layout_gives_the_same_keys_and_names_a_bad_digit(layout, dtype):
    keys = starmaze.keys(order=5, seed=1, count=26_000)
    assert starmaze.score(LAYOUTS[layout](keys.astype(dtype))).equals(starmaze.score(keys))
    if dtype != "?":
        for bad, place in [(2, (25_999, 79)), (-1, (600, 3)), (-128, (0, 31))]:
            spoilt = keys.astype(dtype)
            spoilt[place] = np.array(bad).astype(dtype)
            with pytest.raises(ValueError, match=re.escape(f"{list(place)} is {spoilt[place]},")):
                starmaze.score(LAYOUTS[layout](spoilt))


def test_one_key_or_none_or_keys_of_several_orders():
    cube = digits_of("3:0x653")
    for one in ["3:1619", cube, np.array(cube), np.broadcast_to(cube, (1, 12))]:
        assert starmaze.score(one).to_numpy().tolist() == [[3, 8, 1]]
    assert starmaze.patterns(cube).tolist() == [0, 3, 7, 4, 5, 6, 2, 1]
    assert starmaze.score(["starmaze", "gray", "3:1619"]).coverage.tolist() == [512, 128, 8]
    assert starmaze.score([]).shape == starmaze.score(np.zeros((0, 12), bool)).shape == (0, 3)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (np.zeros((5, 2303), bool), r"\(5, 2303\).*order 9 needs 2304"),
        (np.zeros((2304, 5), bool), r"\(2304, 5\)"),
        (np.zeros((2, 2, 12), bool), r"\(2, 2, 12\)"),
        (np.full(12, 0.5), r"keys\[0\] is 0.5"),
        (np.full(12, 256), r"keys\[0\] is 256"),
        (["3:1619", "starmase"], "key 1: .*starmaze"),
        (["3:1619", None], "key 1 is None"),
        (np.ma.masked_array(np.zeros(12, int), np.arange(12) == 5), r"keys\[5\] is masked"),
        ([np.zeros(4), np.ma.masked_equal([0, 0, 1, 0], 1)], r"keys\[1, 2\] is masked"),
        (np.ma.masked_array(["gray", "gray"], [False, True]), "key 1 is None"),
        (pd.DataFrame({"order": [3], "key": ["3:1619"]}), "give the `key` column"),
        (bytes(12), "cannot have 12 bytes"),
        (b"01", "ends in four zero bits"),
        (bytes(1), "order 1 or 2"),
    ],
)
def test_what_is_no_key_is_named(keys, message):
    with pytest.raises(ValueError, match=message):
        starmaze.score(keys)


def test_bytes_are_a_packed_key_and_a_path_is_a_file():
    for one in [bytes(4), bytearray(4), memoryview(bytes(4))]:
        assert starmaze.score(one).to_numpy().tolist() == [[4, 16, 0]]
        assert starmaze.score([one, one]).order.tolist() == [4, 4]
    assert starmaze.patterns(b"\x65\x30").tolist() == [0, 3, 7, 4, 5, 6, 2, 1]
    assert starmaze.score(np.ma.masked_array([0, 1, 1, 0])).order.tolist() == [2]
    Path("gray").write_text("3:1619")
    assert [starmaze.score(key).order[0] for key in ["gray", Path("gray")]] == [9, 3]
    with pytest.raises(TypeError, match="mapping"):
        starmaze.score({"gray": "3:1619"})
    with pytest.raises(TypeError, match="drop a key's last zeros"):
        starmaze.score(np.array([b"\x65\x30\0\0"])[0])


def test_scores_stay_beside_the_rows_of_a_table():
    table = pd.DataFrame({"key": ["3:1619", "starmaze", "gray"]}).iloc[[2, 1]]
    assert table.assign(c=starmaze.score(table.key).coverage).c.tolist() == [128, 512]
    digits = pd.DataFrame([digits_of("3:0x653")], index=["cube"], dtype="Int8")
    assert starmaze.score(digits).coverage["cube"] == 8


def total_coverage(seed):
    return starmaze.score(starmaze.keys(seed=seed, count=2000)).coverage.sum()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_go_on_scoring():
    expected = total_coverage(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(total_coverage, [1]).get(60) == expected


def test_too_many_keys_for_memory_are_refused():
    with pytest.raises(MemoryError):
        starmaze.keys(seed=1, count=10**15)


def test_the_sinks_of_a_landscape_are_its_peaks():
    values = np.random.default_rng(1).random((50, 64))
    neighbours = values[:, np.arange(64)[:, None] ^ (1 << np.arange(6))]
    is_peak = values > neighbours.max(axis=2)
    keys = starmaze.from_fitness(np.asfortranarray(values))
    assert np.array_equal(starmaze.patterns(keys) == 0, is_peak)
    assert np.array_equal(starmaze.score(keys, "sinks").sinks, is_peak.sum(axis=1))
    assert starmaze.from_fitness([2**62, 2**62 + 1]).tolist() == [1]


def test_a_landscape_is_read_by_its_labels():
    values = np.random.default_rng(1).random(16)
    expected = starmaze.from_fitness(values).tolist()
    numbered = pd.Series(values).sort_values()
    in_binary = numbered.rename("{:04b}".format)
    assert starmaze.from_fitness(numbered.to_numpy()).tolist() != expected
    for labelled in [numbered, in_binary, in_binary.to_dict(), numbered.rename("{:b}".format)]:
        assert starmaze.from_fitness(labelled).tolist() == expected
    for several in [pd.DataFrame([in_binary, in_binary]), [numbered, in_binary]]:
        assert starmaze.from_fitness(several).tolist() == [expected, expected]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["ab", "aB", "Ab", "AB"], "the label 'ab' is no corner"),
        ([0, 1, 10, 11], "the label 10 is no corner of order 2.*dtype=str"),
        ([1, 2, 3, 4], "the label 4 is no corner of order 2"),
        (["00", "01", "01", "11"], "gives corner 1 a second value"),
        (["00", "01", "11"], "3 values.*4 at order 2; corner 2, or '10', has none"),
        (["000", "001", "010", "011"], "4 values.*8 at order 3"),
    ],
)
def test_labels_that_are_not_the_corners_are_refused(labels, message):
    with pytest.raises(ValueError, match=message):
        starmaze.from_fitness(pd.Series(range(len(labels)), labels))


def test_ties_need_a_direction_and_gaps_are_refused():
    assert starmaze.from_fitness([0, 0, 1, 1], ties="up").tolist() == [1, 1, 1, 1]
    assert starmaze.from_fitness([0, 0, 1, 1], ties="down").tolist() == [0, 0, 1, 1]
    for values, message in [
        ([0, 0, 1, 1], "2 of the edges have tied values"),
        ([[0, 1], [1, np.nan]], "landscape 1: the value of corner 1 is NaN"),
        (np.ma.masked_equal([1, 2, 3, 4], 3), "corner 2 is NaN"),
        ([np.ma.masked_equal([1, 2], 2)], "corner 1 is NaN"),
        (range(15), "15 values.*16 at order 4"),
    ]:
        with pytest.raises(ValueError, match=message):
            starmaze.from_fitness(values)


def test_inspect_gives_the_commands_json(command):
    report = json.loads(command("inspect starmaze --json"))
    assert starmaze.inspect("starmaze") == report == starmaze.inspect(digits_of(report["key"]))


def test_keys_gives_the_digits_of_a_named_or_written_key():
    assert starmaze.keys("starmaze").shape == (1, 2304)
    cube = [0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1]
    graphs = [">>digraph6<<&G?HAQ?WP@A?G\n", "&G?HAQ?WP@A?G"]
    assert starmaze.keys(["3:1619", *graphs]).tolist() == [cube] * 3
    assert starmaze.keys(graphs[1]).tolist() == [cube]
    with pytest.raises(ValueError, match="arcs both ways"):
        starmaze.score("&AW")
    with pytest.raises(TypeError, match="not both"):
        starmaze.keys("starmaze", count=2)
    with pytest.raises(TypeError, match="a key, or a seed"):
        starmaze.keys(order=3)


def test_a_file_may_hold_many_keys():
    file = Path("graphs.d6")
    file.write_text(">>digraph6<<&G?HAQ?WP@A?G\n\n# an edge\n&AO\n", encoding="utf-16")
    assert starmaze.score(file).coverage.tolist() == [8, 2]
    with pytest.raises(ValueError, match="one key, not 2"):
        starmaze.inspect("graphs.d6")
    file.write_text("&AO\n&AG\n")
    assert starmaze.patterns(file).tolist() == [[1, 0], [0, 1]]
    file.write_text("&AO\n&AG\n&A?\n")
    with pytest.raises(ValueError, match="graphs.d6: line 3: the graph has no arc"):
        starmaze.score(file)
