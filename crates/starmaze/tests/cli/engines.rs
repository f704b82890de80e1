//! The commands that face the engines: `eval`, `devices`, `selftest` and `bench`.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Scratch, backends, with_gpu};

#[test]
fn eval_scores_the_catalogue_on_every_back_end() {
    let scratch = Scratch::new();
    let catalogue = include_str!("../../data/catalogue.csv");
    scratch.write("catalogue.csv", catalogue);
    let expected: String = (catalogue.lines().enumerate())
        .map(|(line, text)| {
            let cells: Vec<_> = text.split(',').collect();
            let order = if line == 0 { "order" } else { "9" };
            [cells[0], order, cells[1], cells[2], cells[4], cells[5]].join(",") + "\n"
        })
        .collect();
    for backend in backends() {
        assert_eq!(
            scratch.ok(&format!("eval catalogue.csv --measure sources,sinks --backend {backend}")),
            expected
        );
    }
}

#[test]
fn eval_keeps_mixed_orders_in_place_and_stops_at_the_first_bad_row() {
    let scratch = Scratch::new();
    let keys = "name,key\n\"a, b\",3:1619\nline,1:0\n=big,minimum:17:0\nc,3:1638\n";
    let scored = "name,order,coverage,cycles\n\"a, b\",3,8,1\nline,1,2,0\n'=big,17,2,0\nc,3,2,0\n";
    assert_eq!(scratch.run_with_input("eval -", keys).stdout, scored);

    let ended = scratch.run_with_input("eval -", format!("{keys}d,0110\u{20}01\ne,3:0\n"));
    ended.assert_error(2, "line 6");
    assert_eq!(ended.stdout, scored);
    if with_gpu() {
        let ended = scratch.run_with_input("eval - --backend gpu", keys);
        let refusal = "line 3: the gpu back end takes orders 2 to 12, not 1; use --backend auto\n";
        assert!(ended.code == Some(2) && ended.stderr.ends_with(refusal), "{ended:#?}");
        assert_eq!(ended.stdout.lines().count(), 2);
    }
    scratch.refused("eval nowhere.txt", "cannot read nowhere.txt");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::new();
    scratch.write("keys.txt", "3:1619\n".repeat(100_000));
    let mut child = scratch
        .command("eval keys.txt")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

/// This is where each engine gives the stream's vectors, the catalogue and Cartan's table.
#[test]
fn selftest_passes_on_every_device_that_devices_lists() {
    let scratch = Scratch::new();
    let devices = scratch.json("devices");
    let count = |list: &serde_json::Value| list.as_array().unwrap().len();
    for backend in backends() {
        // AVX-512 has a second kernel if the CPU has GFNI, and every adapter has two forms.
        let engines = match backend {
            "cpu" => {
                count(&devices["cpu"]["simd"])
                    + usize::from(devices["cpu"]["kernels"]["9"] == "matrix")
            }
            "gpu" => {
                // Software adapters are run only where there is no card.
                let adapters = devices["adapters"].as_array().unwrap();
                let is_run = |it: &&serde_json::Value| {
                    it["same_card_as"].is_null() && it["software"] == adapters[0]["software"]
                };
                2 * adapters.iter().filter(is_run).count()
            }
            _ => 1,
        };
        let report = scratch.json(&format!("selftest --backend {backend}"));
        assert!(
            engines > 0 && report["passed"] == true && count(&report["checks"]) == 5 * engines,
            "{report}"
        );
    }
}

#[test]
fn bench_times_every_engine_and_writes_a_table_and_a_chart() {
    let scratch = Scratch::new();
    let backend = if with_gpu() { "auto" } else { "cpu" };
    let command = format!(
        "bench --order 4 --p 0.5 --repeats 2 --keys 5000 --simd portable --backend {backend} --out speeds"
    );
    let report = scratch.ok(&command);
    assert!(
        report.contains("all tallies agree") && report.contains("cpu: portable, 1 thread"),
        "{report}"
    );
    assert_eq!(scratch.names("speeds"), ["bench.csv", "bench.png", "bench.svg"]);
    let table = scratch.read("speeds/bench.csv");
    assert!(
        table.starts_with("order,p,backend,device,software,keys,repeats,median_keys_per_second,")
    );
    assert_eq!([",shifts\n", ",dots\n"].map(|form| table.contains(form)), [with_gpu(); 2]);
    assert!(table.contains(",sliced\n") && report.contains("sliced"), "{table}");
    assert_eq!(
        table.contains(",true,5000,"),
        report.contains("is software: its speed says nothing about a GPU")
    );
    scratch.refused(&command, "it has a bench.csv already");
    scratch.ok("plot speeds");
    assert!(scratch.read("speeds/figures/bench.svg") == scratch.read("speeds/bench.svg"));
}
