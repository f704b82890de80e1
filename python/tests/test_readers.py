"""Every kind of CSV file gives its own numbers in pandas, polars and DuckDB, with their defaults."""

import csv
import re
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest

CHECKOUT = Path(__file__).parents[2]
FURTHER = "ones,sinks,sources,components,traps,acyclic,uso,unique,multiplicity"
FRACTIONS = re.compile(
    "p|slope|fraction|at_least|full|z|skewness|excess_kurtosis|correlation|log10_probability|weight"
    "|(.*_)?(mean|sd|se|low|high|seconds?)|mean_.*"
)


def in_pandas(file):
    table = pd.read_csv(file).astype(object)
    return table.where(table.notna(), None).to_dict("list")


def in_polars(file):
    return pl.read_csv(file).to_dict(as_series=False)


def in_duckdb(file):
    table = duckdb.read_csv(str(file))
    return dict(zip(table.columns, map(list, zip(*table.fetchall(), strict=True)), strict=True))


def value_of(cell):
    if cell in ("true", "false"):
        return cell == "true"
    if re.fullmatch(r"-?\d+", cell):
        return int(cell)
    return float(cell) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", cell) else cell or None


def assert_read_exactly(file):
    with open(file, newline="", encoding="utf-8") as text:
        header, *rows = csv.reader(text)
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    written = {name: list(map(value_of, cells)) for name, cells in columns.items()}
    for name, values in written.items():
        kinds = {type(value) for value in values if value is not None}
        assert len(kinds) <= 1 and (not FRACTIONS.fullmatch(name) or kinds <= {float}), (file, name)
    for read in [in_pandas, in_polars, in_duckdb]:
        table = read(file)
        assert list(table) == header, (file, read)
        for name, values in written.items():
            is_exact = table[name] == values  # apart, or pytest would take minutes to show how
            assert is_exact, (file, read, name)


@pytest.mark.parametrize(
    ("arguments", "tables"),
    [
        (f"sample --order 1:3 --p 0:1:0.5 --keys 50 --measure {FURTHER} --keep 'cycles>=0'", 17),
        ("sample --order 3 --p 0.0,1.0 --base 3:1619 --keys 1 --rows", 8),
        ("sample --order 3 --slope 0:1:0.5 --keys 50 --rows", 8),
        ("sample --order 3 --flips 0:2 --keys 50 --rows", 8),
        ("sample --order 3 --flips-per-cell 0:2 --keys 50 --rows", 8),
        (f"sample --order 3 --seed {2**64 - 1} --first {2**63} --keys 50 --rows", 8),
        ("census --order 1:3 --measure uso", 8),
        ("tails --order 3 --keep coverage=8 --steps 1M --seed 1", 4),
        ("bench --order 3 --p 0:1:0.5 --keys 100 --repeats 1 --backend cpu --threads 1", 1),
    ],
)
def test_the_tables_of_a_folder(command, arguments, tables):
    command(f"{arguments} --out a")
    files = sorted(Path("a").glob("*.csv"))
    assert len(files) == tables
    for file in files:
        assert_read_exactly(file)


@pytest.mark.parametrize("family", ["p", "slope"])
def test_fractions_that_start_as_whole_numbers(command, family):
    # DuckDB takes a column's type from its first 20,480 rows, and polars from its first 100.
    command(f"sample --order 3 --{family} 0:1:0.5 --keys 30k --seed 1 --rows --out a")
    command("merge a --out merged")
    command("export a --out export.csv")
    for file in ["a/keys.csv", "merged/keys.csv", "export.csv"]:
        assert_read_exactly(file)


def test_counts_that_pass_64_bits():
    for table in ["coverage", "summary", "moments"]:
        assert_read_exactly(CHECKOUT / f"results/census-order-5/{table}.csv")


def test_scores_and_the_columns_that_pass_through(command):
    command("sample --order 3 --p 0:1:0.5 --keys 200 --seed 1 --keep 'cycles>=0' --out a")
    Path("scores.csv").write_text(command("eval a/keys.csv --measure uso --keep-columns"))
    assert_read_exactly("scores.csv")
