import json

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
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
        "order": "int64", "p": "double", "index": "uint64",
        "coverage": "int64", "cycles": "int64", "ones": "int64", "key": "binary",
    }  # fmt: skip

    rows = pd.read_parquet("a.parquet").tail(1000)
    digits = np.unpackbits(np.frombuffer(b"".join(rows.key), np.uint8)).reshape(1000, -1)
    assert np.array_equal(
        digits, starmaze.keys(p=0.9, seed=1, first=rows["index"].min(), count=1000)
    )
    assert starmaze.score(rows.key).cycles.equals(rows.cycles)
    assert set(2**rows.order) == {512} and (rows.coverage**2).min() > 2**15
    assert np.array_equal(digits.sum(axis=1), rows.ones)

    query = "select p, coverage, cycles, count(*) from 'a.parquet' group by all order by all"
    joint = pd.read_csv("a/joint.csv")[["p", "coverage", "cycles", "count"]]
    assert duckdb.sql(query).fetchall() == list(joint.itertuples(index=False, name=None))


@pytest.mark.parametrize(("family", "kind"), [("flips", "int64"), ("slope", "double")])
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


def columns_of_keys(file):
    """The `key` column, in each form that a reader hands it over."""
    is_csv = file.endswith(".csv")
    in_pandas = pd.read_csv(file) if is_csv else pd.read_parquet(file)
    in_polars = pl.read_csv(file) if is_csv else pl.read_parquet(file)
    query = f"select key from '{file}'"
    in_arrow = pa.table(duckdb.sql(query))
    frames = [in_pandas[["key"]], in_polars.select("key"), duckdb.sql(query).df(), in_arrow]
    columns = [frame["key"] for frame in frames] + [duckdb.sql(query).fetchnumpy()["key"]]
    return [*frames, *columns, *map(list, columns), duckdb.sql(query).fetchall()]


@pytest.mark.parametrize("file", ["a.csv", "a.parquet"])
@pytest.mark.parametrize("order", [4, [3, 4, 9]])
def test_score_takes_the_key_column_from_every_reader(file, order):
    # At p = 0 a packed key of order 4 is four zero bytes, which could pass for four digits.
    study = starmaze.sample(order=order, p=[0, 0.5], keys=6, seed=1, rows=True, out="a")
    starmaze.export("a", file)
    expected = study.table("keys")[["order", "coverage", "cycles"]].to_numpy().tolist()
    for column in columns_of_keys(file):
        assert starmaze.score(column).to_numpy().tolist() == expected, type(column)
        if isinstance(column, list) and not isinstance(column[0], tuple):
            assert starmaze.score(column[0]).to_numpy().tolist() == expected[:1], type(column[0])


def test_an_export_with_no_rows_is_a_table():
    starmaze.sample(order=3, keys=10, keep="cycles>6", out="a")
    assert starmaze.export("a", "a.parquet") == 0
    assert pd.read_parquet("a.parquet").shape == (0, 6)
