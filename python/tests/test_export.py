import json

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import starmaze


def test_pyarrow_pandas_and_duckdb_read_an_export(command):
    # Enough for several row groups, with indices that no signed type holds.
    count, first = 130_000, 2**63
    command(f"sample --p 0.5,0.9 --keys {count} --first {first} --seed 1 --measure ones --out a")
    command("export a --out a.parquet")

    file = pq.ParquetFile("a.parquet")
    assert file.num_row_groups > 1
    assert {field.name: str(field.type) for field in file.schema_arrow} == {
        "order": "int8", "p": "double", "index": "uint64",
        "coverage": "int16", "cycles": "int16", "ones": "int16", "key": "binary",
    }  # fmt: skip

    rows = pd.read_parquet("a.parquet").tail(1000)
    digits = np.unpackbits(np.frombuffer(b"".join(rows.key), np.uint8)).reshape(1000, -1)
    assert np.array_equal(
        digits, starmaze.keys(p=0.9, seed=1, first=rows["index"].min(), count=1000)
    )
    assert starmaze.score(rows.key).cycles.equals(rows.cycles.astype("int64"))
    assert np.array_equal(digits.sum(axis=1), rows.ones)

    query = "select p, coverage, cycles, count(*) from 'a.parquet' group by all order by all"
    joint = pd.read_csv("a/joint.csv")[["p", "coverage", "cycles", "count"]]
    assert duckdb.sql(query).fetchall() == list(joint.itertuples(index=False, name=None))


@pytest.mark.parametrize(("family", "kind"), [("flips", "int32"), ("slope", "double")])
def test_the_metadata_is_enough_to_make_the_file_again(tmp_path, family, kind):
    starmaze.sample(order=[3, 4], **{family: [0, 1]}, keys=99, keep="cycles<2", out="a")
    rows = starmaze.export("a", "a.parquet")
    table = pq.read_table("a.parquet")
    assert table.num_rows == rows > 0 and str(table.schema.field(family).type) == kind

    made = json.loads(pq.read_metadata("a.parquet").metadata[b"starmaze"])
    axes = {axis: sorted({point[axis] for point in made["points"]}) for axis in ["order", family]}
    starmaze.sample(
        **axes, **{name: made[name] for name in ["seed", "first", "keys", "base", "keep"]}, out="b"
    )
    starmaze.export("b", "b.parquet")
    assert (tmp_path / "a.parquet").read_bytes() == (tmp_path / "b.parquet").read_bytes()


def test_an_export_with_no_rows_is_a_table():
    starmaze.sample(order=3, keys=10, keep="cycles>6", out="a")
    assert starmaze.export("a", "a.parquet") == 0
    assert pd.read_parquet("a.parquet").shape == (0, 6)
