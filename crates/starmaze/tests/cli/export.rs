//! `export`, and `eval --keep-columns`. The Python tests read Parquet with pyarrow, pandas and DuckDB.

use std::fs::File;

use parquet::file::reader::SerializedFileReader;
use parquet::record::RowAccessor;
use starmaze::{Key, Order};

use crate::support::{Scratch, backends};

const EVERY_KEY: &str = "--keep 'coverage>=0'";

#[test]
fn a_csv_export_is_the_table_that_keeping_every_key_gives() {
    let scratch = Scratch::new();
    let studies = [
        "--order 2,5,9 --p 0.5,0.9 --measure sinks",
        "--order 4 --flips 3 --first 2^40",
        "--order 4 --slope 0",
    ];
    for (at, flags) in studies.into_iter().enumerate() {
        scratch.ok(&format!("sample {flags} --keys 300 --seed 3 --out plain-{at}"));
        scratch.ok(&format!("sample {flags} --keys 300 --seed 3 {EVERY_KEY} --out kept-{at}"));
        for backend in backends().filter(|&backend| backend != "gpu" || at == 1) {
            scratch.ok(&format!("export plain-{at} --out rows.csv --backend {backend}"));
            assert!(
                scratch.read("rows.csv") == scratch.read(&format!("kept-{at}/keys.csv")),
                "{flags}"
            );
        }
    }
}

#[test]
fn kept_rows_come_from_their_table_or_are_found_again() {
    let scratch = Scratch::new();
    for (folder, filter) in
        [("joint", "coverage>=24"), ("further", "sinks=0"), ("none", "cycles>999")]
    {
        scratch.ok(&format!(
            "sample --order 4,5 --keys 500 --seed 1 --keep '{filter}' --out {folder}"
        ));
        let kept = scratch.read(&format!("{folder}/keys.csv"));
        for _ in 0..2 {
            let report = scratch.json(&format!("export {folder} --out rows.csv"));
            assert!(scratch.read("rows.csv") == kept && report["rows"] == kept.lines().count() - 1);
            let _ = std::fs::remove_file(scratch.path(&format!("{folder}/keys.csv")));
        }
    }
}

#[test]
fn parquet_has_the_digits_from_the_high_bit_and_the_same_bytes_on_any_threads() {
    let scratch = Scratch::new();
    scratch.ok(&format!("sample --order 1,3,7 --keys 40 --seed 1 {EVERY_KEY} --out study"));
    scratch.ok("export study --out a.parquet --threads 1");
    scratch.ok("export study --out b.PARQUET --threads 3");
    assert!(
        std::fs::read(scratch.path("a.parquet")).unwrap()
            == std::fs::read(scratch.path("b.PARQUET")).unwrap()
    );

    let reader = SerializedFileReader::new(File::open(scratch.path("a.parquet")).unwrap()).unwrap();
    let line = |row: parquet::record::Row| {
        let (order, bytes) = (
            Order::new(row.get_long(0).unwrap() as u32).unwrap(),
            row.get_bytes(5).unwrap().data(),
        );
        let bit = |j: usize| bytes[j / 8] >> (7 - j % 8) & 1 == 1;
        assert!(
            bytes.len() == order.digits().div_ceil(8)
                && !(order.digits()..8 * bytes.len()).any(bit)
        );
        let (p, index) = (row.get_double(1).unwrap(), row.get_ulong(2).unwrap());
        let (coverage, cycles) = (row.get_long(3).unwrap(), row.get_long(4).unwrap());
        format!("{order},{p:?},{index},{coverage},{cycles},{}", Key::from_fn(order, bit))
    };
    let lines: Vec<_> = reader.into_iter().map(|row| line(row.unwrap())).collect();
    assert_eq!(lines, scratch.read("study/keys.csv").lines().skip(1).collect::<Vec<_>>());
}

#[test]
fn an_export_that_cannot_be_right_or_whole_leaves_no_file() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 4 --keys 100 --seed 1 --out study");
    scratch.ok("census --order 2 --out census");
    scratch.write("rows.csv", "earlier");
    scratch.refused("export study --out rows.txt", "end it with .parquet or .csv");
    scratch.refused("export study --out absent/rows.csv", "cannot write absent/rows.csv");
    scratch.refused("export study --out study/keys.csv", "a study's own file");
    scratch.refused("export census --out rows.csv", "is a census");
    scratch.refused("export absent --out rows.csv", "not a study folder");

    let mut record = scratch.record("study");
    record["seed"] = "2".into();
    scratch.write("study/run.json", record.to_string());
    scratch.run("export study --out rows.csv").assert_error(1, "other totals than the study's");

    // This study, as if it had counted 10^15 keys.
    let joint = "order,p,coverage,cycles,count\n4,0.5,8,2,1000000000000000\n";
    scratch.forge("study", "joint.csv", joint);
    let mut record = scratch.record("study");
    record["keys"] = 10u64.pow(15).into();
    record["points"][0]["finished"][0]["keys"] = record["keys"].clone();
    scratch.write("study/run.json", record.to_string());
    for name in ["rows.csv", "rows.parquet"] {
        scratch.refused(&format!("export study --out {name}"), "but its disk has");
    }
    assert_eq!(scratch.names("."), ["census", "rows.csv", "study"]);
    assert_eq!(scratch.read("rows.csv"), "earlier");
}

#[cfg(unix)]
#[test]
fn an_interrupted_export_leaves_nothing() {
    use crate::running::{Running, wait_until};
    let scratch = Scratch::new();
    scratch.ok("sample --keys 300k --seed 1 --out study");
    let running = Running::start(&scratch, "export study --out rows.parquet --backend reference");
    wait_until(|| scratch.names(".").len() == 2);
    let ended = running.end_with("INT");
    assert_eq!(
        (ended.code, &*ended.stderr),
        (Some(130), "Interrupted; rows.parquet was not written\n")
    );
    assert_eq!(scratch.names("."), ["study"]);
}

#[test]
fn eval_passes_other_columns_through_as_text() {
    let scratch = Scratch::new();
    let table = "id;Name;key;Coverage;note\r\n007;a;3:1619;-1,5;\"x; \"\"y\"\"\r\nz\"\r\n1e5;;2:6;=1+1;+-+\r\n";
    scratch.write("table.csv", table);
    assert_eq!(
        scratch.ok("eval table.csv --keep-columns"),
        "name,order,coverage,cycles,id,input_Coverage,note\n\
         a,3,8,1,007,\"-1,5\",\"x; \"\"y\"\"\nz\"\n\
         line 4,2,2,1,1e5,'=1+1,+-+\n"
    );
    scratch.write("list.txt", "3:1619\n");
    assert_eq!(scratch.ok("eval list.txt --keep-columns"), scratch.ok("eval list.txt"));
}
